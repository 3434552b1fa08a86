package hcltext

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

var heredocMarker = pattern.New(`^<<-?"?([\w-]+)"?\s*$`)

// Brackets follows the nesting of HCL from line to line.
type Brackets struct {
	// open holds the closing bracket of each open one, and a quote for a string.
	open      []byte
	heredoc   string
	inComment bool
}

var closerOf = map[byte]byte{'{': '}', '[': ']', '(': ')', '"': '"'}

// IsOpen reports whether a bracket or a heredoc is open.
func (b *Brackets) IsOpen() bool { return len(b.open) > 0 || b.heredoc != "" }

func (b *Brackets) inString() bool { return len(b.open) > 0 && b.open[len(b.open)-1] == '"' }

// Read follows one more line.
func (b *Brackets) Read(line string) {
	if b.heredoc != "" {
		if strings.TrimSpace(line) == b.heredoc {
			b.heredoc = ""
		}
		return
	}
	for i := 0; i < len(line); i++ {
		i += b.step(line[i:])
	}
	// A string ends with its line, so one stray quote spoils no more.
	for b.inString() {
		b.open = b.open[:len(b.open)-1]
	}
}

// step reads the token that rest starts with, and counts its bytes after the first.
func (b *Brackets) step(rest string) int {
	c := rest[0]
	has := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
	switch {
	case b.inComment:
		b.inComment = !has("*/")
	case b.inString() && (c == '\\' || has("$$") || has("%%")):
		return 1
	case b.inString() && (has("${") || has("%{")):
		b.open = append(b.open, '}')
		return 1
	case b.inString() && c != '"':
	case b.inString() || len(b.open) > 0 && (c == '}' || c == ']' || c == ')'):
		b.open = b.open[:len(b.open)-1]
	case c == '{' || c == '[' || c == '(' || c == '"':
		b.open = append(b.open, closerOf[c])
	case c == '#' || has("//"):
		return len(rest)
	case has("/*"):
		b.inComment = true
		return 1
	case has("<<") && len(rest) < 100:
		if m := heredocMarker.Find(rest); m != nil {
			b.heredoc = m[1]
			return len(rest)
		}
	}
	return 0
}

// closers returns the lines that close what is open.
func (b *Brackets) closers() string {
	var text []byte
	if b.heredoc != "" {
		text = []byte("\n" + b.heredoc)
	}
	for _, closer := range slices.Backward(b.open) {
		if closer != '"' {
			text = append(text, '\n', closer)
		}
	}
	return string(text)
}
