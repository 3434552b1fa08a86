package complete

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// Render declares all that is missing, and returns the configuration as it now stands.
func (d *Draft) Render(schemas Schemas) Config {
	d.schemas.fetch = schemas
	if !d.hasJSON() { // which may declare anything
		d.declareProviders()
		d.declareMissing()
	}
	c := Config{Reduced: d.reduced}
	d.values.last = nil
	before, touchEdits := d.before, []Edit(nil)
	if argument := d.values.variant.touches; argument != "" {
		before, touchEdits = d.touched(argument)
	}
	if before != nil {
		c.Before, _ = d.renderSide(before, true)
	}
	var valueEdits []Edit
	c.Files, valueEdits = d.renderSide(d.after, false)
	c.Edits = slices.Concat(d.edits, touchEdits, valueEdits)
	for _, m := range d.values.last {
		for _, u := range m.uses {
			if !m.fromReport && !u.piece && u.typeName != "" && u.file != standinsFile {
				c.Guessed = append(c.Guessed, u.argument)
			}
		}
	}
	for _, b := range d.standins.body.Blocks {
		c.Edits = append(c.Edits, Edit{addressOf(b), "added as a stand-in"})
		if d.prepare && b.Type == "resource" {
			c.Prepare = append(c.Prepare, addressOf(b))
		}
	}
	return c
}

func (d *Draft) hasJSON() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(d.others)), func(name string) bool { return strings.HasSuffix(name, ".tf.json") })
}

// setByFiles returns the variables that a folder's own tfvars files set.
func (d *Draft) setByFiles() map[string]bool {
	set := map[string]bool{}
	for name, text := range d.others {
		if strings.Contains(name, "terraform.tfvars") || strings.Contains(name, ".auto.tfvars") {
			for _, m := range assignment.FindAll(text) {
				set["var."+m[1]] = true
			}
		}
	}
	return set
}

var assignment = pattern.New(`(?m)(?:^|[{,])\s*"?([\w-]+)"?\s*[=:]`)

// declareMissing adds stand-ins until they and their values refer to nothing more.
func (d *Draft) declareMissing() {
	for range 10 {
		d.shareParents()
		docs := d.documents()
		needs := d.survey(docs)
		if d.declare(needs) {
			continue
		}
		if len(needs) > 0 && d.schemas.learn(typesOf(docs)) {
			needs = d.survey(docs)
		}
		text, _, _ := d.valuesText(needs, false)
		values, _ := parse(valuesFile, text)
		if !d.declare(d.survey(append(docs, values))) {
			return
		}
	}
}

func (d *Draft) renderSide(docs []*document, before bool) (repro.Files, []Edit) {
	docs = append(slices.Clone(docs), d.standins)
	needs := d.survey(docs)
	if d.hasJSON() {
		needs = nil
	}
	text, moved, edits := d.valuesText(needs, before)
	files := maps.Clone(d.others)
	values, _ := parse(valuesFile, text)
	for _, doc := range append(docs, values) {
		doc = withValues(doc, needs, moved)
		if strings.TrimSpace(doc.text) != "" {
			files[doc.name] += string(hclwrite.Format([]byte(doc.text)))
		}
	}
	if strings.Contains(strings.Join(slices.Collect(maps.Values(files)), ""), `"example.zip"`) {
		files["example.zip"] = fileContent("example.zip", "")
	}
	return files, edits
}

// valuesText declares each need. A variable cannot refer to a resource, and a
// module or data source that is not there cannot be declared at all, so those
// become locals: moved gives their new names.
func (d *Draft) valuesText(needs map[string]*need, before bool) (text string, moved map[string]string, edits []Edit) {
	m := &maker{values: &d.values, place: d.place, before: before, real: func(typeName string) bool { return d.provider == aws && !d.abandoned[typeName] }}
	moved = map[string]string{}
	var variables, locals strings.Builder
	for _, key := range slices.Sorted(maps.Keys(needs)) {
		n := needs[key]
		source := m.value(n, anything, nil, 0)
		edits = append(edits, Edit{key, fmt.Sprintf("given the value `%s`", source)})
		value, _ := parse("", "value = "+source+"\n")
		switch refers := value.body.Attributes["value"] == nil || len(value.body.Attributes["value"].Expr.Variables()) > 0; {
		case strings.HasPrefix(key, "var.") && !refers:
			fmt.Fprintf(&variables, "variable %q {\n%sdefault = %s\n}\n\n", n.name, d.constraints(key), source)
		case strings.HasPrefix(key, "local."):
			fmt.Fprintf(&locals, "%s = %s\n", n.name, source)
		default:
			moved[key] = "local." + identifier(key)
			fmt.Fprintf(&locals, "%s = %s\n", identifier(key), source)
		}
	}
	text = variables.String() + strings.Join(m.later, "\n")
	if locals.Len() > 0 {
		text += "locals {\n" + locals.String() + "}\n"
	}
	return text, moved, edits
}

// constraints repeats what the reporter's own declaration of a variable says of its value.
func (d *Draft) constraints(address string) (text string) {
	for _, doc := range d.after {
		for _, b := range doc.body.Blocks {
			for _, name := range []string{"type", "sensitive", "ephemeral"} {
				if attribute := b.Body.Attributes[name]; attribute != nil && b.Type == "variable" && addressOf(b) == address {
					text += doc.source(attribute.SrcRange) + "\n"
				}
			}
		}
	}
	return text
}

// withValues points a document at the declarations of valuesText. Lines stay
// where they are, so that Terraform's errors locate the draft's own blocks.
func withValues(doc *document, needs map[string]*need, moved map[string]string) *document {
	doc = doc.clone()
	doc.edit(func(root *block) {
		for _, b := range root.all() {
			b.rewrite(func(_ *hclsyntax.Attribute, node hclsyntax.Node) string {
				reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
				if !ok {
					return ""
				}
				if key, _ := rootOf(reference.Traversal); moved[key] != "" {
					return moved[key] + strings.TrimPrefix(doc.source(reference.Range()), key)
				}
				return ""
			})
		}
	})
	var redeclared []splice
	for _, b := range doc.body.Blocks {
		if r := b.Range(); b.Type == "variable" && needs[addressOf(b)] != nil && doc.name != valuesFile {
			redeclared = append(redeclared, splice{r.Start.Byte, r.End.Byte, "# See " + valuesFile + "." + strings.Repeat("\n", r.End.Line-r.Start.Line)})
		}
	}
	doc.set(spliced(doc.text, 0, len(doc.text), redeclared))
	return doc
}
