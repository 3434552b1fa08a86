package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/term"
)

// A screen is where text for a person goes: a terminal, or a pipe or file,
// which gets no colour and no wrapping.
type screen struct {
	io.Writer
	// width is 0 for what is not a terminal.
	width  int
	colour bool
}

func screenOf(file *os.File) screen {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return screen{Writer: file}
	}
	return screen{Writer: file, width: cmp.Or(width, 80), colour: os.Getenv("NO_COLOR") == ""}
}

// show writes all that draw puts on a file's screen, and reports a full disk.
func show(file *os.File, draw func(screen)) error {
	s, buffer := screenOf(file), bufio.NewWriter(file)
	s.Writer = buffer
	draw(s)
	return buffer.Flush()
}

// writeJSON also escapes the characters that JSON allows and a terminal would obey.
func writeJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range text.String() {
		if steers(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			fmt.Fprintf(out, "%c", r)
		}
	}
	return out.Flush()
}

func (s screen) isTerminal() bool { return s.width > 0 }

// A style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	plain style = ""
	bold  style = "1"
	faint style = "2"
	red   style = "31"
	green style = "32"
)

func (s screen) paint(st style, text string) string {
	if !s.colour || st == plain {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[m"
}

// say writes a sentence, which may be a stranger's, after a lead such as "- ".
func (s screen) say(st style, lead, text string) {
	const readable = 100
	text = oneLine(text)
	if text == "" {
		return
	}
	if s.isTerminal() {
		indent := widthOf(lead)
		text = wrap(text, min(s.width, readable)-indent, "\n"+strings.Repeat(" ", indent))
	}
	fmt.Fprintln(s, lead+s.paint(st, text))
}

// widthOf counts the columns that text takes, whatever its colours.
func widthOf(text string) int { return displaywidth.Options{ControlSequences: true}.String(text) }

// wrap breaks lines at spaces only, so that flags and paths can be copied.
func wrap(text string, width int, newline string) string {
	var out strings.Builder
	used := 0
	for word := range strings.SplitSeq(text, " ") {
		size := widthOf(word)
		if used > 0 && used+1+size > width {
			out.WriteString(newline)
			used = 0
		} else if used > 0 {
			out.WriteByte(' ')
			used++
		}
		out.WriteString(word)
		used += size
	}
	return out.String()
}

// quote writes lines as they are, indented so that none can pass for our own.
func (s screen) quote(st style, text string) {
	for line := range strings.Lines(printable(text)) {
		fmt.Fprintln(s, "    "+s.paint(st, strings.TrimRight(line, "\n")))
	}
}

// steers reports whether a character would let a stranger's text steer a terminal:
// it is a control character other than newline and tab, or a mark that reorders text.
func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if steers(r) {
			return -1
		}
		return r
	}, text)
}

// oneLine is printable text that cannot pass for a further line of output.
func oneLine(text string) string {
	return strings.Join(strings.Fields(printable(text)), " ")
}
