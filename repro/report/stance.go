package report

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A stance is what the author claims about a release.
type stance int

const (
	neutral stance = iota
	good
	bad
	firstBad
	// aside is for a release that is named for another reason, such as a fix or a new argument.
	aside
)

const not = `(?:\bnot|n't|\bcannot|\bnever|\bno longer|\bstopped|\bstops|\bneither)`

// In stances, the first cue that fits a clause counts.
var stances = []struct {
	cue    *pattern.Pattern
	stance stance
}{
	{pattern.New(not + ` (?:\w+ )?(?:work|help|fix|solve|resolve|succeed|pass|apply|plan|ok\b|fine|go away)|no (?:luck|difference|avail)|\b(?:is|does|did|do)(?: not|n't)\W*$|same (?:error|result|problem|issue|behaviou?r|thing|diff|crash|panic|failure)`), bad},
	{pattern.New(not + ` (?:\w+ ){0,2}(?:happen|occur|see|seen|show|reproduc|affect|present|appear|fail|crash|exhibit|have th|get th|do th|an issue|a problem)|unaffected|(?:never|not|n't) (?:had|have|got|saw|get) (?:this|that|it|the)|` +
		`\b(?:no|without(?: any)?) (?:such )?(?:issue|problem|error|diff|trouble|drift|crash|change|complain)|(?:go(?:es)?|went) away|disappear|\bfix(?:es|ed) (?:it|this|the)|(?:re)?solve[sd] (?:it|this|the)|avoids`), good},
	{pattern.New(`release notes|changelog|\b(?:fixed|added|deprecated|documented|supported|announced) (?:in|since|with)`), aside},
	{pattern.New(`\bwork(?:s|ed|ing)?\b|\b(?:fine|ok|okay|good|green|clean|cleanly|passe[sd]|succe\w+|accept(?:s|ed)|stable|quiet|correctly|happy)\b|✅|` +
		`downgrad|revert|roll(?:ed|ing)? ?back|\bback (?:to|on)\b|\bpin(?:ning|ned)\b|work-?around|same (?:\w+ )?(?:apply|applies|applied|plans)|(?:empty plan|plan is empty)|^\W*(?:plans|applies|runs|deploys)\W*$|as expected|as before|(?:is|was) the last`), good},
	{pattern.New(`fail|\bbr[eo]a?k|\berror|crash|panic|\bbad\b|\bbug\b|\bissue|problem|happen|occur|reproduc|affect|\bdiff\b|drift|\bred\b|denied|reject|refus|regress|❌|\bseen\b|\b(?:hit|saw|see|got|get|noticed) (?:it|this)\b|\bstill\b.*\bthere`), bad},
}

func stanceOf(clause string) stance {
	for _, s := range stances {
		if s.cue.In(clause) {
			return s.stance
		}
	}
	return neutral
}

// named is the words that may stand right before a release.
const named = "(?:(?:the|terraform|hashicorp/\\S+|aws|awscc|azurerm|google|provider|versions?|release|of|v\\.?)\\W*)*`?$"

var (
	clauseEnd = pattern.New(`[,;()]| [-–—] |\b(?:but|whereas|while|however|although|though|and|so|yet|unlike|until|before)\b`)
	inList    = pattern.New("^[\\s`,/]*(?:and|or|&|to|through|-)?[\\s`]*" + named)

	since = pattern.New(`(?:\bsince|\bas of|\bnew (?:in|with)|\b(?:start|began|begin)\w*(?: \w+){0,2} (?:in|with|from|at|on)|\b(?:introduced|appeared|came|arrived|crept in|regress\w*|broke|stopped working|changed|caused)(?: \w+)? (?:in|by|with|at|as of)|` +
		`\bfirst (?:seen|appear|show|occur|happen|fail|broke|bad|affected|release|version|one)\w* (?:\w+ ){0,5}(?:in|on|with|is|was|at)|\bfirst (?:bad|broken|failing|affected)(?: \w+)?:?|bisected (?:\w+ )?to|narrowed (?:\w+ ){1,2}to|\bprobably in|\bgoes back to|>=|≥)\W*` + named)
	onwards = pattern.New("^`?(?:\\+| ?(?:and|or) (?:\\w+ )?(?:later|newer|up|above|higher|onwards?|after|beyond|greater)\\b| onwards?| forward| (?:has |which |that )?(?:broke|breaks|introduced|regress)| is (?:the first|where))")
	from    = pattern.New(`\bfrom\W*` + named)
	fromOn  = pattern.New("^`? (?:on\\b|up to|through)")
	before  = pattern.New(`(?:\bbefore|\bprior to|\bolder than|\bearlier than|\bbelow|\bpre-|<)\W*` + named)
	after   = pattern.New(`(?:\bafter|\bnewer than|\blater than|\babove|\bpast|[^-=]>)\s*` + named)
	towards = pattern.New("^`?\\s*(?:->|=>|→|-->|to|up to)\\s*`?" + named)

	moves       = pattern.New(`upgrad|updat|bump|\bmov(?:e|ed|ing)\b|\bwent\b|\bgoing\b|switch|migrat|jump`)
	movesBack   = pattern.New(`downgrad|revert|roll(?:ed|ing)? ?back|\bback (?:to|from)\b`)
	movesTo     = pattern.New(`\bto\W*` + named)
	triesOthers = pattern.New(`downgrad|revert|\bback\b|\btri(?:ed|ying)|\bpinn|\btested|\balso\b`)
	toNoAvail   = pattern.New(not + ` (?:\w+ )?(?:help|fix|solve|resolve|go away|change anything|make a|work)|no (?:luck|difference|avail)|\bsame\b|remain|persist|\bstill\b|\btoo\b|as well`)
	between     = pattern.New(`\bbetween\W*` + named)
)

