// Package pattern has the regular expressions of the text readers. They are
// compiled on first use, because the binary starts once for every probe. They
// also skip text that lacks their words, because the readers try dozens of
// them on every line and a substring search is many times faster.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A Pattern is a regular expression. It is safe for concurrent use.
type Pattern struct {
	expr string
	once sync.Once
	re   *regexp.Regexp
	// A match holds a word of each of these lists.
	needs [][]string
}

// New returns the pattern for expr. A bad expression panics on first use.
func New(expr string) *Pattern { return &Pattern{expr: expr} }

// In reports whether text holds a match.
func (p *Pattern) In(text string) bool { return p.mayMatch(text) && p.re.MatchString(text) }

// Find returns the first match and its groups, or nil.
func (p *Pattern) Find(text string) []string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.re.FindStringSubmatch(text)
}

// FindAll returns every match with its groups.
func (p *Pattern) FindAll(text string) [][]string {
	if !p.mayMatch(text) {
		return nil
	}
	return p.re.FindAllStringSubmatch(text, -1)
}

// Locate returns the start and end of every match and of its groups.
func (p *Pattern) Locate(text string) [][]int {
	if !p.mayMatch(text) {
		return nil
	}
	return p.re.FindAllStringSubmatchIndex(text, -1)
}

// Replace replaces every match by template, in which $1 stands for a group.
func (p *Pattern) Replace(text, template string) string {
	if !p.mayMatch(text) {
		return text
	}
	return p.re.ReplaceAllString(text, template)
}

// Lower lowers the ASCII letters of text. Offsets stay valid, so a pattern in
// lower case can locate what is then cut from the original.
func Lower(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] = c + 'a' - 'A'
		}
	}
	return string(lowered)
}

func (p *Pattern) mayMatch(text string) bool {
	p.once.Do(func() {
		p.re = regexp.MustCompile(p.expr)
		tree, _ := syntax.Parse(p.expr, syntax.Perl) // It has just compiled.
		p.needs = needs(tree)
	})
	for _, words := range p.needs {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			return false
		}
	}
	return true
}

// needs returns lists of words such that any match of re holds a word of each.
// The list that is likeliest to rule a text out comes first.
func needs(re *syntax.Regexp) [][]string {
	switch re.Op { //nolint:exhaustive // The others need no word.
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return [][]string{{string(re.Rune)}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needs(re.Sub[0])
	case syntax.OpConcat:
		var all [][]string
		for _, sub := range re.Sub {
			all = append(all, needs(sub)...)
		}
		slices.SortStableFunc(all, func(a, b []string) int { return shortest(b) - shortest(a) })
		return all
	case syntax.OpAlternate:
		var words []string
		for _, sub := range re.Sub {
			lists := needs(sub)
			if len(lists) == 0 {
				return nil
			}
			words = append(words, lists[0]...)
		}
		return [][]string{words}
	}
	return nil
}

func shortest(words []string) int {
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
