package report

import (
	"slices"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

const upgrade = `(?:upgrad|bump|updat(?:e|ed|ing) (?:the |our |my )?(?:\w+ )?provider|provider (?:version )?update|init -upgrade|(?:switch|mov|go|went)\w* (?:up )?(?:from \S+ )?to (?:provider |version )?v?\d+\.\d+)`

var (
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
	newRelease := d.says(upgradeWords) || r.ClaimedGood != ""
	r.AfterUpgrade = r.hasError(stateUpgrade) || d.says(byOlderRelease) || d.stepsUpgrade() || d.says(applyWords, inSteps) && risesInSteps(mentions, r.Named) || newRelease && (d.says(existingWords) || d.says(onlyOld)) && !d.says(onlyNew)
	r.OnDestroy = d.affirms(destroyWords) || r.hasError(deleteError) && r.Before == "" && len(r.Changes) == 0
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
