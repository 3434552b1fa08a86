package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// What gives a string its structure: interpolations, escapes and JSON's own words.
var structure = pattern.New(`[$%]\{[^}]*\}?|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|\\*.)|%[0-9A-F]{2}|: ?(?:true|false|null)[,}]`)

// wide has a letter for each length in UTF-8, since validators count bytes.
var wide = [...]string{2: "é", 3: "あ", 4: "𐐨"}

// blot replaces each letter and digit of value by a fixed one of its class.
func blot(value string) string {
	lower, upper := "x", "X"
	if len(value) >= 16 && strings.Trim(value, "0123456789abcdefABCDEF-") == "" {
		lower, upper = "f", "F" // It stays hexadecimal.
	}
	var b strings.Builder
	kept := structure.Locate(value)
	for i := 0; i < len(value); {
		r, size := utf8.DecodeRuneInString(value[i:])
		switch {
		case len(kept) > 0 && kept[0][0] == i:
			size, kept = kept[0][1]-i, kept[1:]
			b.WriteString(value[i : i+size])
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			b.WriteString(value[i : i+size])
		case size > 1:
			b.WriteString(wide[size])
		case unicode.IsDigit(r):
			b.WriteByte('0')
		case unicode.IsUpper(r):
			b.WriteString(upper)
		default:
			b.WriteString(lower)
		}
		i += size
	}
	return b.String()
}
