package complete

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/report"
)

// deriveBefore makes the first half of an update from the edits that a report
// describes in words or shows in the plan that then failed.
func (d *Draft) deriveBefore(r report.Report) {
	changes := r.Changes
	if len(changes) == 0 && r.Symptom != report.Drift {
		changes = plannedChanges(r.Plan)
	}
	var before []*document
	for _, doc := range d.after {
		before = append(before, doc.clone())
	}
	needs := d.survey(d.after)
	for _, change := range changes {
		change.From, change.To = asLiteral(change.From), asLiteral(change.To)
		name := lastName(change.Name)
		for _, key := range []string{"var." + name, "local." + name} {
			if needs[key] != nil {
				d.values.changes[key], d.before, name = change, before, ""
				d.record(key, "changed between the two applies")
			}
		}
		for i, doc := range d.after {
			if name != "" && d.applyChange(before[i], doc, name, change) {
				d.before = before
				break
			}
		}
	}
}

func plannedChanges(plan []output.ResourceChange) []report.Change {
	var changes []report.Change
	var walk func(nodes []output.Node)
	walk = func(nodes []output.Node) {
		for _, node := range nodes {
			switch {
			case node.Name == "" || node.New == output.Unknown:
			case node.Action == output.Create:
				changes = append(changes, report.Change{Name: node.Name, Added: true})
			case node.Action == output.Update && len(node.Children) == 0:
				changes = append(changes, report.Change{Name: node.Name, From: node.Old, To: node.New})
			case node.Action == output.Update:
				walk(node.Children)
			}
		}
	}
	for _, change := range plan {
		if change.Action == output.Update || change.Action == output.Replace {
			walk(change.Nodes)
		}
	}
	return changes
}

// applyChange edits each half of an update where it has the named argument or block.
func (d *Draft) applyChange(before, after *document, name string, change report.Change) (differ bool) {
	for _, doc := range []*document{before, after} {
		isBefore := doc == before
		lacks := isBefore && change.Added || !isBefore && change.Removed
		edited := doc.edit(func(root *block) {
			b, attribute := d.find(root, name)
			switch {
			case b == nil:
				return
			case lacks && attribute == nil:
				b.remove()
			case lacks:
				b.write.RemoveAttribute(attribute.Name)
			case change.Added || change.Removed || attribute == nil:
				return
			default:
				b.set(attribute.Name, d.changedArgument(doc, attribute.Expr, change, isBefore))
			}
			d.record(b.top().subject(), "`%s` changed between the two applies", name)
		})
		differ = differ || edited
	}
	return differ
}

func (d *Draft) changedArgument(doc *document, expr hclsyntax.Expression, change report.Change, isBefore bool) string {
	source := doc.source(expr.Range())
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok && len(object.Items) > 0 {
		// Of a map, such as tags, the first value changes.
		r, first := expr.Range(), object.Items[0].ValueExpr
		value := d.changedArgument(doc, first, change, isBefore)
		return spliced(doc.text, r.Start.Byte, r.End.Byte, []splice{{first.Range().Start.Byte, first.Range().End.Byte, value}})
	}
	if list, ok := expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 1 && isBefore {
		return "[" + doc.source(list.Exprs[0].Range()) + "]"
	}
	return changed(change, source, isBefore)
}

// find returns the argument or block with a name, in an affected resource if any has it.
func (d *Draft) find(root *block, name string) (*block, *hclsyntax.Attribute) {
	tops := slices.Clone(root.children)
	slices.SortStableFunc(tops, func(a, b *block) int {
		return slices.Index(d.affected, typeOf(b.Block)) - slices.Index(d.affected, typeOf(a.Block))
	})
	for _, top := range tops {
		if addressOf(top.Block) == "var."+name && top.Body.Attributes["default"] != nil {
			return top, top.Body.Attributes["default"]
		}
		for _, b := range top.all() {
			if attribute := b.Body.Attributes[name]; attribute != nil && top.Type != "variable" {
				return b, attribute
			}
			if b.name() == name && b != top || top.Type == "resource" && slices.Contains(b.Labels, name) {
				return b, nil
			}
		}
	}
	return nil, nil
}

// changed returns a value as one half of an update has it. The report may show either half.
func changed(change report.Change, shown string, before bool) string {
	from, to := change.From, change.To
	switch {
	case to == "" && from == shown:
		to = another(shown)
	case to == "":
		to = shown
	case from == "" && to != shown:
		from = shown
	}
	if before {
		return cmp.Or(from, another(to))
	}
	return to
}

// another returns a different value of the same kind.
func another(source string) string {
	if n, err := strconv.Atoi(source); err == nil {
		return strconv.Itoa(n + 1)
	}
	if b, err := strconv.ParseBool(source); err == nil {
		return strconv.FormatBool(!b)
	}
	if text, ok := strings.CutSuffix(source, `"`); ok {
		return text + `0"`
	}
	return source
}

var earlierValues = map[string]string{"tags": `{ Earlier = "yes" }`, "description": `"earlier"`}

// touched returns a first half in which the affected resources differ in one argument, if they have it.
func (d *Draft) touched(argument string) (before []*document, edits []Edit) {
	d.schemas.learn(d.Types())
	for _, doc := range d.after {
		doc = doc.clone()
		doc.edit(func(root *block) {
			for _, b := range root.children {
				if typeName := typeOf(b.Block); b.Type == "resource" && d.isAffected(typeName) && d.schemas.isOptional(typeName, nil, argument) {
					b.set(argument, earlierValues[argument])
					edits = append(edits, Edit{b.subject(argument), "changed between two applies, since the report does not say what was"})
				}
			}
		})
		before = append(before, doc)
	}
	if edits == nil {
		return nil, nil
	}
	return before, edits
}
