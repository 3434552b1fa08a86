package complete

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// computedText matches a string that is put together from parts.
var computedText = pattern.New(`^(?:"(?:.+\$\{|\$\{.*\}[^"])|(?:format|join|substr|replace|lower|upper|trim\w*)\()`)

// writeRefusedValues gives an argument the value that an error quotes for it,
// where no made-up value would come out as that.
func (d *Draft) writeRefusedValues() {
	d.usage = usageOf(d.survey(d.after))
	for _, doc := range d.after {
		doc.edit(func(root *block) {
			for _, b := range root.all() {
				for _, attribute := range attributesOf(b.Body) {
					if value := d.values.refused[squash(attribute.Name)]; value != "" && d.isAffected(typeOf(b.top().Block)) {
						d.writeRefused(b, attribute, value)
					}
				}
			}
		})
	}
}

func (d *Draft) writeRefused(b *block, attribute *hclsyntax.Attribute, value string) {
	switch source := b.doc.source(attribute.Expr.Range()); {
	case computedText.In(source) && len(d.usage.within(attribute.SrcRange)) > 0:
		b.set(attribute.Name, value)
		d.record(b.subject(attribute.Name), "set to `%s`, as the error shows it", value)
	case d.defaultsToOther(source, value):
		d.values.given[source] = value
	}
}

// defaultsToOther reports whether a reference is to a variable whose default is a single value, and not this one.
func (d *Draft) defaultsToOther(reference, value string) bool {
	return slices.ContainsFunc(d.after, func(doc *document) bool {
		return slices.ContainsFunc(doc.body.Blocks, func(b *hclsyntax.Block) bool {
			byDefault := b.Body.Attributes["default"]
			if addressOf(b) != reference || byDefault == nil || !isConstant(byDefault.Expr) || declaredType(b).IsCollectionType() {
				return false
			}
			source := doc.source(byDefault.Expr.Range())
			return source != value && quote(source) != value && d.values.given[reference] == ""
		})
	})
}
