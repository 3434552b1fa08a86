package report

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A snippet is configuration that stands together in an issue.
type snippet struct {
	section section
	// lead is what introduces it, in lower case: a sentence, a heading, a comment.
	lead   string
	role   role
	blocks body
	// old is the other side of a diff.
	old    body
	isDiff bool
}

var (
	// A comment that starts another version of the configuration in the same fence.
	versionComment = pattern.New(`^(?:#|//)+\W*(?:before|after|step \d|old|new|v\d)\W*$`)
	stateOfPlan    = pattern.New(`[=>] \(known after apply\)|= \(sensitive value\)|# \(\d+ unchanged|(?:^|\n)\s*~ \w`)
)

// addSnippet adds blocks as one snippet, or as several where an address comes
// again. Commented-out code after them is in rest.
func (d *document) addSnippet(blocks body, rest []string) {
	blocks = slices.DeleteFunc(blocks, func(b block) bool {
		isPlan := stateOfPlan.In(b.text)
		if isPlan {
			d.addPaste([]string{b.text})
		}
		return isPlan
	})
	if len(blocks) == 0 {
		return
	}
	trailing := len(rest)
	for trailing > 0 && (rest[trailing-1] == "" || commentLine.In(rest[trailing-1])) {
		trailing--
	}
	if comments := strings.TrimSpace(strings.Join(rest[trailing:], "\n")); strings.Contains(comments, "{") {
		blocks[len(blocks)-1].text += "\n\n" + comments
	}
	lead, start, seen := d.lead, 0, map[string]bool{}
	for i := 0; i <= len(blocks); i++ {
		if i == len(blocks) || i > start && startsVersion(blocks[i], seen) {
			lead += "\n" + pattern.Lower(firstLine(blocks[start].comment))
			d.snippets = append(d.snippets, snippet{section: d.section, lead: lead, role: roleOf(d.section, lead), blocks: blocks[start:i:i]})
			lead, start, seen = "", i, map[string]bool{}
		}
		if i < len(blocks) {
			seen[blocks[i].key()] = true
		}
	}
}

func startsVersion(b block, seen map[string]bool) bool {
	mayRepeat := b.isMember() && !strings.Contains(firstLine(b.text), "=")
	return seen[b.key()] && !mayRepeat || versionComment.In(pattern.Lower(firstLine(b.comment)))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

var (
	changedLine = pattern.New(`^(\s*)[+-]\s*(?:"?[\w-]+"?\s*=|[\w-]+(?: +"[^"]*")* *\{|"[^"]*",?$)`)
	diffHeader  = pattern.New(`^(?:diff --git|index \w+\.\.|--- |\+\+\+ |\\ No newline)|^@@.*?@@ ?(.*)`)
	planLine    = pattern.New(`^\s*(?:~|!|-/\+|\+/-) | -> |\(known after apply\)|^\s*# \S+ (?:will|must) be|^ {2,}[+-] (?:resource|data) "|^Plan: \d|# \(\d+ unchanged`)
)

// splitDiff returns the two sides of lines, if they are a diff and not a plan.
func splitDiff(lines []string) (old, next []string, ok bool) {
	var atMargin, indented, hasHeader bool
	var b brackets
	if !slices.ContainsFunc(lines, changedLine.In) {
		return nil, nil, false
	}
	for _, line := range lines {
		if planLine.In(line) {
			return nil, nil, false
		}
		hasHeader = hasHeader || blockStart.In(line)
		if m := changedLine.Find(line); m != nil && b.heredoc == "" {
			atMargin, indented = atMargin || m[1] == "", indented || m[1] != ""
		}
		b.read(line)
	}
	if !atMargin && (!indented || !hasHeader) {
		return nil, nil, false
	}
	for _, line := range lines {
		if m := diffHeader.Find(line); m != nil {
			// Git names the enclosing block after the line numbers.
			if line = " " + m[1]; !blockStart.In(line) || slices.Contains(next[max(0, len(next)-maxSentence):], m[1]) {
				continue
			}
		}
		marked := line
		if !atMargin {
			marked = strings.TrimLeft(line, " \t")
		}
		switch {
		case strings.HasPrefix(marked, "-"):
			old = append(old, marked[1:])
		case strings.HasPrefix(marked, "+"):
			next = append(next, marked[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			old, next = append(old, line), append(next, line)
		}
	}
	return old, next, true
}

func (d *document) addDiff(old, next []string) {
	d.snippets = append(d.snippets, snippet{section: d.section, lead: d.lead, role: roleOf(d.section, d.lead), blocks: blocksOf(next), old: blocksOf(old), isDiff: true})
	d.lead = ""
}

func blocksOf(lines []string) body { return (&scanner{lines: lines}).all() }
