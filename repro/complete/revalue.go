package complete

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// revaluations derive a value from what an error says would be accepted.
var revaluations = []struct {
	match *pattern.Pattern
	value func(v *values, groups []string) string
}{
	{pattern.New(`(?:one of|Valid Values|value set):? \[([^\]]+)\]`), (*values).choose},
	{pattern.New(`length.*(?:range \(|between )(\d+)`), func(_ *values, m []string) string {
		n, _ := strconv.Atoi(m[1])
		return quote(strings.Repeat("a", min(max(n, 1), 256)))
	}},
	{pattern.New(`(?:in the range \(|at least \(?|at most \(?|between )(-?\d+)`), func(_ *values, m []string) string { return m[1] }},
	{pattern.New(`invalid ARN|valid ARN`), always(`"arn:aws:iam::` + account + `:role/example"`)},
	{pattern.New(`(?i)cidr`), always(`"10.0.0.0/24"`)},
	{pattern.New(`JSON`), always(`"{}"`)},
	{pattern.New(`RFC ?3339`), always(`"2100-01-01T00:00:00Z"`)},
	{pattern.New(`(?i)valid uuid`), always(`"00000000-0000-4000-8000-000000000001"`)},
}

// reshapings give the kind of value that an error asks for.
var reshapings = []struct {
	match *pattern.Pattern
	kind  cty.Type
}{
	{pattern.New(`(?:list|set) of [\w ]+ required`), anyList},
	{pattern.New(`map of [\w ]+ required`), anyMap},
	{pattern.New(`number (?:is )?required|must be a whole number`), cty.Number},
	{pattern.New(`bool (?:is )?required`), cty.Bool},
	{pattern.New(`string required`), cty.String},
}

func always(source string) func(*values, []string) string {
	return func(*values, []string) string { return source }
}

// choose prefers the choice that the report mentions.
func (v *values) choose(m []string) string {
	choices := strings.Fields(strings.NewReplacer(`"`, "", ",", " ", `\`, "").Replace(m[1]))
	words := strings.FieldsFunc(v.prose+" "+v.complaint, func(r rune) bool { return strings.ContainsRune(" \n`\"',()", r) })
	i := slices.IndexFunc(choices, func(choice string) bool { return slices.Contains(words, choice) })
	return quote(append(choices, "")[max(i, 0)])
}

// lastResorts are tried in turn when an error does not say what it would accept.
var lastResorts = []string{`"Example"`, `"example-name"`, `"1"`, `"arn:aws:iam::` + account + `:role/example"`}

// replaceValue gives another value to a need whose made-up value caused an error.
func (d *Draft) replaceValue(f fault) bool {
	culprit, certain := d.values.culprit(f)
	if culprit == nil || f.isSymptom && !certain {
		return false
	}
	v, key := &d.values, culprit.key
	if v.tries[key]++; v.tries[key] > 2*len(lastResorts) {
		return false
	}
	if v.chosen[key] != "" && v.chosen[key] != culprit.source {
		return true // by another error of this round
	}
	for _, r := range reshapings {
		if r.match.In(f.text) {
			v.kinds[strings.TrimSuffix(key, "[]")] = r.kind
			return true
		}
	}
	for _, r := range revaluations {
		if m := r.match.Find(f.text); m != nil && r.value(v, m) != culprit.source {
			v.chosen[key] = r.value(v, m)
			return true
		}
	}
	next := slices.Index(lastResorts, culprit.source) + 1
	if !certain || next == len(lastResorts) {
		return false
	}
	v.chosen[key] = lastResorts[next]
	return true
}

// culprit finds the made-up value that an error is about. It is certain when
// the error refuses that very value; an error that only repeats a name, as most
// errors of an API do, is not about the name.
func (v *values) culprit(f fault) (value *made, certain bool) {
	address := addressOf(f.block.top().Block)
	refuses := refusal.In(f.text)
	for i, m := range v.last {
		if m.fromReport || !refuses || strings.Contains(m.source, ".standin") {
			continue
		}
		for _, u := range m.uses {
			if u.address != address {
				continue
			}
			atLine := u.file == f.File && u.line == f.Line
			named := slices.ContainsFunc(namesIn(f.text), func(word string) bool { return squash(word) == squash(u.argument) })
			quoted := len(m.source) > 3 && strings.Contains(f.text, strings.Trim(m.source, `"`)) || strings.HasSuffix(f.text, "got "+m.source)
			if (atLine || named || strings.HasPrefix(m.source, `"`) && strings.Contains(f.text, m.source)) && (quoted || value == nil) {
				value, certain = &v.last[i], quoted && named || atLine && !u.piece
			}
		}
	}
	return value, certain
}

var refusal = pattern.New(`(?i)expected |invalid|must |cannot |only |required|not a valid|doesn't (?:look|match|comply)|failed to satisfy`)

// namesIn splits an error into the words that could name an argument.
func namesIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return identifier(string(r)) == "_" && r != '_' })
}
