// Package secret masks the credentials that people paste by accident.
//
// A masked value keeps its length, its punctuation and the class of each
// character, because the shape of a password may be what triggers a bug, and
// because the configuration around it must still parse.
package secret

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// shapes are secrets that can be told by their form. The group is what is
// masked, so the prefix that says what kind of secret it was stays.
var shapes = []*pattern.Pattern{
	pattern.New(`\b(?:AKIA|ASIA)([A-Z0-9]{16})\b`),
	pattern.New(`\b(?:IQoJb3JpZ2lu|FwoGZXIvYXdz|FQoGZXIvYXdz|FQoDYXdz)([\w/+=%]{40,})`), // AWS session tokens
	pattern.New(`\b(?:ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-)([\w-]{20,})`),
	pattern.New(`\b(?:xox[abeprs]-|xapp-)([\w-]{10,})`),
	pattern.New(`hooks\.slack\.com/services/([\w/]{20,})`),
	pattern.New(`\b(?:AIza|GOCSPX-|ya29\.)([\w.-]{25,})`), // Google
	pattern.New(`\b(?:sk_live_|rk_live_|sk-ant-|sk-proj-|npm_|pypi-|dop_v1_|hvs\.)([\w-]{30,})`),
	pattern.New(`\bsk-([A-Za-z0-9]{40,})`),
	pattern.New(`\.atlasv1\.([\w-]{40,})`),                // HCP Terraform
	pattern.New(`\beyJ([\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`), // JWT
	pattern.New(`\w://[^\s:/@"]*:([^\s/"]+)@[\w$\[]`),     // A password in a URL
}

// labelled are secrets that can be told by what stands before them, in lower case.
var labelled = []*pattern.Pattern{
	pattern.New(`authorization"?(?:: +|=)["\[]*(?:bearer|basic|token|digest|sharedkey|negotiate|aws) +([^\s"']{8,})`),
	pattern.New(`^\s*authorization: +([^\s"']{16,})$`),
	pattern.New(`(?:^\s*|\] +|: )(?:set-)?cookie: +\w+=([^\s";]+)`),
	pattern.New(`[?&, -](?:signature|sig)=([\w%+/=-]{16,})`),
	pattern.New(`<(?:secretaccesskey|sessiontoken|password|presharedkey|pre_shared_key)>([^<]+)<`),
}

// Mask returns text with its secrets masked. Masking twice changes nothing more.
func Mask(text string) string {
	m := masker{text: text, masked: []byte(text)}
	m.maskPrivateKeys()
	offset := 0
	for line := range strings.Lines(text) {
		m.maskLine(offset, strings.TrimRight(line, "\r\n"))
		offset += len(line)
	}
	// Errors and plans repeat a value without the name that gave it away.
	return strings.NewReplacer(m.echoes...).Replace(string(m.masked))
}

type masker struct {
	text   string
	masked []byte
	// echoes are pairs of a secret and its mask.
	echoes []string
	// variable is the kind of secret that the open variable block is named for.
	variable kind
}

func (m *masker) maskLine(offset int, line string) {
	lower := pattern.Lower(line)
	maskGroups := func(patterns []*pattern.Pattern, in string) {
		for _, p := range patterns {
			for _, at := range p.Locate(in) {
				m.mask(offset+at[2], offset+at[3])
			}
		}
	}
	maskGroups(shapes, line)
	maskGroups(labelled, lower)
	m.maskArguments(offset, lower)
}

var (
	keyStart = pattern.New(`^-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`)
	// The lines of a key: base64 and the headers of an encrypted one, broken by
	// real or escaped newlines, perhaps in a box or a diff.
	keyBody = pattern.New(`^(?:(?:\s|\\+[rn]|[│>+-] )*(?:[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]*=+|(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]*))*(?:(?:\s|\\+[rn])*[A-Za-z0-9+/]*(?:\s|\\+[rn])*-----END)?`)
)

// maskPrivateKeys also masks a key whose end was not pasted.
func (m *masker) maskPrivateKeys() {
	const begin = "-----BEGIN "
	offset := 0
	for part := range strings.SplitSeq(m.text, begin) {
		if head := keyStart.Find(begin + part); head != nil && offset > 0 {
			start := len(head[0]) - len(begin)
			body := strings.TrimSuffix(keyBody.Find(part[start:])[0], "-----END")
			m.mask(offset+start, offset+start+len(body))
		}
		offset += len(part) + len(begin)
	}
}

// These bound the search for a secret's other occurrences.
const (
	maxEchoes     = 200
	maxEchoLength = 200
)

func (m *masker) mask(start, end int) {
	value := m.text[start:end]
	masked := blot(value)
	copy(m.masked[start:end], masked)
	if masked != value && isDistinctive(value) && len(value) <= maxEchoLength && len(m.echoes) < 2*maxEchoes {
		m.echoes = append(m.echoes, value, masked)
	}
}

// isDistinctive reports whether value can hardly mean anything else, as the
// password "postgres14" can.
func isDistinctive(value string) bool {
	mixedCase := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return strings.ContainsAny(value, "0123456789") && (len(value) >= 16 || len(value) >= 8 && mixedCase)
}
