package report

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/secret"
)

// MaxSize is the size in bytes of the largest report that is read.
const MaxSize = 1 << 20

// The reasons for which a report is refused.
var (
	ErrEmpty    = errors.New("the report is empty")
	ErrBinary   = errors.New("the report is a binary file, not text")
	ErrTooLarge = errors.New("the report is larger than 1 MB")
)

// Parse reads a report file, whose first line is its title.
func Parse(text []byte) (Report, error) {
	if len(text) > MaxSize {
		return Report{}, ErrTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil {
		return Report{}, ErrBinary
	}
	whole := strings.TrimSpace(normalize(string(decoded)))
	title, body, _ := strings.Cut(whole, "\n")
	// A file that lacks a title still loses nothing.
	if _, isHeading := sectionOf(title); isHeading || blockStart.In(title) || strings.HasPrefix(title, "```") {
		title, body = "", whole
	}
	return read(strings.TrimLeft(title, "# "), body)
}

// FromIssue reads an issue.
func FromIssue(title, body string) (Report, error) {
	if len(title)+len(body) > MaxSize {
		return Report{}, ErrTooLarge
	}
	return read(normalize(title), normalize(body))
}

// Config returns the configuration in a comment, and the one before it if the
// comment shows a pair or a diff. A comment over MaxSize has none.
func Config(markdown string) (config, before string) {
	if len(markdown) > MaxSize {
		return "", ""
	}
	s := readDocument("", secret.Mask(normalize(markdown))).sequence(Bug)
	return s.config.String(), s.before.String()
}

func read(title, body string) (Report, error) {
	title = strings.Join(strings.Fields(title), " ")
	whole := title + "\n" + body
	switch {
	case strings.Contains(whole, "\x00"):
		return Report{}, ErrBinary
	case strings.TrimSpace(whole) == "":
		return Report{}, ErrEmpty
	}
	title, body, _ = strings.Cut(secret.Mask(whole), "\n")
	d := readDocument(title, body)

	r := Report{Title: title, Links: d.links(), Prose: d.prose()}
	d.readOutput(&r)
	mentions := d.mentions()
	r.Kind = d.kind(&r, mentions)
	s := d.sequence(r.Kind)
	if r.Kind == Bug {
		r.Changes = d.changes(&s)
	}
	r.Config, r.Before, r.Resources = s.config.String(), s.before.String(), s.resources()

	r.Affected = d.affected(&r, s.config)
	r.Provider = d.provider(&r, s.config, mentions)
	d.readVersions(&r, mentions)
	if r.Kind == Bug {
		d.readCircumstances(&r, mentions)
		r.Symptom = d.symptom(&r)
	}
	return r, nil
}

var (
	invisible = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u00a0", " ", "\u202f", " ", "\u2007", " ", "\u2009", " ",
		"\u3000", " ", "\ufeff", "", "\u200b", "", "\u200e", "", "\u00ad", "")
	terminalCode = pattern.New(`\x1b\[[0-9;?]*[A-Za-z]`)
	// Inside straight quotes, typographic ones are the author's text.
	typographic = pattern.New(`\\"|"(?:[^"\\]|\\.)*"|[“”„‘’]`)
	straight    = map[string]string{"“": `"`, "”": `"`, "„": `"`, "‘": "'", "’": "'"}
)

// normalize undoes what editors, terminals and operating systems do to text.
func normalize(text string) string {
	var b strings.Builder
	for line := range strings.Lines(invisible.Replace(strings.ToValidUTF8(text, "\ufffd"))) {
		line = terminalCode.Replace(line, "")
		done := 0
		if strings.ContainsAny(line, "“”„‘’") {
			for _, at := range typographic.Locate(line) {
				if quote, ok := straight[line[at[0]:at[1]]]; ok {
					b.WriteString(line[done:at[0]] + quote)
					done = at[1]
				}
			}
		}
		b.WriteString(line[done:])
	}
	return b.String()
}
