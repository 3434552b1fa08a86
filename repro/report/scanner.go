package report

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A scanner cuts blocks of HCL out of lines. It goes by brackets, because what
// people paste has prose around it and holes in it, and seldom parses.
type scanner struct {
	lines []string
	// loose is set outside a fence, where prose may follow a block that is never closed.
	loose bool
	// nested is set for the inside of a block.
	nested bool
	// plain counts the lines ahead that are known to be comments with no block under them.
	plain int
}

const label = `(?:"([^"]*)"|([\w-]+))`

var (
	blockStart = pattern.New(`^\s*(?:(resource|data|ephemeral|action) +` + label + ` *` + label + `|(variable|output|module|provider|check) +` + label +
		`|(terraform|locals|import|moved|removed))\s*\{|^\s*(resource|data) +"([\w-]+)" +"([^"]+)"$`)
	// A resource whose author left out the word.
	bareResource = pattern.New(`^\s*"?([a-z][a-z0-9]*_\w+)"? +"([\w-]+)"\s*\{`)
	memberStart  = pattern.New(`^\s*(?:([A-Za-z_][\w-]*)\s*=\s*[^\s=>]|(?:dynamic +"([\w-]+)"|([a-z_][\w-]*))\s*\{)`)
	commentLine  = pattern.New(`^\s*(?:#|//)`)
	elisionLine  = pattern.New(`^\s*[\[(<]?(?:\.\.\.+|…|snip)[\])>]?$`)
	proseLine    = pattern.New(`^(?:[A-Za-z][\w',]*(?: +[^\s=]+){2,} *$|[A-Z][\w ]*:$|#{2,6} +[A-Z]|\*\*)`)
	proseInValue = pattern.New(`^[^"#/]*= *(?:"[^"]*"|[\w.]+),? +[a-z]+ +[a-z]+\b`)
	// What the author wrote after the last brace.
	remark = pattern.New(`^(\s*\})\s*[^\s#/,)\]}].*`)
)

func (s *scanner) take() string {
	line := s.lines[0]
	s.lines, s.plain = s.lines[1:], max(0, s.plain-1)
	return line
}

var (
	endsMidSentence = pattern.New(`[a-z,]$`)
	goesOnInLower   = pattern.New("^ {0,3}[a-z`]\\S* +[^\\s=]")
)

// takeProse takes a line and those that its sentence was wrapped onto.
func (s *scanner) takeProse() string {
	const wrappedAt = 60
	parts := []string{s.take()}
	for last := parts[0]; len(s.lines) > 0 && len(last) > wrappedAt && last[0] != '#' && endsMidSentence.In(last[len(last)-1:]); {
		if !goesOnInLower.In(s.lines[0]) || blockStart.In(s.lines[0]) {
			break
		}
		last = s.take()
		parts = append(parts, strings.TrimSpace(last))
	}
	return strings.Join(parts, " ")
}

// block takes the next block or argument, with the comments above it, if the
// lines start with one of the sorts that are asked for.
func (s *scanner) block(members, topLevel bool) (block, bool) {
	if s.plain > 0 {
		return block{}, false
	}
	n := s.commentLength()
	if n == len(s.lines) {
		s.plain = n
		return block{}, false
	}
	b, first, ok := s.start(s.lines[n:])
	if !ok || b.isMember() && !members || !topLevel {
		s.plain = n
		return block{}, false
	}
	b.comment = strings.TrimSpace(strings.Join(s.lines[:n], "\n"))
	s.lines = s.lines[n+1:]
	b.text = s.complete(first)
	return b, true
}

// all takes every block, and drops what stands between them.
func (s *scanner) all() body {
	var blocks body
	for len(s.lines) > 0 {
		if b, ok := s.block(true, true); ok {
			blocks = append(blocks, b)
		} else {
			s.take()
		}
	}
	return blocks
}

// commentLength counts the comments, elisions and blank lines ahead.
func (s *scanner) commentLength() int {
	inComment := false
	for n, line := range s.lines {
		text := strings.TrimSpace(line)
		inComment = inComment || strings.HasPrefix(text, "/*")
		isComment := commentLine.In(text) && !shownResource.In(text) && (!s.loose || !strings.HasPrefix(text, "##"))
		if !inComment && text != "" && !isComment && (s.loose || !elisionLine.In(text)) {
			return n
		}
		inComment = inComment && !strings.HasSuffix(text, "*/")
	}
	return len(s.lines)
}

// start returns the block that lines begin with, and its first line as it should read.
func (s *scanner) start(lines []string) (block, string, bool) {
	line := lines[0]
	if m := blockStart.Find(line); m != nil && !s.nested {
		b := block{keyword: m[1] + m[6] + m[9] + m[10], typ: m[2] + m[3] + m[11], name: m[4] + m[5] + m[7] + m[8] + m[12]}
		return b, line, m[10] == "" || len(lines) > 1 && strings.TrimSpace(lines[1]) == "{"
	}
	if m := bareResource.Find(line); m != nil && !s.nested {
		return block{keyword: "resource", typ: m[1], name: m[2]}, "resource " + strings.TrimSpace(line), true
	}
	m := memberStart.Find(line)
	if m == nil || strings.Contains(line, " -> ") || proseInValue.In(line) || !s.nested && isShellVariable(line, m[1]) {
		return block{}, "", false
	}
	return block{name: m[1] + m[2] + m[3]}, line, true
}

func isShellVariable(line, name string) bool {
	return name != "" && (name == strings.ToUpper(name) || strings.Contains(line, name+"=")) && !strings.ContainsAny(line, `"[{`)
}

// complete takes the rest of the block that first begins, and closes the
// brackets that the author left open.
func (s *scanner) complete(first string) string {
	var b brackets
	if !strings.ContainsAny(first, "{=") { // The brace is on the next line.
		first += " " + strings.TrimSpace(s.take())
	}
	lines := []string{first}
	b.read(first)
	for len(s.lines) > 0 && (len(b.open) > 0 || b.heredoc != "") && !s.ends(&b) {
		line := s.take()
		b.read(line)
		lines = append(lines, line)
	}
	lines[len(lines)-1] = remark.Replace(lines[len(lines)-1], "$1")
	text := strings.TrimRight(strings.Join(lines, "\n"), "\n ")
	if b.heredoc != "" {
		text += "\n" + b.heredoc
	}
	return text + b.closers()
}

// ends reports whether the next line cannot be part of the open block.
func (s *scanner) ends(b *brackets) bool {
	line := s.lines[0]
	if b.heredoc != "" || b.inComment {
		return s.loose && templateHeading.In(line)
	}
	if m := blockStart.Find(line); m != nil && !s.nested && (m[1] == "resource" || m[1] == "data" && b.depth() > 1 || line[0] != ' ' && line[0] != '\t' && m[9] == "") {
		return true
	}
	if s.loose {
		if _, isHeading := sectionOf(line); isHeading && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "# ") {
			return true
		}
	}
	return strings.HasPrefix(line, "Error: ") || strings.HasPrefix(line, "│") || strings.HasPrefix(line, "╷") ||
		s.loose && proseLine.In(line) && !strings.ContainsAny(line, "{[(") && !strings.HasPrefix(line, "for ")
}
