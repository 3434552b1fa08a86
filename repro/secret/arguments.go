package secret

import (
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A kind says how sure a name is to hold a secret.
type kind int

const (
	public kind = iota
	// A key or a token is long and random. Arguments with such names also take
	// words, as access_token = "hours" does.
	key
	// A password can be anything.
	password
)

const (
	passwordWords = `password|passwd|passphrase|_pass|_pwd|secret_?string|pre_?shared_?key`
	keyWords      = `secret|token|secret_?(?:key|data|value|binary)|access_?key|api[_-]?key|private_?key|shared_?key|account_?key|license_?key|credentials?`
	secretName    = `(?:` + passwordWords + `|` + keyWords + `)(?:_wo)?`

	inQuotes = `"((?:[^"\\]|\\.)*)"|\\"((?:[^"\\]|\\[^"])*)\\"|'([^']*)'|“([^“”]*)”`
)

var (
	passwordName = pattern.New(`(?:` + passwordWords + `)(?:_wo)?$`)
	keyName      = pattern.New(`(?:` + keyWords + `)(?:_wo)?$`)
	// These make a request idempotent or turn a page.
	publicName = pattern.New(`(?:creation|client|request|idempotency|next|page|continuation|change|lock|update)[_-]?token$`)

	assignment = pattern.New(`(` + secretName + `)\\?["']?( *[=:] *)(?:` + inQuotes + `|([^\s"'&;,<>()\[\]{}\\` + "`" + `]+)(\(?))(?: [-=]> "((?:[^"\\]|\\.)*)")?`)

	variableStart   = pattern.New(`^\s*variable +"?([\w-]+)`)
	variableDefault = pattern.New(`\bdefault *= *(?:` + inQuotes + `)`)

	notSecret    = pattern.New(`^(?:arn:|projects/|https?://|-----begin|(?:true|false|null)$)|\.(?:json|pem|key|txt)$`)
	argumentName = pattern.New(`^[a-z]+(?:_[a-z]+)+$`)
	// Unquoted, with no dot that would make it a reference.
	bareKey = pattern.New(`^[\w/+=%~-]{16,}$`)
)

func kindOf(name string) kind {
	switch {
	case passwordName.In(name):
		return password
	case keyName.In(name) && !publicName.In(name):
		return key
	}
	return public
}

// maskArguments masks the literal values of secret names in HCL, JSON, plans,
// shell commands and query strings. line is in lower case.
func (m *masker) maskArguments(offset int, line string) {
	for _, at := range assignment.Locate(line) {
		group := func(i int) string { return line[max(at[2*i], 0):max(at[2*i+1], 0)] }
		k, separator, bare := kindOf(line[max(0, at[2]-20):at[3]]), group(2), group(7)
		// As in the error `"password": "password_wo" must be specified`.
		if strings.Contains(separator, ":") && argumentName.In(group(3)) {
			continue
		}
		m.maskValues(offset, line, k, append(at[6:14:14], at[18:]...))
		isCall := group(8) != ""
		if bare != "" && !isCall && isBareSecret(k, bare, separator) {
			m.maskValues(offset, line, k, at[14:16])
		}
	}
	if v := variableStart.Find(line); v != nil {
		m.variable = kindOf(v[1])
	}
	if m.variable == public {
		return
	}
	for _, at := range variableDefault.Locate(line) {
		m.maskValues(offset, line, m.variable, at[2:])
	}
	if strings.HasSuffix(strings.TrimSpace(line), "}") {
		m.variable = public
	}
}

var reference = pattern.New(`^(?:\$|[\d.]+e[+-]?\d+$|(?:var|local|each|count|path|data|module|self|ephemeral|dependency)\.|[a-z0-9]+_\w+\.)`)

// isBareSecret judges a value without quotes, as shells, query strings and YAML have them.
func isBareSecret(k kind, value, separator string) bool {
	if separator == "=" || k == password && len(value) >= 6 && strings.ContainsAny(value, "0123456789") {
		return !reference.In(value)
	}
	return bareKey.In(value) && strings.ContainsAny(value, "0123456789/+")
}

// maskValues masks the values that spans locate, as pairs of start and end.
func (m *masker) maskValues(offset int, line string, k kind, spans []int) {
	for ; len(spans) > 0 && k != public; spans = spans[2:] {
		if spans[0] < 0 {
			continue
		}
		value := line[spans[0]:spans[1]]
		if !notSecret.In(value) && (k == password || len(value) >= 12 || strings.ContainsAny(value, "0123456789")) {
			m.mask(offset+spans[0], offset+spans[1])
		}
	}
}
