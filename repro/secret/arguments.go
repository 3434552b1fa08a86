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
	// words, as access_token = "hours" does, and the names of other things.
	key
	// A password can be anything.
	password
)

const (
	passwordWords = `(?:passwords?|passwd|passphrase|_pass|_pwd|secret_?string|pre_?shared_?key)(?:_wo)?`
	keyWords      = `(?:secret|token|secret_?(?:key|data|value|binary)|(?:access|api|app|private|shared|account|license|auth|master|subscription)[_-]?key|credentials?)(?:_wo)?`

	// Text is masked before it is stored, and so before its odd spaces are mended.
	spaces   = `[\t\pZ\p{Cf}]*`
	inQuotes = `"((?:[^"\\]|\\.)*)"|\\"((?:[^"\\]|\\[^"])*)\\"|'([^']*)'|“([^“”]*)”|&quot;([^;"]*)&quot;`
	assigned = `(?:\\?["'”]|&quot;)?(` + spaces + `[=:]` + spaces + `)(?:(?:sensitive|base64encode)\(|\[ ?)?`
)

var (
	passwordName = pattern.New(passwordWords + `$`)
	keyName      = pattern.New(keyWords + `$`)
	// These make a request idempotent or turn a page.
	publicName = pattern.New(`(?:creation|client|request|idempotency|next|page|continuation|change|lock|update)[_-]?token$`)

	// A block or an object may name a secret in one place, and hold it as its value or default.
	argument = pattern.New(`(?:(` + passwordWords + `|` + keyWords + `)|\b(default|value))` + assigned +
		`|\bvariable\s+"?([\w-]+)|\bname"?\s*[=:]\s*"(?:[\w/.-]|\$\{[\w.]*\})*?([\w-]+)"|"(?:securestring|azurerm_key_vault_secret)"|\$\{[\w.]*\}|\}`)
	nameArgument = pattern.New(`(?:name|secret_id)\s*=\s*"([^"]+)"`)

	bareValue  = pattern.New(`^[^\s"'“&;,<>()\[\]{}\\` + "`" + `]+\(?`)
	firstValue = pattern.New(`^(?:` + inQuotes + `)`)
	// The new value in a plan, or the next of a list.
	nextValue = pattern.New(`^(?: [-=]> |, ?)(?:` + inQuotes + `)`)
	isKey     = pattern.New(`^\s*[:=]`)

	notSecret = pattern.New(`^(?:arn:|projects/|/subscriptions/|https?://|-----begin|\{\{resolve:|(?:true|false|null)$)|\.(?:json|pem|key|txt)$`)
	// A constant, or the name of an argument as in the error `"password": "password_wo" must be specified`.
	constant     = pattern.New(`^[A-Z]+(?:_[A-Z]+)+$`)
	argumentName = pattern.New(`^[a-z]+(?:_[a-z]+)+$`)
	reference    = pattern.New(`^(?:\$|[\d.]+e[+-]?\d+$|(?:var|local|each|count|path|data|module|self|ephemeral|dependency)\.|[a-z0-9]+_\w+\.)|\($`)
	// With no dot that would make it a reference.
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

// arguments finds the literal values of secret names in HCL, JSON, plans, shell
// commands and query strings, a line at a time.
type arguments struct {
	// names are the values that name something in the text.
	names map[string]bool
	// block is the kind of secret that the open block is named for.
	block kind
}

func newArguments(text string) *arguments {
	a := &arguments{names: map[string]bool{}}
	for line := range strings.Lines(text) {
		for _, m := range nameArgument.FindAll(line) {
			a.names[m[1]] = true
		}
	}
	return a
}

// maxName is how far back the start of a name is looked for.
const maxName = 20

func (a *arguments) in(line string) []span {
	lower := pattern.Lower(line)
	var found []span
	done := 0
	for _, at := range argument.Locate(lower) {
		group := func(i int) string { return lower[max(at[2*i], 0):max(at[2*i+1], 0)] }
		k := a.block
		switch {
		case at[0] < done: // It is part of a value.
			continue
		case group(1) != "":
			k = kindOf(lower[max(0, at[2]-maxName):at[3]])
		case group(2) == "":
			a.enter(group(0), group(4)+group(5))
			continue
		}
		if k != public {
			var values []span
			values, done = a.values(line, at[1], k, group(3))
			found = append(found, values...)
		}
	}
	return found
}

// enter follows the end of a block, its name, or a type that makes it secret.
func (a *arguments) enter(text, name string) {
	switch {
	case text == "}":
		a.block = public
	case name != "":
		a.block = max(a.block, kindOf(name))
	case !strings.HasPrefix(text, "${"):
		a.block = password
	}
}

// values returns the secrets among the values that start at an offset, and where they end.
func (a *arguments) values(line string, start int, k kind, separator string) (found []span, end int) {
	if m := bareValue.Find(line[start:]); m != nil {
		at := span{start, start + len(m[0])}
		if !isBareSecret(k, m[0], separator) || !a.isSecret(k, m[0]) {
			return nil, start
		}
		return []span{at}, at.end
	}
	for next := firstValue; ; next = nextValue {
		m := next.Find(line[start:])
		if m == nil || next == nextValue && isKey.In(line[start+len(m[0]):]) {
			return found, start
		}
		value := strings.Join(m[1:], "")
		if a.isSecret(k, value) && (!strings.Contains(separator, ":") || !argumentName.In(value)) {
			offset := start + strings.LastIndex(m[0], value)
			found = append(found, span{offset, offset + len(value)})
		}
		start += len(m[0])
	}
}

// isSecret judges the value of a secret name. A token is masked by its form, which keeps its prefix.
func (a *arguments) isSecret(k kind, value string) bool {
	if notSecret.In(pattern.Lower(value)) || isToken(value) {
		return false
	}
	return k == password || (len(value) >= 12 || hasDigit(value)) && !a.names[value] && !constant.In(value)
}

// isBareSecret judges a value without quotes, as shells, query strings and YAML have them.
func isBareSecret(k kind, value, separator string) bool {
	switch {
	case separator == ":": // As in an ARN.
		return false
	case separator == "=", k == password && len(value) >= 6 && hasDigit(value):
		return !reference.In(pattern.Lower(value))
	}
	return bareKey.In(value) && strings.ContainsAny(value, "0123456789/+")
}
