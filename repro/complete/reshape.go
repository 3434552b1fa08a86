package complete

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (d *Draft) blockToArgument(f fault) {
	b, name := f.block, f.match[0]
	if b.Type != name {
		return
	}
	var objects []string
	for _, sibling := range b.parent.children {
		if sibling.Type == name {
			objects = append(objects, b.doc.text[sibling.OpenBraceRange.Start.Byte:sibling.CloseBraceRange.End.Byte])
			sibling.remove()
		}
	}
	value := objects[0]
	if kind := d.schemas.typeOf(typeOf(b.top().Block), b.parent.path(), name); kind.IsListType() || kind.IsSetType() {
		value = "[" + strings.Join(objects, ", ") + "]"
	}
	b.parent.set(name, value)
	d.record(b.subject(), "written as an argument, not a block")
}

func (d *Draft) argumentToBlock(f fault) {
	b, name := f.block, f.match[0]
	attribute := b.Body.Attributes[name]
	if attribute == nil {
		return
	}
	items := []hclsyntax.Expression{attribute.Expr}
	if list, ok := attribute.Expr.(*hclsyntax.TupleConsExpr); ok {
		items = list.Exprs
	}
	b.write.RemoveAttribute(name)
	for _, item := range items {
		b.add(d.asBlock(b, name, item))
	}
	d.record(b.subject(name), "written as a block, not an argument")
}

func (d *Draft) asBlock(parent *block, name string, value hclsyntax.Expression) string {
	var body strings.Builder
	if object, ok := value.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			fmt.Fprintf(&body, "%s = %s\n", keyName(item.KeyExpr), parent.doc.source(item.ValueExpr.Range()))
		}
		return fmt.Sprintf("%s {\n%s}", name, &body)
	}
	if schema := d.schemas.block(typeOf(parent.top().Block), append(parent.path(), name)); schema != nil {
		for _, field := range slices.Sorted(maps.Keys(schema.Attributes)) {
			if a := schema.Attributes[field]; a.Required || a.Optional {
				fmt.Fprintf(&body, "%[1]s = lookup(%[2]s.value, %[1]q, null)\n", field, name)
			}
		}
	}
	return fmt.Sprintf("dynamic %q {\nfor_each = flatten([%s])\ncontent {\n%s}\n}", name, parent.doc.source(value.Range()), &body)
}

// flatten undoes the brackets that Terraform 0.11 wanted around a list.
func (d *Draft) flatten(f fault) {
	if attribute := f.block.Body.Attributes[f.match[0]]; attribute != nil {
		if _, ok := attribute.Expr.(*hclsyntax.TupleConsExpr); ok {
			f.block.set(attribute.Name, "flatten("+f.block.doc.source(attribute.Expr.Range())+")")
			d.record(f.block.subject(attribute.Name), "flattened")
		}
	}
}

// takeFirstItem replaces the computed keys of made-up collections, which cannot hold the reporter's keys.
func (d *Draft) takeFirstItem(f fault) (replaced bool) {
	isMadeUp := func(root string) bool {
		return d.usage.roots[root] != nil || slices.ContainsFunc(d.standins.body.Blocks, func(b *hclsyntax.Block) bool { return addressOf(b) == root })
	}
	f.block.rewrite(func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
		index, ok := node.(*hclsyntax.IndexExpr)
		if !ok || !holds(index.Range(), f.Line) {
			return ""
		}
		for _, reference := range index.Collection.Variables() {
			if root, _ := rootOf(reference); isMadeUp(root) {
				replaced = true
				d.record(f.block.subject(attribute.Name), "the key `%s` replaced by `0`", f.block.doc.source(index.Key.Range()))
				return f.block.doc.source(index.Collection.Range()) + "[0]"
			}
		}
		return ""
	})
	return replaced
}
