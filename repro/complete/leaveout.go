package complete

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// What cannot be repaired is left out, as a last resort. If the symptom shows
// all the same, it was not the trigger.

// A guess is an optional argument or nested block that holds a made-up value.
// For all that is known, the reporter's own value was null or empty.
type guess struct {
	subject, name string
	lines         hcl.Range
}

// guessesIn lists the guesses of the resource around a block, innermost first.
func (d *Draft) guessesIn(around *block) []guess {
	var guesses []guess
	consider := func(parent *block, name string, lines hcl.Range) {
		if d.schemas.isOptional(typeOf(parent.top().Block), parent.path(), name) && !d.added[name] && len(d.usage.within(lines)) > 0 {
			guesses = append(guesses, guess{parent.subject(name), name, lines})
		}
	}
	for _, b := range slices.Backward(around.top().all()) {
		for _, attribute := range attributesOf(b.Body) {
			if !d.added[b.doc.source(attribute.Expr.Range())] {
				consider(b, attribute.Name, attribute.SrcRange)
			}
		}
		if b != b.top() {
			consider(b.parent, b.name(), b.Range())
		}
	}
	return guesses
}

func holds(lines hcl.Range, line int) bool { return lines.Start.Line <= line && line <= lines.End.Line }

// resolveConflict keeps one of some arguments that exclude each other, the one
// that the report mentions if it can.
func (d *Draft) resolveConflict(f fault) bool {
	names := namesIn(f.text)
	rivals := slices.DeleteFunc(d.guessesIn(f.block), func(g guess) bool { return !slices.Contains(names, g.name) })
	if slices.ContainsFunc(rivals, func(g guess) bool { return d.leftOut[g.subject] }) {
		return true // by another error of this round
	}
	if len(rivals) == 0 {
		return false
	}
	loser := slices.MaxFunc(rivals, func(a, b guess) int {
		if kept := d.values.singlesOut(a.name); kept != d.values.singlesOut(b.name) {
			return map[bool]int{true: -1, false: +1}[kept]
		}
		return a.lines.Start.Line - b.lines.Start.Line
	})
	d.leaveOut(loser.subject, "its made-up value conflicts with another argument")
	return true
}

// keepOneItem shortens the made-up collection that gave too many blocks.
func (d *Draft) keepOneItem(f fault) (shortened bool) {
	for _, b := range f.block.top().all() {
		if forEach := b.Body.Attributes["for_each"]; forEach != nil && b.Type == "dynamic" && b.name() == f.match[0] {
			for _, n := range d.usage.within(forEach.SrcRange) {
				shortened, d.values.single[n.key] = true, true
			}
		}
	}
	return shortened
}

// dropGuesses leaves out the guess that an error points at or names, or else all of its resource.
func (d *Draft) dropGuesses(f fault) {
	guesses := slices.DeleteFunc(d.guessesIn(f.block), func(g guess) bool { return d.values.mentions(g.name) }) // it may be the trigger
	names := namesIn(f.text)
	i := slices.IndexFunc(guesses, func(g guess) bool { return holds(g.lines, f.Line) })
	if i < 0 {
		i = slices.IndexFunc(guesses, func(g guess) bool { return slices.Contains(names, g.name) && strings.Contains(g.name, "_") })
	}
	if i >= 0 {
		guesses = guesses[i : i+1]
	}
	for _, g := range guesses {
		d.leaveOut(g.subject, "no value could be found for it")
	}
}

func (d *Draft) leaveOut(subject, reason string) {
	if !d.leftOut[subject] {
		d.leftOut[subject] = true
		d.record(subject, "removed: %s", reason)
	}
}

// removeLeftOut takes out of both halves of an update what a round of repairs gave up, if anything.
func (d *Draft) removeLeftOut() bool {
	if len(d.leftOut) == 0 {
		return false
	}
	for _, doc := range slices.Concat(d.after, d.before) {
		doc.edit(func(root *block) {
			for _, b := range root.all()[1:] {
				if d.leftOut[b.subject()] {
					b.remove()
				}
				for name := range b.Body.Attributes {
					if d.leftOut[b.subject(name)] {
						b.write.RemoveAttribute(name)
					}
				}
			}
		})
	}
	clear(d.leftOut)
	return true
}
