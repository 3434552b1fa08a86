package report

import (
	"slices"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

const run = `(?:(?:subsequent|following|later|single|new|terraform|` + "`terraform" + `) )*(?:plan|apply|run|refresh|time)`

var (
	noSymptom = pattern.New(`\b(?:no|not|without|never|n't|nothing)\b(?: (?:an?|any|get|see|show|give|produce|throw|raise|report|even|visible))* (?:errors?|crash\w*|panic\w*|fail\w*)(?:(?:,| or| and|, no) (?:errors?|crash\w*|panic\w*))*`)

	crashWords = pattern.New(`\b(?:crash(?:es|ed|ing)?|panic(?:s|ked|king)?|segfault|sigsegv|nil pointer|stack trace)\b`)
	pluginDied = pattern.New(`Plugin did not respond|transport is closing|[Rr]equest cancell?ed|unexpected EOF|connection is shut down|error reading from server: EOF`)
	// Terraform says this only after a panic.
	pluginCrashed = pattern.New(`plugin crashed!|(?:TERRAFORM|OPENTOFU) CRASH`)

	driftWords = pattern.New(`\b(?:drift|perma-?diff|non-?idempotent|not idempotent|flip-?flop|never (?:settles?|converges?|comes back clean|clean|empty|stabili[sz]es)|` +
		`(?:perpetual|permanent|constant|persistent|endless|spurious|phantom|continuous|continual|recurring|eternal)(?:ly)? (?:\S+ ){0,2}(?:diff|change|update|plan|re-?creat|replac|show|want)|` +
		`(?:always|keeps?|forever|repeatedly) (?:\w+ ){0,3}(?:re-?add|re-?creat|replac|updat|chang|diff|remov|modif|reorder|swap)|change\w* \S+ forever|` +
		`(?:second|next|subsequent|following) (?:terraform )?(?:plan|apply|run)s? (?:\w+ )?(?:shows?|wants?|proposes?|tries|reports?|is not (?:empty|clean)))`)
	everyRun    = pattern.New(`\b(?:(?:every|each) ` + run + `|over and over|again and again|how often i apply)`)
	changeWords = pattern.New(`diff|chang|updat|replac|re-?creat|add|remov|destroy|modif|swap|order|rewrit|shuffl|wants|tries|shows|as often`)
	emptyPlan   = pattern.New(`\bno (?:further |more |planned )?(?:changes?|diffs?|updates?|drift)\b|(?:empty|clean|no-op) (?:second )?plan|plan (?:is|should be|to be|comes back) (?:empty|clean)|nothing to (?:change|do)|not be any changes|up.to.date`)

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
	case len(r.Plan) > 0 && (!isEdited || d.says(emptyPlan, inExpected)):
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

var denied = pattern.New(`\b(?:no|not|without|never|n't)\b(?: \w+)? (?:drift|diff)\w*|(?:detect|notice|see|show)s? (?:\w+ )?drift\w* (?:at all|when)|drift (?:is |was )?(?:not|never) \w+`)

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
		return s.section.isAccount() && everyRun.In(s.lower) && changeWords.In(s.lower) && !failureWords.In(s.lower) && !editsEveryTime.In(s.lower)
	})
}

const upgrade = `(?:upgrad|bump|updat(?:e|ed|ing) (?:the |our |my )?(?:\w+ )?provider|provider (?:version )?update|init -upgrade|(?:switch|mov|go|went)\w* (?:up )?(?:from \S+ )?to (?:provider |version )?v?\d+\.\d+)`

var (
	editsEveryTime = pattern.New(`time (?:i|we|you) (?:change|add|edit|update|remove|modify)`)

	upgradeWords = pattern.New(upgrade)
	// Resources that were there before.
	existingWords = pattern.New(`\b(?:(?:pre-?)?existing|already[ -](?:deployed|created|exists?|applied|provisioned|in (?:the )?state)|previously (?:created|deployed|applied)|` +
		`old(?:er)? (?:stack|state|workspace|environment|deployment)|(?:were|was) (?:\w+ )?(?:created|deployed|provisioned) (?:in 20|with|by|on|under|using|before|years|months|long)|` +
		`state (?:file )?(?:written|created|from)|in (?:the|our|my) state)`)
	onlyOld  = pattern.New(`(?:new|fresh)(?:ly created)? (?:\w+ ){1,2}(?:is|are|works?|applies|apply|plans?) (?:just )?(?:fine|ok|not affected|unaffected)|only (?:\w+ ){0,2}(?:existing|old)|(?:from scratch|empty state|fresh state) (?:\w+ )?(?:works|fine)`)
	onlyNew  = pattern.New(`only (?:\w+ )?new\b|(?:exist\w*|deployed)(?: \w+)? (?:is|are) (?:not affected|unaffected|fine)|against an empty state`)
	olderRun = pattern.New(`\b(?:apply|deploy|create|provision)\w*\b.*\b(?:with|using|on|under)\b.*(?:\d\.\d|older|old |previous|earlier)|\b(?:with|using|on|use|pin|install)\b.*\d\.\d.*\b(?:apply|deploy|create)`)
	// Only the upgrade of a state gives these.
	stateUpgrade = pattern.New(`[Uu]pgrade [Rr]esource [Ss]tate|UpgradeResourceState|previously saved state|from prior state|Previously Saved State`)

	destroyWords = pattern.New("terraform destroy|tofu destroy|apply -destroy|\\b(?:on|during|at|while|when) (?:`?terraform )?(?:destroy|delet|teardown)|" +
		`(?:cannot|can't|unable to|fails? to) (?:be )?(?:destroy|delete)|\b(?:destroy|destroying|deletion) (?:\S+ ){0,3}(?:fails|hangs|crashes|errors|times out)`)
	deleteError = pattern.New(`^(?i:(?:error )?(?:deleting|destroying)|waiting for .* (?:delete|deletion))\b`)

	intermittentWords = pattern.New(`\b(?:intermittent|sporadic|flak[ye]|occasional|sometimes|randomly|at random|non-?deterministic|now and then|every so often|from time to time|not (?:always|every time|consistently)|` +
		`comes and goes|race condition|half (?:of )?the time|(?:\d+|one|two) (?:\w+ )?(?:in|out of) (?:\d+|two|three|four|five|ten)\b[^.]|\d+ ?% of)`)
)

// readCircumstances fills in when the bug shows.
func (d *document) readCircumstances(r *Report) {
	hasError := func(p *pattern.Pattern) bool {
		return slices.ContainsFunc(r.Errors, func(e output.Diagnostic) bool { return p.In(e.Summary) || p.In(e.Detail) })
	}
	newRelease := d.says(upgradeWords) || r.ClaimedGood != ""
	r.AfterUpgrade = hasError(stateUpgrade) || d.stepsUpgrade() || newRelease && (d.says(existingWords) || d.says(onlyOld)) && !d.says(onlyNew)
	r.OnDestroy = d.affirms(destroyWords) || hasError(deleteError) && r.Before == "" && len(r.Changes) == 0
	r.Intermittent = d.says(intermittentWords)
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
