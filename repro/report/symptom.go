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

	hangWords    = pattern.New(`\b(?:hangs?|hanging|hung|stuck|never (?:finish|complet|return|end)\w*|runs forever|silently)\b`)
	failureWords = pattern.New(`\b(?:errors?|errored|fail(?:s|ed|ing|ure)?|reject(?:s|ed)|refus(?:es|ed)|denied|exception|blows up|times out|cannot be (?:created|planned|applied))\b`)
)

func (d *document) symptom(r *Report) Symptom {
	hasError := func(p *pattern.Pattern) bool {
		return slices.ContainsFunc(r.Errors, func(e output.Diagnostic) bool { return p.In(e.Summary) })
	}
	crashed := slices.ContainsFunc(d.pastes, func(p paste) bool { return pluginCrashed.In(p.text) })
	isEdited := r.Before != "" || len(r.Changes) > 0
	switch {
	case r.Panic != nil || crashed || d.affirms(crashWords) && hasError(pluginDied):
		return Crash
	case len(r.Errors) > 0:
		return Error
	case d.affirms(driftWords) || d.changesEveryRun():
		return Drift
	case d.affirms(crashWords):
		return Crash
	case slices.ContainsFunc(d.pastes, func(p paste) bool { return changedOutside.In(p.text) }) && len(r.Plan) == 0:
		return Drift
	case (len(r.Plan) > 0 || d.affirms(planWords) && !d.affirms(failureWords)) && (!isEdited || d.says(emptyPlan, inExpected)):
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
	return slices.ContainsFunc(d.sentences, func(s sentence) bool {
		return s.section.isAccount() && cue.In(s.lower) && cue.In(denied.Replace(noSymptom.Replace(s.lower, ""), ""))
	})
}

func (s section) isAccount() bool {
	return s == inTitle || s == inDescription || s == inActual || s == inOutput || s == inSteps || s == inConfig
}

func (d *document) changesEveryRun() bool {
	return slices.ContainsFunc(d.sentences, func(s sentence) bool {
		return s.section.isAccount() && s.section != inSteps && recurs.In(s.lower) && proposes.In(recurs.Replace(s.lower, "")) && !notDrift.In(s.lower) && !failureWords.In(noSymptom.Replace(s.lower, ""))
	})
}

const upgrade = `(?:upgrad|bump|updat(?:e|ed|ing) (?:the |our |my )?(?:\w+ )?provider|provider (?:version )?update|init -upgrade|(?:switch|mov|go|went)\w* (?:up )?(?:from \S+ )?to (?:provider |version )?v?\d+\.\d+)`

var (
	// A change that the author made, or one that is missing and not one too many.
	notDrift = pattern.New(`time (?:i|we|you) (?:change|add|edit|update|remove|modify)|(?:says|shows|reports) "?no (?:changes|diff)|\b(?:not|n't|never) (?:get |being |actually )?(?:updated|removed|changed|detect)|keeps (?:the|its)|still \w+ing\.\.\.|\btakes\b|\bslow`)

	upgradeWords = pattern.New(upgrade)
	// Resources that were there before.
	existingWords = pattern.New(`(?:^|[^n] |[^a]n )(?:pre-?)?existing|\b(?:pre-?date|already (?:have|had)|(?:created|made|deployed) (?:before|prior to|earlier)|already[ -](?:deployed|created|exists?|applied|provisioned|in (?:the )?state)|previously (?:created|deployed|applied)|` +
		`old(?:er)? (?:stack|state|workspace|environment|deployment)|(?:were|was) (?:\w+ )?(?:created|deployed|provisioned) (?:in 20|with|by|on|under|using|before|years|months|long)|` +
		`state (?:file )?(?:written|created|from)|in (?:the|our|my) state)`)
	onlyOld = pattern.New(`(?:new|fresh)(?:ly created)? (?:\w+ ){1,2}(?:is|are|works?|applies|apply|plans?) (?:just )?(?:fine|ok|not affected|unaffected)|only (?:\w+ ){0,2}(?:existing|old)|(?:from scratch|empty state|fresh state) (?:\w+ )?(?:works|fine)`)
	onlyNew = pattern.New(`only (?:\w+ )?new\b|(?:exist\w*|deployed)(?: \w+)? (?:is|are) (?:not affected|unaffected|fine)|against an empty state|` +
		`\b(?:also|even|too)\b.* (?:new|fresh|empty|clean) (?:\w+ )?(?:state|workspace|stack|environment|account|project)|(?:also|even) .*from scratch`)
	byOlderRelease = pattern.New(`(?:earlier|older|previous|old) (?:provider|release|version)(?: \w+)? (?:created|made|wrote)|(?:created|made|written|deployed|applied) (?:by|with|under|on|using) (?:an? |the )?(?:earlier|older|previous|old) (?:provider|release|version)`)
	olderRun       = pattern.New(`\b(?:apply|deploy|create|provision)\w*\b.*\b(?:with|using|on|under)\b.*(?:\d\.\d|older|old |previous|earlier)|\b(?:with|using|on|use|pin|install)\b.*\d\.\d.*\b(?:apply|deploy|create)`)
	// Only the upgrade of a state gives these.
	stateUpgrade = pattern.New(`[Uu]pgrade [Rr]esource [Ss]tate|UpgradeResourceState|previously saved state|from prior state|Previously Saved State`)

	destroyWords = pattern.New("terraform destroy|tofu destroy|apply -destroy|\\b(?:on|during|at|while|when) (?:`?terraform )?(?:destroy|delet|teardown)|" +
		`(?:cannot|can't|unable to|fails? to) (?:be )?(?:destroy|delete)|\b(?:destroy|destroying|deletion) (?:\S+ ){0,3}(?:fails|hangs|crashes|errors|times out)`)
	deleteError = pattern.New(`^(?i:(?:error )?(?:deleting|destroying)|waiting for .* (?:delete|deletion))\b`)

	intermittentWords = pattern.New(`\b(?:intermittent|sporadic|flak[ye]|occasional|sometimes|randomly|at random|non-?deterministic|now and then|every so often|from time to time|not (?:always|every time|consistently)|` +
		`comes and goes|race condition|half (?:of )?the time|(?:\d+|one|two) (?:\w+ )?(?:in|out of) (?:\d+|two|three|four|five|ten)\b[^.]|\d+ ?% of)`)
)

// readCircumstances fills in when the bug shows.
func (d *document) readCircumstances(r *Report, mentions []mention) {
	hasError := func(p *pattern.Pattern) bool {
		return slices.ContainsFunc(r.Errors, func(e output.Diagnostic) bool { return p.In(e.Summary) || p.In(e.Detail) })
	}
	newRelease := d.says(upgradeWords) || r.ClaimedGood != ""
	r.AfterUpgrade = hasError(stateUpgrade) || d.says(byOlderRelease) || d.stepsUpgrade() || d.says(applyWords, inSteps) && risesInSteps(mentions, r.Named) || newRelease && (d.says(existingWords) || d.says(onlyOld)) && !d.says(onlyNew)
	r.OnDestroy = d.affirms(destroyWords) || hasError(deleteError) && r.Before == "" && len(r.Changes) == 0
	r.Intermittent = d.says(intermittentWords)
}

// risesInSteps reports whether the steps name a release and then a later one.
func risesInSteps(mentions []mention, named []string) bool {
	var first *mention
	for i, m := range mentions {
		if m.section != inSteps || m.origin != fromProse {
			continue
		}
		if first != nil && m.compare(first.release) > 0 {
			return slices.Contains(named, first.String()) && slices.Contains(named, m.String())
		}
		first = &mentions[i]
	}
	return false
}

var applyWords = pattern.New(`\b(?:appl(?:y|ied)|deploy|create|provision)`)

// stepsUpgrade reports whether the steps apply something and then upgrade.
func (d *document) stepsUpgrade() bool {
	applied := false
	for _, s := range d.sentences {
		if s.section != inSteps && !olderRun.In(s.lower) && !applied {
			continue
		}
		for _, at := range upgradeWords.Locate(s.lower) {
			namesRelease := releaseWords.In(s.lower[at[0]:])
			if namesRelease && (applied || applyWords.In(s.lower[:at[0]])) && (s.section == inSteps || s.section == inDescription) {
				return true
			}
		}
		applied = applied || applyWords.In(s.lower) && (s.section == inSteps || s.section == inDescription)
	}
	return false
}

var releaseWords = pattern.New(`^upgrade\W*$|^upgrade(?:,| and)|provider|init -upgrade|^\w+ (?:\w+ )?(?:from \S+ )?to (?:version |latest|v?\d+\.\d+)`)
