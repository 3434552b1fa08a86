package complete

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A need is something that is referred to but has no value, or a part of one.
// It gathers what its uses say about the value that would fit.
type need struct {
	// key is the reference, as in "var.network.id", with "[]" for any element.
	key  string
	name string
	// kind is cty.DynamicPseudoType until a use says more.
	kind          cty.Type
	fields        map[string]*need
	element, keys *need
	uses          []use
	// over is the for_each whose keys index it, and size the least length that it needs.
	over string
	size int
}

// A use is a place that a value goes to, and what would suit it there.
type use struct {
	// typeName and argument say what the value ends up in.
	typeName, address, argument string
	file                        string
	line                        int
	kind                        cty.Type
	// piece is set when it is only a part of the argument's value.
	piece bool
	// block is the dynamic block that it repeats, if any.
	block string
	// optional is set when the argument may be null.
	optional bool
	// early is set when it must be known at plan time.
	early bool
	// literal is the value that a condition asks for.
	literal string
}

// as returns the use for an operand, of which the argument's own demands say nothing.
func (u use) as(kind cty.Type) use {
	u.kind, u.piece, u.literal = kind, true, ""
	return u
}

// shaped returns the use for the same value in another shape.
func (u use) shaped(kind cty.Type) use {
	u.kind = kind
	return u
}

var (
	anything = cty.DynamicPseudoType
	anyList  = cty.List(anything)
	anyMap   = cty.Map(anything)
)

func newNeed(key, name string) *need { return &need{key: key, name: name, kind: anything} }

func (n *need) field(name string) *need {
	if n.fields == nil {
		n.fields = map[string]*need{}
	}
	if n.fields[name] == nil {
		n.fields[name] = newNeed(n.key+"."+name, name)
	}
	return n.fields[name]
}

// each makes n a collection, of the given kind unless it has one, and returns its element.
func (n *need) each(kind cty.Type) *need {
	if n.element == nil {
		n.element, n.keys = newNeed(n.key+"[]", n.name), newNeed(n.key+"[key]", "key")
	}
	n.narrow(kind)
	return n.element
}

func (n *need) narrow(kind cty.Type) {
	if kind != cty.NilType && (n.kind == anything || n.kind.HasDynamicTypes() && !kind.HasDynamicTypes() && kind.IsCollectionType()) {
		n.kind = kind
	}
}

// all lists the need and its parts.
func (n *need) all() []*need {
	parts := []*need{n}
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		parts = append(parts, n.fields[name].all()...)
	}
	if n.element != nil {
		parts = append(append(parts, n.keys), n.element.all()...)
	}
	return parts
}

// A usage finds needs by the lines that use them.
type usage struct {
	roots  map[string]*need
	byLine map[position][]*need
}

type position struct {
	file string
	line int
}

func usageOf(needs map[string]*need) usage {
	byLine := map[position][]*need{}
	for _, root := range needs {
		for _, n := range root.all() {
			for _, u := range n.uses {
				byLine[position{u.file, u.line}] = append(byLine[position{u.file, u.line}], n)
			}
		}
	}
	return usage{needs, byLine}
}

func (u usage) within(lines hcl.Range) (needs []*need) {
	for line := lines.Start.Line; line <= lines.End.Line; line++ {
		needs = append(needs, u.byLine[position{lines.Filename, line}]...)
	}
	return needs
}
