// Package secret masks the credentials that people paste by accident.
//
// A masked value keeps its length, its punctuation and the class of each
// character, because the shape of a password may be what triggers a bug, and
// because the configuration around it must still parse. Within one text, equal
// secrets stay equal and distinct ones distinct, because an update may change
// nothing else.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Mask returns text with its secrets masked. Masking twice changes nothing more.
func Mask(text string) string {
	masked := []byte(text)
	masks := map[string]string{}
	ofShape := map[string]int{}
	var echoes []string
	for _, at := range find(text) {
		value := at.of(text)
		if _, seen := masks[value]; !seen {
			shape := blot(value, 0)
			masks[value] = blot(value, ofShape[shape])
			ofShape[shape]++
			if isDistinctive(value) && masks[value] != value && len(echoes) < 2*maxEchoes {
				echoes = append(echoes, value, masks[value])
			}
		}
		copy(masked[at.start:], masks[value])
	}
	// Errors and plans repeat a value without the name that gave it away.
	return strings.NewReplacer(echoes...).Replace(string(masked))
}

// These bound the search for a secret's other occurrences.
const (
	maxEchoes     = 200
	maxEchoLength = 200
)

// isDistinctive reports whether value can hardly mean anything else, as the
// password "postgres14" can.
func isDistinctive(value string) bool {
	mixedCase := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return hasDigit(value) && len(value) <= maxEchoLength && (len(value) >= 16 || len(value) >= 8 && mixedCase)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// A span is where a secret stands.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// find returns the secrets of text in order. Those that overlap are one.
func find(text string) []span {
	found := privateKeys(text)
	named := newArguments(text)
	offset := 0
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, "\r\n")
		for _, at := range append(byForm(bare), named.in(bare)...) {
			found = append(found, span{offset + at.start, offset + at.end})
		}
		offset += len(line)
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, at := range found {
		if last := len(merged) - 1; last >= 0 && at.start < merged[last].end {
			merged[last].end = max(merged[last].end, at.end)
		} else {
			merged = append(merged, at)
		}
	}
	return merged
}
