package complete

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// modernise rewrites what only Terraform 0.11 or 0.12 accepts. Blocks that
// became maps, and the reverse, need the schema and are left to Repair.
func (d *Draft) modernise(doc *document) {
	if aboutOldSyntax.In(d.values.complaint) {
		return
	}
	// Each pass rewrites the outermost of nested calls.
	for range 3 {
		changed := doc.edit(func(root *block) {
			for _, b := range root.all() {
				b.rewrite(func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
					text := modern(b, attribute, node)
					if text != "" {
						d.record(b.subject(attribute.Name), "updated from the syntax of Terraform 0.11")
					}
					return text
				})
			}
		})
		if !changed {
			return
		}
	}
}

var aboutOldSyntax = pattern.New(`Invalid quoted type|function was deprecated`)

var modernTypes = map[string]string{"string": "string", "list": "list(any)", "map": "map(any)"}

func modern(b *block, attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
	text, quoted := hclsafe.String(node)
	isMeta := b == b.top() && (attribute.Name == "depends_on" || attribute.Name == "provider")
	switch {
	case quoted && b.Type == "variable" && attribute.Name == "type" && node == hclsyntax.Node(attribute.Expr):
		return modernTypes[text]
	case quoted && text != "*" && (isMeta || b.Type == "lifecycle" && attribute.Name == "ignore_changes"):
		return text
	}
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	if !ok || b.Type == "variable" {
		return ""
	}
	var items []string
	for i, argument := range call.Args {
		if source := b.doc.source(argument.Range()); call.Name == "map" && i%2 == 1 {
			items[len(items)-1] = "(" + items[len(items)-1] + ") = " + source
		} else {
			items = append(items, source)
		}
	}
	switch call.Name {
	case "list":
		return "tolist([" + strings.Join(items, ", ") + "])"
	case "map":
		return "tomap({ " + strings.Join(items, ", ") + " })"
	}
	return ""
}
