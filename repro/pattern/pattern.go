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
	expr   string
	once   sync.Once
	re     *regexp.Regexp
	filter filter
	// branches are those of an alternation. Each is run only if its own words are there.
	branches []*Pattern
}

// New returns the pattern for expr. A bad expression panics on first use.
func New(expr string) *Pattern { return &Pattern{expr: expr} }

// In reports whether text holds a match.
func (p *Pattern) In(text string) bool {
	if !p.mayMatch(text) {
		return false
	}
	if p.branches == nil {
		return p.re.MatchString(text)
	}
	return slices.ContainsFunc(p.branches, func(branch *Pattern) bool { return branch.In(text) })
}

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

// Words returns the set of the words in a list that spaces separate.
func Words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func (p *Pattern) mayMatch(text string) bool {
	p.once.Do(func() {
		p.re = regexp.MustCompile(p.expr)
		tree, _ := syntax.Parse(p.expr, syntax.Perl) // It has just compiled.
		p.filter = newFilter(tree)
		for i := 0; tree.Op == syntax.OpAlternate && i < len(tree.Sub); i++ {
			p.branches = append(p.branches, New(tree.Sub[i].String()))
		}
	})
	return p.filter.passes(text)
}
