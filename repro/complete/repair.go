package complete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/symptom"
)

// A fault is an error, and the block of the draft that it is about.
type fault struct {
	output.Diagnostic
	text  string
	block *block
	// match holds the groups of the repair's pattern.
	match []string
}

// A repair mends the errors that its pattern matches.
type repair struct {
	match *pattern.Pattern
	mend  func(*Draft, fault)
}

// repairs is searched in order.
var repairs = []repair{
	{pattern.New(`The argument "(?:[\w.]+\.)?(\w+)" is required|"(?:[\w.]+\.)?(\w+)": required field is not set|(?:Attribute|attribute) "(?:\S+\.)?(\w+)" must be specified when|Must set a configuration value for the (\w+) attribute`), (*Draft).fillArgument},
	{pattern.New(`At least \d+ "(\w+)" blocks are required|Block (?:\S+\.)?(\w+) must have a configuration value|Block (?:\S+\.)?(\w+) (?:list|set) must contain at least|A block of type "(\w+)" is required`), (*Draft).fillBlock},
	{pattern.New("(?:one|all) of `([\\w.,]+)` must be specified|one \\(and only one\\) of \\[([^ ]+)\\] is required|At least one (?:attribute out )?of (?:these attributes must be configured: )?\\[([^ ]+)\\]"), (*Draft).fillChoice},
	{pattern.New(`Blocks of type "(\w+)" are not expected here. Did you mean to define argument`), (*Draft).blockToArgument},
	{pattern.New(`An argument named "(\w+)" is not expected here. Did you mean to define a block`), (*Draft).argumentToBlock},
	{pattern.New(`Inappropriate value for attribute "(\w+)": (?:element \d+: string required|incorrect set element type)`), (*Draft).flatten},
	{pattern.New(`no file exists at "?([^";]+)|open (\S+): no such file`), (*Draft).supplyNamedFile},
	{pattern.New(`^Invalid (?:for_each|count) argument.*cannot be determined until apply`), func(d *Draft, _ fault) { d.prepare = true }},
	{pattern.New(`^Output refers to sensitive values`), func(_ *Draft, f fault) { f.block.set("sensitive", "true") }},
}

// Repair mends what it can of a step's errors, which came from the latest
// rendering or, if before is set, from its first half. It reports whether the
// draft has changed. An error that is the symptom is left alone, unless the
// draft's own stand-ins may have caused it.
func (d *Draft) Repair(errors []output.Diagnostic, before bool, isSymptom func(output.Diagnostic) bool) bool {
	// Terraform prints errors in no fixed order, and the draft must not depend on it.
	errors = slices.SortedFunc(slices.Values(errors), func(a, b output.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(symptom.Text(a), symptom.Text(b)))
	})
	was := d.state()
	d.schemas.learn(typesOf(d.documents()))
	shown, other := d.after, d.before
	if before {
		shown, other = other, shown
	}
	edited := false
	for _, doc := range append(slices.Clone(shown), d.standins) {
		var twins []fault
		edited = doc.edit(func(root *block) {
			for _, e := range errors {
				f := fault{Diagnostic: e, text: symptom.Text(e), block: root.at(e.Line)}
				if e.File == doc.name && f.block != root {
					twins = append(twins, f)
					d.repair(f, isSymptom(e))
				}
			}
		}) || edited
		// The other half of an update gets the same repair, so that the halves differ only as reported.
		for _, twin := range other {
			d.repairAlike(twin, twins, isSymptom)
		}
	}
	d.addTwins()
	return edited || d.state() != was
}

func (d *Draft) state() string {
	return fmt.Sprint(d.values.chosen, d.values.kinds, d.abandoned, d.prepare, len(d.others), len(d.twinned))
}

// repairAlike fills in a document what was filled in the same blocks of another.
func (d *Draft) repairAlike(doc *document, faults []fault, isSymptom func(output.Diagnostic) bool) {
	doc.edit(func(root *block) {
		for _, f := range faults {
			for _, b := range root.all() {
				if b != root && b.subject() == f.block.subject() && !isSymptom(f.Diagnostic) && strings.HasPrefix(f.Summary, "Missing") {
					f.block = b
					d.applyRepairs(f)
				}
			}
		}
	})
}

func (d *Draft) repair(f fault, isSymptom bool) {
	switch {
	case !isSymptom && d.applyRepairs(f):
	case d.replaceValue(f, isSymptom):
	case symptom.IsMissingObject(f.Diagnostic) && d.supplyObject(f):
	case f.block.doc == d.standins && !isSymptom:
		d.abandon(f.block.top())
	case f.block.top().Type == "output" && !isSymptom:
		f.block.top().remove()
		d.record(f.block.top().subject(), "removed: it cannot be evaluated")
	}
}

func (d *Draft) applyRepairs(f fault) bool {
	for _, r := range repairs {
		if m := r.match.Find(f.text); m != nil {
			f.match = append(slices.DeleteFunc(m[1:], func(group string) bool { return group == "" }), "")
			r.mend(d, f)
			return true
		}
	}
	return false
}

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

func (d *Draft) supplyNamedFile(f fault) {
	argument, _, _ := strings.Cut(strings.TrimSpace(f.Code), " ")
	d.createFile(f.match[0], typeOf(f.block.top().Block)+"."+argument)
}

var unsupported = pattern.New(`^(?:Unsupported (?:argument|block type|attribute)|Invalid (?:resource type|data source|ephemeral resource))$`)

// Lacking reports whether an error says that a release lacks a type, an
// argument or an attribute that the reporter, and not the draft, uses.
func (d *Draft) Lacking(e output.Diagnostic) bool {
	words := strings.Fields(e.Code)
	ours := e.File == standinsFile || e.File == valuesFile || len(words) > 1 && (d.added[words[len(words)-1]] || words[1] == "{" && d.added[words[0]])
	return unsupported.In(e.Summary) && !ours && !strings.Contains(e.Detail, "Did you mean to define")
}
