package report

import (
	"slices"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

const run = `(?:(?:subsequent|following|later|single|new|terraform|` + "`terraform" + `) )*(?:plan|apply|run|refresh|time)`

var (
	noSymptom = pattern.New(`(?:\bno|\bnot|\bwithout|\bnever|n't|\bnothing)\b(?: (?:an?|any|get|see|show|give|produce|throw|raise|report|even|visible))* (?:errors?|crash\w*|panic\w*|fail\w*)(?:(?:,| or| and|, no) (?:errors?|crash\w*|panic\w*))*`)

	crashWords = pattern.New(`\b(?:crash(?:es|ed|ing)?|panic(?:s|ked|king)?|segfault|sigsegv|nil pointer|stack trace)\b`)
	pluginDied = pattern.New(`Plugin did not respond|transport is closing|[Rr]equest cancell?ed|unexpected EOF|connection is shut down|error reading from server: EOF`)
	// Terraform says this only after a panic.
	pluginCrashed = pattern.New(`plugin crashed!|(?:TERRAFORM|OPENTOFU) CRASH`)

	planWords      = pattern.New("(?:plan|terraform|provider)`? (?:\\w+ ){0,2}(?:wants to|tries to|proposes|plans to|(?:shows|reports|detects) (?:an? |the )?(?:diff|change|update))|is not empty|non-empty plan")
	changedOutside = pattern.New(`Objects have changed outside|# \S+ has (?:been )?changed`)

	driftWords = pattern.New(`(?:\bdrift|perma-?diff|perpetual|non-?idempotent|(?:not|n't) idempotent|flip-?flop|\bflap|` +
		`(?:never|not|n't) (?:settles?|converges?|comes? back clean|stabili[sz]es?)|never (?:clean|empty)|` +
		`(?:permanent|constant|persistent|endless|spurious|phantom|continuous|continual|recurring|eternal|false|bogus|unnecessary|needless)(?:ly)? (?:\S+ ){0,2}(?:diff|change|update|plan|re-?creat|replac|show|want)|` +
		`(?:diff|change|update) (?:\w+ ){0,2}(?:never|not|n't) (?:go(?:es)? away|disappear|stick|clear)|n't make the (?:diff|change) go away)`)
	// A sentence with both a recurrence and a proposed change tells of drift.
	recurs = pattern.New(`\b(?:(?:every|each) ` + run + `|over and over|again and again|no matter how|however (?:often|many)|how often|all the time|always|keeps?|kept|forever|repeatedly|constantly|endlessly|` +
		`(?:second|next|subsequent|following|later|further|another|consecutive) (?:` + "`" + `?terraform )?(?:plan|appl|run)|re-?(?:running|planning)|` +
		`(?:plan|apply)(?:ing)? again|(?:after|following) (?:an? |the )?(?:\w+ )?apply|same (?:diff|change|update)|still (?:shows?|wants?|plans?|proposes?|reports?)|` +
		`(?:nothing|no one|nobody) (?:\w+ ){0,4}(?:changed|touched|edit)|without (?:any )?(?:changes?|edit)|(?:no|not|n't) (?:\w+ )?(?:changed?s?|edits?|touch\w*) (?:to|in|anything))`)
	proposes = pattern.New(`\bdiff|\b(?:chang|updat|replac|re-?creat|re-?add|remov|delet|drop|destroy|modif|swap|re-?order|rewrit|shuffl)(?:e|es|ed|s|ing|ies|ied|ement|ped|ten)?\b|\badded\b|` +
		`\b(?:wants|tries|proposes|plans|offers) to|marked for|\bin the plan\b|plan (?:shows|is not empty)|in.place|known after apply`)
	emptyPlan = pattern.New(`\bno (?:further |more |planned )?(?:changes?|diffs?|updates?|drift)\b|(?:empty|clean|no-op|quiet) (?:second )?plan|plan (?:is|should be|to be|comes back) (?:empty|clean)|` +
		`nothing (?:left )?to (?:change|do)|(?:not|n't) (?:be|show|report|plan|detect) (?:any |a )?(?:changes|diff)|up.to.date|no-op|idempotent`)

	// A change that the author made, or one that is missing and not one too many.
	notDrift = pattern.New(`time (?:i|we|you) (?:change|add|edit|update|remove|modify)|(?:says|shows|reports) "?no (?:changes|diff)|\b(?:not|n't|never) (?:get |being |actually )?(?:updated|removed|changed|detect)|keeps (?:the|its)|still \w+ing\.\.\.|\btakes\b|\bslow`)

	hangWords    = pattern.New(`\b(?:hangs?|hanging|hung|stuck|never (?:finish|complet|return|end)\w*|runs forever|silently)\b`)
	failureWords = pattern.New(`\b(?:errors?|errored|fail(?:s|ed|ing|ure)?|reject(?:s|ed)|refus(?:es|ed)|denied|exception|blows up|aborts|(?:stops|ends|dies|exits) with|times out|cannot be (?:created|planned|applied))\b`)
)

func (r *Report) hasError(p *pattern.Pattern) bool {
	return slices.ContainsFunc(r.Errors, func(e output.Diagnostic) bool { return p.In(e.Summary) || p.In(e.Detail) })
}

func (d *document) symptom(r *Report) Symptom {
	crashed := slices.ContainsFunc(d.pastes, func(p paste) bool { return pluginCrashed.In(p.text) })
	isEdited := r.Before != "" || len(r.Changes) > 0
	switch {
	case r.Panic != nil || crashed || d.affirms(crashWords) && r.hasError(pluginDied):
		return Crash
	case len(r.Errors) > 0:
		return Error
	case d.affirms(driftWords) || d.changesEveryRun():
		return Drift
	case d.affirms(crashWords):
		return Crash
	case slices.ContainsFunc(d.pastes, func(p paste) bool { return changedOutside.In(p.text) }) && len(r.Plan) == 0:
		return Drift
	case (len(r.Plan) > 0 || d.affirms(planWords) && !d.affirms(failureWords) || d.tellsOfAPlan()) && (!isEdited || d.says(emptyPlan, inExpected)):
		return Drift
	case d.affirms(hangWords) || len(r.Plan) > 0:
		return Other
	case d.affirms(failureWords) && !d.says(noSymptom, inTitle, inActual, inDescription):
		return Error
	case d.says(emptyPlan, inExpected):
		return Drift
	}
	return Other
}

// denied matches words that only look like a symptom.
var denied = pattern.New(`(?:\bno|\bnot|\bwithout|\bnever|n't)\b(?: (?:any|a|detect|notice|see|show|report)\w*)* (?:drift|diff)\w*|undetected drift|\b(?:container|app|application|pod|task|instance|service|function|lambda|node|server|database|job)s? (?:\w+ )?crash\w*|(?:detect|notice|see|show)s? (?:\w+ )?drift\w* (?:at all|when)|drift (?:is |was )?(?:not|never) \w+`)

// affirms reports whether the author's account of what happened has the cue,
// and not only to deny it.
func (d *document) affirms(cue *pattern.Pattern) bool {
	if _, known := d.affirmed[cue]; !known {
		d.affirmed[cue] = slices.ContainsFunc(d.sentences, func(s sentence) bool {
			return s.section.isAccount() && cue.In(s.lower) && cue.In(denied.Replace(noSymptom.Replace(s.lower, ""), ""))
		})
	}
	return d.affirmed[cue]
}

func (s section) isAccount() bool {
	return s == inTitle || s == inDescription || s == inActual || s == inOutput || s == inSteps || s == inConfig
}

// tellsOfAPlan reports whether a sentence says what a plan wants to change.
// What fails in another sentence is then a consequence, such as a check in CI.
func (d *document) tellsOfAPlan() bool {
	return slices.ContainsFunc(d.sentences, func(s sentence) bool {
		return s.section.isAccount() && planWords.In(s.lower) && proposes.In(planWords.Replace(s.lower, "")) &&
			!failureWords.In(s.lower) && !notDrift.In(s.lower) && recursOrFollows.In(s.lower)
	})
}

var recursOrFollows = pattern.New(`after|again|not empty|non-empty|nothing|unchanged|untouched`)

func (d *document) changesEveryRun() bool {
	return slices.ContainsFunc(d.sentences, func(s sentence) bool {
		return s.section.isAccount() && s.section != inSteps && recurs.In(s.lower) && !notDrift.In(s.lower) &&
			!failureWords.In(noSymptom.Replace(s.lower, "")) && proposes.In(recurs.Replace(s.lower, ""))
	})
}
