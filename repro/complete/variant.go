package complete

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A Variant is another way to choose the values that a report leaves open, for
// when the likeliest ones do not show the symptom. The zero value is none.
type Variant struct {
	// cue must occur in the report's sentences, if it is set.
	cue *pattern.Pattern
	// change gives the value for a suspect: a need that the report speaks of.
	change func(source string) string
	// optional limits the suspects to needs that may be null, and all makes suspects of the unmentioned too.
	optional, all bool
	// unknown hides suspects until apply.
	unknown bool
	// setsDefaults overrides the defaults that switch something off, or that a sentence contradicts.
	setsDefaults bool
	// touches makes an update of this argument, for a failure in an update that the report does not describe.
	touches string
}

var saysNull = pattern.New(`(?i)\bnull\b|unset|not set|omit|le(?:ft|aves?) out|without`)

var variants = []Variant{
	{touches: "tags"},
	{touches: "description"},
	{setsDefaults: true},
	{cue: pattern.New(`(?i)empty|blank|""`), change: replacing(`"`, `""`)},
	{cue: pattern.New(`(?i)empty|\[\]|\{\}`), change: func(source string) string { return replacing("[", "[]")(replacing("{", "{}")(source)) }},
	{cue: saysNull, change: replacing("", "null"), optional: true},
	{cue: saysNull, change: replacing("", "null"), optional: true, all: true},
	{cue: pattern.New(`(?i)unknown|known (?:after|until|at|only)|computed`), unknown: true},
	{change: func(source string) string { return cmp.Or(opposites[source], source) }},
}

var opposites = map[string]string{"true": "false", "false": "true", `"true"`: `"false"`, `"false"`: `"true"`}

func replacing(prefix, with string) func(string) string {
	return func(source string) string {
		if strings.HasPrefix(source, prefix) {
			return with
		}
		return source
	}
}

// Variants lists those that the report gives cause for. Some may change nothing.
func (d *Draft) Variants() []Variant {
	return slices.DeleteFunc(slices.Clone(variants), func(v Variant) bool {
		return v.cue != nil && !v.cue.In(d.values.prose) || v.touches != "" && (d.before != nil || !d.values.inUpdate)
	})
}

// Vary makes later renderings follow a variant.
func (d *Draft) Vary(v Variant) { d.values.variant = v }

// overrides reports whether a variable takes another value than its default.
func (v *values) overrides(variable *hclsyntax.Block, doc *document) bool {
	byDefault := strings.Join(strings.Fields(doc.source(variable.Body.Attributes["default"].Expr.Range())), "")
	return v.given[addressOf(variable)] != "" ||
		v.variant.setsDefaults && (slices.Contains(nothings, byDefault) || v.said[lastName(addressOf(variable))] != "")
}

// nothings are the values that make or set nothing.
var nothings = []string{"0", "null", "[]", "{}", `""`, "toset([])", "false"}

// isSuspect reports whether the variant applies to a need.
func (v *values) isSuspect(n *need, uses []use) bool {
	isNeeded := func(u use) bool { return u.argument == "count" || v.variant.optional && (u.piece || !u.optional) }
	if v.variant.change == nil && !v.variant.unknown || v.chosen[n.key] != "" || len(n.fields) > 0 || len(uses) == 0 || slices.ContainsFunc(uses, isNeeded) {
		return false
	}
	return v.variant.all || v.singlesOut(n.name) || slices.ContainsFunc(uses, func(u use) bool { return u.typeName != "" && v.singlesOut(u.argument) })
}
