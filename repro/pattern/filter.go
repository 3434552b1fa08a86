package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A filter rules out text that cannot match, without running the expression.
type filter struct {
	// first has the bytes that a text can start with, if the match must too.
	first *[256]bool
	// A match holds a word of each of these lists.
	needs [][]string
}

func newFilter(expr string) filter {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		panic(err)
	}
	f := filter{needs: needs(re)}
	if strings.HasPrefix(expr, "^") {
		f.first = firstBytes(re.Simplify())
	}
	return f
}

// token matches what may hold a "|" or a parenthesis that is only text, and those that are not.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?[imsU-]+\)|[()|]`)
})

// alternatives splits expr at each "|" outside parentheses, up to where flags are set.
func alternatives(expr string) []string {
	var sides []string
	depth, done := 0, 0
	for _, at := range token().FindAllStringIndex(expr, -1) {
		switch t := expr[at[0]:at[1]]; {
		case t == "(":
			depth++
		case t == ")":
			depth--
		case depth == 0 && t == "|":
			sides, done = append(sides, expr[done:at[0]]), at[1]
		case depth == 0 && t[0] == '(', t == `\Q`:
			return append(sides, expr[done:])
		}
	}
	return append(sides, expr[done:])
}

func (f filter) passes(text string) bool {
	if f.first != nil && (text == "" || !f.first[text[0]]) {
		return false
	}
lists:
	for _, words := range f.needs {
		for _, word := range words {
			if strings.Contains(text, word) {
				continue lists
			}
		}
		return false
	}
	return true
}

// firstBytes returns nil unless every match is at the start and is not empty.
func firstBytes(re *syntax.Regexp) *[256]bool {
	program, err := syntax.Compile(re)
	if err != nil || program.StartCond()&syntax.EmptyBeginText == 0 {
		return nil
	}
	var first [256]bool
	seen := map[uint32]bool{}
	for todo := []uint32{uint32(program.Start)}; len(todo) > 0; todo = todo[1:] { //nolint:gosec // An index.
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		switch step := program.Inst[todo[0]]; step.Op {
		case syntax.InstMatch, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			return nil
		case syntax.InstRune, syntax.InstRune1:
			for c := range rune(len(first)) {
				first[c] = first[c] || c >= utf8.RuneSelf || step.MatchRune(c)
			}
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, step.Out, step.Arg)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop, syntax.InstFail:
			todo = append(todo, step.Out)
		}
	}
	return &first
}

// maxWords bounds the spellings that one part of an expression is expanded to.
const maxWords = 24

// spellings returns all the text that re matches, or nil if that is too much.
func spellings(re *syntax.Regexp) []string {
	var words []string
	switch re.Op { //nolint:exhaustive // The others match too much.
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpLiteral:
		if word := string(re.Rune); re.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(word, unicode.ReplacementChar) {
			return []string{word}
		}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpQuest, syntax.OpAlternate:
		if re.Op == syntax.OpQuest {
			words = []string{""}
		}
		for _, sub := range re.Sub {
			more := spellings(sub)
			if words = append(words, more...); more == nil || len(words) > maxWords {
				return nil
			}
		}
	case syntax.OpConcat:
		words = []string{""}
		for _, sub := range re.Sub {
			words = joined(words, spellings(sub))
		}
	}
	return words
}

// joined returns each of a followed by each of b, or nil if those are too many.
func joined(a, b []string) []string {
	var words []string
	for i := 0; i < len(a) && len(a)*len(b) <= maxWords; i++ {
		for _, word := range b {
			words = append(words, a[i]+word)
		}
	}
	return words
}

// needs returns lists of words such that any match of re holds a word of each.
// The list that is likeliest to rule a text out comes first.
func needs(re *syntax.Regexp) [][]string {
	var lists [][]string
	switch re.Op { //nolint:exhaustive // The others need no word.
	case syntax.OpLiteral:
		lists = [][]string{spellings(re)}
	case syntax.OpCapture, syntax.OpPlus:
		lists = needs(re.Sub[0])
	case syntax.OpConcat:
		run := []string{""}
		for _, sub := range re.Sub {
			words := spellings(sub)
			if longer := joined(run, words); longer != nil {
				run = longer
			} else if lists, run = append(lists, run), words; words == nil {
				lists, run = append(lists, needs(sub)...), []string{""}
			}
		}
		lists = append(lists, run)
	case syntax.OpAlternate:
		lists = [][]string{nil}
		for _, sub := range re.Sub {
			theirs := needs(sub)
			if len(theirs) == 0 {
				return nil
			}
			lists[0] = append(lists[0], theirs[0]...)
		}
	}
	lists = slices.DeleteFunc(lists, func(words []string) bool { return len(words) == 0 || shortest(words) == 0 })
	slices.SortStableFunc(lists, func(a, b []string) int { return shortest(b) - shortest(a) })
	return lists
}

func shortest(words []string) int {
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
