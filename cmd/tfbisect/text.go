package main

import (
	"strings"
	"unicode"
)

// printable drops what would let a stranger's text steer a terminal: control
// characters other than newline and tab, and marks that reorder text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// oneLine is printable text that cannot pass for a further line of output.
func oneLine(text string) string {
	return strings.Join(strings.Fields(printable(text)), " ")
}
