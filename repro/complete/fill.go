package complete

import (
	"cmp"
	"slices"
	"strings"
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
		b.write.AppendNewBlock(name, nil)
		d.added[name] = true
		d.recordFill(b, name)
	}
}

func (d *Draft) recordFill(b *block, name string) {
	if b.doc != d.standins {
		d.record(b.subject(name), "added, since it is required")
	}
}

// easiest are the choices that need the least beside them.
var easiest = []string{"filename", "ami", "instance_type", "schedule_expression", "cidr_blocks", "launch_template", "subnets", "name", "id", "value", "records"}

// fillChoice sets one of several arguments, or all of them.
func (d *Draft) fillChoice(f fault) {
	choices := strings.Split(f.match[0], ",")
	if !strings.Contains(f.text, "all of") {
		rank := func(choice string) int {
			return slices.Index(append(slices.Clone(easiest), lastName(choice)), lastName(choice))
		}
		choices = []string{slices.MinFunc(choices, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })}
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