// readStances says what one sentence claims about each release in it. label is
// the line that the sentence stands under, such as "works:".
func readStances(found []mention, text string, in section, label string) {
	for first := 0; first < len(found); {
		// A list of releases shares the words around it.
		last := first
		for last+1 < len(found) && isList(found[last], found[last+1], text) {
			last++
		}
		start, end := 0, len(text)
		if first > 0 {
			start = found[first-1].end
		}
		if last+1 < len(found) {
			end = found[last+1].start
		}
		c := claim{left: text[start:found[first].start], right: text[found[last].end:end], opens: first == 0, closes: last+1 == len(found)}
		s := c.stance()
		if s == neutral && in == inExpected {
			s = good
		} else if s == neutral {
			s = stanceOf(label)
		}
		for i := first; i <= last; i++ {
			found[i].stance = s
		}
		c.refine(found[first:last+1], text)
		first = last + 1
	}
	// "I went back to 5.1.0 and then 4.2.0, but the error remained."
	if len(found) > 0 && toNoAvail.In(text[found[len(found)-1].end:]) && triesOthers.In(text[:found[0].start]) {
		for i := range found {
			found[i].stance = bad
		}
	}
}

func isList(a, b mention, text string) bool {
	gap := text[a.end:b.start]
	return a.owner == b.owner && len(gap) < 40 && (inList.In(gap) || towards.In(gap))
}

// A claim is the text on both sides of a release, up to the releases next to it.
type claim struct {
	left, right string
	// opens and closes are set when no release stands before it, or after it.
	opens, closes bool
}

// stance goes by the clause that has the release, and then by those beside it.
func (c claim) stance() stance {
	left, right := clauses(c.left), clauses(c.right)
	own := left[len(left)-1] + " " + right[0]
	// Without a break, the words between two releases belong to the side that has none.
	if !c.opens && len(left) == 1 && stanceOf(right[0]) != neutral && !endsInPreposition.In(c.left) {
		own = right[0]
	} else if !c.closes && len(right) == 1 && stanceOf(left[len(left)-1]) != neutral {
		own = left[len(left)-1]
	}
	if s := stanceOf(own); s != neutral {
		return s
	}
	candidates := []string{right[0]}
	if len(right) > 1 && (c.closes || len(right) > 2) && !strings.HasPrefix(strings.TrimLeft(right[1], ",; "), "but") {
		candidates = append(candidates, right[1])
	}
	if len(left) > 1 && (c.opens || len(left) > 2) && !strings.HasPrefix(left[len(left)-1], "but") {
		candidates = append(candidates, left[len(left)-2])
	}
	for _, clause := range candidates {
		if s := stanceOf(clause); s != neutral {
			return s
		}
	}
	if butNot.In(left[len(left)-1]) {
		return opposite(stanceOf(c.left))
	}
	return neutral
}

var (
	endsInPreposition = pattern.New(`\b(?:in|on|with|under)\W*` + named)
	butNot            = pattern.New(`\bnot (?:in|on|with|under)\b`)
)

func opposite(s stance) stance {
	if s == bad {
		return good
	}
	return bad
}

// clauses splits text before each break, leaving out those that are only a break.
func clauses(text string) []string {
	var parts []string
	done, wordsAt := 0, -1
	for _, at := range clauseEnd.Locate(text) {
		if wordsAt < 0 || strings.TrimSpace(text[wordsAt:at[0]]) != "" {
			parts, done = append(parts, text[done:at[0]]), at[0]
		}
		wordsAt = at[1]
	}
	return append(parts, text[done:])
}

// refine reads the words that place a boundary: since, before, from and to.
func (c claim) refine(list []mention, text string) {
	const context = 100
	left := c.left[max(0, len(c.left)-context):]
	first, last := &list[0], &list[len(list)-1]
	isRange := len(list) == 2 && (towards.In(text[first.end:last.start]) || between.In(left))
	isMove := moves.In(text) || arrow.In(text[first.start:last.start]) || between.In(left)
	upgradedInVain := movesTo.In(left) && moves.In(left) && stanceOf(c.right) == bad
	switch {
	case first.stance == aside:
	case isRange && first.compare(last.release) > 0:
		first.stance, last.stance = bad, good
	case isRange && isMove:
		first.stance, last.stance = good, bad
		if isNext := last.major == first.major && last.minor <= first.minor+1; isNext && onwards.In(c.right) {
			last.stance = firstBad
		}
	case before.In(left) && !movesBack.In(left) && (first.stance == good || stanceOf(c.left) == good):
		first.stance = firstBad
	case before.In(left) && !moves.In(left):
		first.stance = aside
	case first.stance == good && !since.In(left) && !upgradedInVain:
		if movesBack.In(left) && from.In(left) {
			first.stance = bad
		}
	case first.stance == good && stanceOf(clauses(left)[len(clauses(left))-1]) == good && since.In(left):
		first.stance = aside
	case since.In(left) || onwards.In(c.right) && !movesTo.In(left) || from.In(left) && (fromOn.In(c.right) || isRange):
		first.stance = firstBad
	case after.In(left) && first.stance == bad, moves.In(left) && from.In(left):
		first.stance = good
	case moves.In(left) && movesTo.In(left):
		first.stance = bad
	}
}
