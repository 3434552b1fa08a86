package issue

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report/hcltext"
)

var (
	// A comment that starts another version of the configuration in the same fence.
	versionComment = pattern.New(`^(?:#|//)+\W*(?:before|after|step \d|old|new|v\d)\W*$`)
	stateOfPlan    = pattern.New(`[=>] \(known after apply\)|= \(sensitive value\)|# \(\d+ unchanged|(?:^|\n)\s*~ \w`)
)

// addSnippets adds blocks as one snippet, or as several where an address comes
// again. Commented-out code after them is in rest.
func (r *reader) addSnippets(blocks hcltext.Body, rest []string) {
	blocks = slices.DeleteFunc(blocks, func(b hcltext.Block) bool {
		isPlan := stateOfPlan.In(b.Text)
		if isPlan {
			r.addPaste([]string{b.Text})
		}
		return isPlan
	})
	if len(blocks) == 0 {
		return
	}
	blocks[len(blocks)-1].Text += commentedOutCode(rest)
	lead, start, seen := r.lead, 0, map[string]bool{}
	for i := 0; i <= len(blocks); i++ {
		if i == len(blocks) || i > start && startsVersion(blocks[i], seen) {
			r.addSnippet(Snippet{Lead: lead + "\n" + firstComment(blocks[start]), Blocks: blocks[start:i:i]})
			lead, start, seen = "", i, map[string]bool{}
		}
		if i < len(blocks) {
			seen[blocks[i].Key()] = true
		}
	}
}

func (r *reader) addDiff(old, next hcltext.Body) {
	r.addSnippet(Snippet{Lead: r.lead, Blocks: next, Old: old, IsDiff: true})
}

func (r *reader) addSnippet(s Snippet) {
	s.Section, s.Role = r.section, roleOf(r.section, s.Lead)
	r.Snippets = append(r.Snippets, s)
}

// commentedOutCode returns the comments that lines end with, if they hold a block.
func commentedOutCode(lines []string) string {
	start := len(lines)
	for start > 0 && (lines[start-1] == "" || hcltext.IsComment(lines[start-1])) {
		start--
	}
	if comments := strings.TrimSpace(strings.Join(lines[start:], "\n")); strings.Contains(comments, "{") {
		return "\n\n" + comments
	}
	return ""
}

func startsVersion(b hcltext.Block, seen map[string]bool) bool {
	_, isArgument := hcltext.Member(b.Text)
	mayRepeat := b.IsMember() && !isArgument
	return seen[b.Key()] && !mayRepeat || versionComment.In(firstComment(b))
}

func firstComment(b hcltext.Block) string {
	line, _, _ := strings.Cut(b.Comment, "\n")
	return pattern.Lower(line)
}
