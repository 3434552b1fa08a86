package report

import (
	"slices"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// titleTag matches what templates and people put before a title. It may be empty.
var titleTag = pattern.New(`^(?:\[([^\]]{1,30})\]:? *|(bug(?: report)?|feat(?:ure)?(?: request)?|enhancement|fr|rfe|proposal|request|new (?:resource|data source|service)|docs?|documentation|question|help)(?:\([^)]*\))? *[:-] +)?`)

// A clue speaks for a kind of issue. It counts once, wherever it is found.
type clue struct {
	kind   Kind
	weight int
	cue    *pattern.Pattern
}

var tagClues = []clue{
	{Bug, 2, pattern.New(`bug|crash|regression`)},
	{Feature, 9, pattern.New(`feat|enhancement|^fr$|^rfe$|proposal|request|^new `)},
	{Docs, 9, pattern.New(`^doc`)},
	{Question, 9, pattern.New(`question|help`)},
}

var titleClues = []clue{
	{Bug, 3, pattern.New(`\b(?:fail|crash|panic|error|break|broke|regress|drift|perpetual|inconsistent|hangs|stuck|no longer|any ?more|disappear|(?:was|got|is) (?:lost|dropped|gone))`)},
	{Feature, 5, pattern.New(`^(?:\S+: +|\S+ - )?(?:please )?(?:(?:add|support|expose|implement|provide|introduce|let|make|offer|ability to|option to|new (?:resource|data ?source))\b|(?:allow|enable) (?:\w+ing|for|use|multiple|custom|.*(?:_| to )))`)},
	{Feature, 3, pattern.New(`\b(?:support for|should (?:support|allow|accept|expose|export|offer|provide)|add support|missing support|feature request|(?:has|have) no (?:way|argument|option|attribute|data source|resource)|no way to)\b`)},
	{Feature, 2, pattern.New(`\b(?:lacks|is missing|missing (?:argument|attribute|option|field|resource)|(?:not|n't) (?:support|expose|offer)|not (?:supported|available|exposed)|should (?:be able|have)|new \w+)\b`)},
	{Docs, 4, pattern.New(`\b(?:docs?|documentation|typo|undocumented|not documented|readme|upgrade guide)\b`)},
	{Docs, 2, pattern.New(`\bexamples?\b`)},
	{Question, 4, pattern.New(`^(?:\S+: +)?(?:how (?:do|to|can|should|does)|is (?:it|there)|can (?:i|we|you)|what(?:'s| is| are)|which|where|should i|does \S+ support|best way)\b`)},
	{Question, 1, pattern.New(`\?$`)},
}

var proseClues = []clue{
	{Bug, 3, pattern.New(`\bregression\b|used to work|stopped working|no longer works|worked (?:fine )?(?:before|in|with|on)|downgrad`)},
	{Feature, 5, pattern.New(`(?:this is|more of|really|rather|as|probably) an? (?:feature|enhancement)|feature request|\ba wish\b|not a defect`)},
	{Feature, 2, pattern.New(`would be (?:\w+ )?(?:nice|great|good|useful|helpful|handy|better|convenient)|it would help|better (?:solution|approach|design)|i (?:propose|suggest)|nice to have|any (?:chance|plans)|(?:can|could) we (?:get|have)|it'd be|would (?:allow|enable|let|save)|looking forward to|(?:can|able to) .*\bnow\b`)},
	{Feature, 3, pattern.New(`please (?:add|support|expose|allow|consider|implement)|(?:could|can) (?:you|we|this|it|that) (?:please )?(?:be )?(?:add|support|expos)`)},
	{Feature, 2, pattern.New(`(?:i|we)(?:'d| would) (?:like|love)|should be able to|(?:no|not have an?) (?:way|argument|option|attribute|resource) (?:to|for)|not (?:yet )?(?:exposed|implemented)`)},
	{Feature, 2, pattern.New(`(?:not|n't|\bno) (?:\w+ ){0,4}(?:yet|today|currently|at the moment)\b|currently (?:no|not|only|does not|doesn't)|should be an? (?:\w+ )?(?:argument|attribute|option|way|resource|data source)|no such (?:argument|attribute|option|resource)`)},
	{Feature, 2, pattern.New(`nothing is broken|not (?:really|strictly|exactly) a bug|wrong template|(?:api|console|cli|portal|sdk|cloudformation) (?:\w+ )?(?:already|gained|has added|exposes)`)},
	{Feature, 2, pattern.New(`\b(?:now (?:supports|offers|allows|has)|(?:recently|just) (?:announced|launched|added|released)|aws (?:announced|launched|added))\b`)},
	{Docs, 2, pattern.New(`\b(?:docs?|documentation|page|example|guide) (?:\w+ ){0,4}(?:says?|shows?|states?|lists?|omits?|mention|is (?:wrong|outdated|misleading|incorrect|missing|unclear))`)},
	{Docs, 1, pattern.New(`\b(?:docs?|documentation|registry) page|\bin the (?:docs|documentation)`)},
	{Docs, 3, pattern.New(`(?:update|fix|correct|clarify) the (?:docs|documentation|page|example)|only the (?:wording|docs|documentation)|(?:docs|documentation) (?:issue|bug|problem|should|needs)`)},
	{Question, 3, pattern.New(`not a bug|(?:just|quick|usage|more of) (?:a )?question|new to (?:this|terraform)`)},
	{Question, 1, pattern.New(`^(?:should|can|could|do|does|is|are|am|which|what|where|how|why)\b.*\?$`)},
	{Question, 1, pattern.New(`guidance|advice|best practice|recommended (?:way|approach)|(?:doing|missing) something|wondering|(?:i'm|i am) (?:learning|new)|beginner`)},
	{Question, 2, pattern.New(`(?:how (?:do|can|should|would) (?:i|we|you|one)|what(?:'s| is) the (?:\w+ )?way|is there an? (?:\w+ )?way|is it possible).*\?`)},
}

// kind weighs the clues. In doubt an issue is a bug, since running it is harmless.
func (d *document) kind(r *Report, mentions []mention) Kind {
	score := map[Kind]int{Bug: 1}
	weigh := func(clues []clue, found func(*pattern.Pattern) bool) {
		for _, c := range clues {
			if found(c.cue) {
				score[c.kind] += c.weight
			}
		}
	}
	tag := titleTag.Find(d.title)
	weigh(tagClues, func(cue *pattern.Pattern) bool { return cue.In(tag[1] + tag[2]) })
	weigh(titleClues, func(cue *pattern.Pattern) bool { return cue.In(d.title[len(tag[0]):]) })
	weigh(proseClues, func(cue *pattern.Pattern) bool { return d.says(cue) })

	template := map[Kind]int{}
	for _, h := range d.headings {
		template[h.kind] = 1
	}
	score[Bug] += template[Bug]
	score[Feature] += 4 * template[Feature]
	score[Docs] += 5 * template[Docs]

	switch {
	case r.Panic != nil:
		score[Bug] += 6
	case len(r.Errors) > 0 && asksForMore.In(r.Errors[0].Summary):
		score[Bug]++
	case len(r.Errors) > 0 || len(r.Plan) > 0 || d.says(driftWords, inTitle, inActual):
		score[Bug] += 3
	case d.affirms(failureWords) || d.affirms(crashWords) || d.affirms(hangWords):
		score[Bug]++
	}
	// An error that another release does not give is no missing feature.
	if slices.ContainsFunc(mentions, func(m mention) bool {
		return m.owner != foreign && m.owner != cli && (m.stance == good || m.stance == firstBad)
	}) && len(r.Errors) > 0 {
		score[Bug] += 3
	}
	best := Bug
	for _, k := range []Kind{Feature, Docs, Question} {
		if score[k] > score[best] {
			best = k
		}
	}
	return best
}

// These errors are also what trying a missing feature gives.
var asksForMore = pattern.New(`^(?:Unsupported (?:argument|block type|attribute)|Invalid (?:resource type|data source))|to be one of`)
