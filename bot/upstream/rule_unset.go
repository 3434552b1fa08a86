package upstream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/bot/upstream/cfn"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// telling is the length from which a word or a value is unlikely to be in a message by chance.
const telling = 8

// refusedDefault finds a default that the service refuses, when the user never set the property.
func refusedDefault(e *evidence) (found []finding) {
	for _, failure := range e.failures {
		if failure.message == "" || notUpdatable.In(failure.message) || isDemand(failure.message) && !forbidding.In(failure.message) {
			continue
		}
		properties := e.reachable()
		named, message := namedIn(failure.message, properties), words(failure.message)
		for _, p := range properties {
			if p.Default == nil || p.Name() == cfn.Any || !e.leftOut(p) {
				continue
			}
			value, name := cfn.Text(p.Default), words(p.Name())
			isNamed := slices.ContainsFunc(named, func(q cfn.Property) bool { return q.Pointer() == p.Pointer() })
			quoted := len(value) >= telling && strings.ContainsAny(value, ".-_0123456789") && strings.Contains(failure.message, value)
			// Services often name the feature, as in "Backtrack" for BacktrackWindow.
			hinted := len(name) > 1 && len(name[0]) >= telling && spells(message, name[0]) && !spells(words(e.schema.TypeName), name[0])
			f := finding{
				keyword: "default", property: p, excerpt: p.Excerpt(""),
				persists: func(_ *cfn.Schema, later cfn.Property) bool {
					return later.Default != nil && cfn.Text(later.Default) == value
				},
				cause:      fmt.Sprintf("The schema gives `%s` the default `%s`, which the provider sends although it was never set, and the service refuses it.", p, value),
				workaround: fmt.Sprintf("Set `%s` to a value that the service accepts, if there is one: `null` brings the default back.", p.Attribute()),
				request:    fmt.Sprintf("Remove the `default` of `%s`.", p.Pointer()),
			}
			switch discussed := len(e.says.about(p)) > 0; {
			case quoted, isNamed && (len(name) > 1 || discussed), hinted && discussed && len(named) == 0:
				f.proof = shown
			case isNamed, hinted && !slices.ContainsFunc(named, func(q cfn.Property) bool { return spells(words(q.Name()), name[0]) }):
				f.proof = suggested
			default:
				continue
			}
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return int(b.proof) - int(a.proof) })
	return found
}

var (
	// A demand follows the name of what it asks for, or leads to it.
	demandAfter  = pattern.New(`(?i)(?:must not|can ?not) be (?:null|empty|blank)|\b(?:is|are) (?:a )?(?:required|missing|mandatory)|must be (?:provided|specified|set|present|supplied|given)|(?:was|is) not (?:provided|specified)`)
	demandBefore = pattern.New(`(?i)\b(?:missing|requires|required (?:key|field|parameter|property)|must (?:provide|specify|supply|include|contain))\b`)
	forbidding   = pattern.New(`(?i)\b(?:when|if|other than|to (?:use|set|specify|enable))\b`)
	// A schema's list of required properties cannot say "only when" or "one of these".
	conditional = pattern.New(`(?i)\b(?:when|if|unless|either|or|one of|together|along with|in order to|to use|subschemas?|(?:required|mandatory|provided|specified)(?: \w+)? (?:for|with))\b`)
	nullOrEmpty = pattern.New(`(?i)(?:null|empty|blank),? or (?:null|empty|blank)`)
)

// undeclaredRequirement finds a property that the service demands and the schema leaves optional.
func undeclaredRequirement(e *evidence) (found []finding) {
	for _, failure := range e.failures {
		if !isDemand(failure.message) {
			continue
		}
		for _, p := range mostDiscussed(e.says, namedIn(failure.message, e.reachable()), func(p cfn.Property) cfn.Property { return p }) {
			switch {
			case p.IsRequired():
				if e.config.sets(p) != yes {
					found = append(found, notTheCause("it already requires `%s`", p))
				}
			case !e.leftOut(p), p.Default != nil, p.IsSometimesRequired(), e.schema.ReadOnly.Cover(p), !demands(failure.message, p):
			default:
				f := finding{
					proof: shown, keyword: "required", property: p, excerpt: p.ExcerptOfHolder("required"),
					persists:   func(_ *cfn.Schema, later cfn.Property) bool { return !later.IsRequired() },
					cause:      fmt.Sprintf("The service demands `%s`, which the schema does not list as required, so the mistake shows only on apply.", p),
					workaround: fmt.Sprintf("Set `%s`.", p.Attribute()),
					request:    fmt.Sprintf("Add `%s` to `required`.", p.Name()),
					doubt:      unproven("`%s` is optional, and the service seems to demand it only in some cases", p),
				}
				if conditional.In(nullOrEmpty.Replace(failure.message, "null")) {
					f.proof = suggested
				}
				found = append(found, f)
			}
		}
	}
	return found
}

// fillers may stand between a demand and the name of what is demanded.
var fillers = strings.Fields(`a an the request is are was value values for of at parameter parameters field property attribute key argument
	required failed to satisfy constraint member`)

// demands reports whether the name of p stands right beside the words of a demand.
func demands(message string, p cfn.Property) bool {
	const reach = 200
	gist := func(text string) string {
		return strings.Join(slices.DeleteFunc(words(text), func(word string) bool { return slices.Contains(fillers, word) }), "")
	}
	name := cmp.Or(gist(p.Name()), "\x00") // A name of nothing but fillers cannot be told from them.
	return slices.ContainsFunc(demandAfter.Locate(message), func(m []int) bool {
		return strings.HasSuffix(gist(message[max(0, m[0]-reach):m[0]]), name)
	}) || slices.ContainsFunc(demandBefore.Locate(message), func(m []int) bool {
		return strings.HasPrefix(gist(message[m[1]:min(len(message), m[1]+reach)]), name)
	})
}

func isDemand(message string) bool { return demandAfter.In(message) || demandBefore.In(message) }
