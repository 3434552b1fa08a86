package complete

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

func (d *Draft) fillArgument(f fault) { d.fill(f.block, f.match[0]) }

func (d *Draft) fill(b *block, name string) {
	if schema := d.schemas.block(typeOf(b.top().Block), b.path()); schema != nil && schema.NestedBlocks[name] != nil {
		d.addBlock(b, name)
	} else if b.Body.Attributes[name] == nil && b.write.GetAttribute(name) == nil {
		b.set(name, d.standInLocal(b, name))
		d.recordFill(b, name)
	}
}

func (d *Draft) fillBlock(f fault) { d.addBlock(f.block, f.match[0]) }

func (d *Draft) addBlock(b *block, name string) {
	if b.write.FirstMatchingBlock(name, nil) == nil && b.name() != name {
		added := b.write.AppendNewBlock(name, nil)
		if filler := fillerOf(d.schemas.block(typeOf(b.top().Block), append(b.path(), name))); filler != "" {
			added.Body().SetAttributeRaw(filler, raw(d.standInLocal(b, name+"_"+filler)))
		}
		d.added[name] = true
		d.recordFill(b, name)
	}
}

// fillerOf picks an argument for a block that would otherwise stay empty. Many
// resources panic on an empty block, which would be our doing and not the reporter's.
func fillerOf(schema *tfjson.SchemaBlock) string {
	if schema == nil {
		return ""
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(schema.Attributes)) {
		if a := schema.Attributes[name]; a.Required {
			return ""
		} else if a.Optional && !a.Deprecated && a.AttributeType.IsPrimitiveType() {
			names = append(names, name)
		}
	}
	for _, nested := range schema.NestedBlocks {
		if nested.MinItems > 0 {
			return ""
		}
	}
	return easiestOf(append(names, ""))
}

func (d *Draft) recordFill(b *block, name string) {
	if b.doc != d.standins {
		d.record(b.subject(name), "added, since it is required")
	}
}

// easiest are the choices that need the least beside them.
var easiest = []string{"filename", "ami", "instance_type", "schedule_expression", "cidr_blocks", "launch_template", "subnets", "name", "id", "value", "records"}

func easiestOf(choices []string) string {
	rank := func(choice string) int {
		return slices.Index(append(slices.Clone(easiest), lastName(choice)), lastName(choice))
	}
	return slices.MinFunc(choices, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// fillChoice sets one of several arguments, or all of them.
func (d *Draft) fillChoice(f fault) {
	choices := strings.Split(f.match[0], ",")
	if !strings.Contains(f.text, "all of") {
		choices = []string{easiestOf(choices)}
	}
	for _, choice := range choices {
		b := f.block.top()
		for _, name := range strings.FieldsFunc(choice, func(r rune) bool { return strings.ContainsRune(".[]<", r) }) {
			if i := slices.IndexFunc(b.children, func(child *block) bool { return child.name() == name }); i >= 0 {
				b = b.children[i]
			}
		}
		if b.name() != lastName(choice) {
			d.fill(b, lastName(choice))
		}
	}
}

func lastName(path string) string { return path[strings.LastIndex(path, ".")+1:] }
