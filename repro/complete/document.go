package complete

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A document is one file that parses.
type document struct {
	name, text string
	body       *hclsyntax.Body
}

func parse(name, text string) (*document, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	return &document{name, text, body}, diags
}

// mustParse is for text that this package wrote.
func mustParse(name, text string) *document {
	doc, diags := parse(name, text)
	if diags.HasErrors() {
		panic(diags.Error())
	}
	return doc
}

// set replaces the text, unless the new text does not parse.
func (d *document) set(text string) (changed bool) {
	next, diags := parse(d.name, text)
	if diags.HasErrors() || text == d.text {
		return false
	}
	*d = *next
	return true
}

func (d *document) clone() *document { return &document{d.name, d.text, d.body} }

func (d *document) source(r hcl.Range) string { return d.text[r.Start.Byte:r.End.Byte] }

// A block joins the syntax tree, which is read, to the tokens, which are written.
// The root of a document is a block with no type.
type block struct {
	*hclsyntax.Block
	doc      *document
	parent   *block
	children []*block
	tokens   *hclwrite.Block
	write    *hclwrite.Body
}

// edit applies changes that all refer to the document as it was before.
func (d *document) edit(change func(root *block)) (changed bool) {
	file, diags := hclwrite.ParseConfig([]byte(d.text), d.name, hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	root := &block{Block: &hclsyntax.Block{Body: d.body}, doc: d, write: file.Body()}
	root.adopt()
	before := string(file.Bytes())
	change(root)
	after := string(file.Bytes())
	return after != before && d.set(after)
}

func (b *block) adopt() {
	for i, tokens := range b.write.Blocks() {
		child := &block{Block: b.Body.Blocks[i], doc: b.doc, parent: b, tokens: tokens, write: tokens.Body()}
		child.adopt()
		b.children = append(b.children, child)
	}
}

// all lists the block and every block in it, outermost first.
func (b *block) all() []*block {
	blocks := []*block{b}
	for _, child := range b.children {
		blocks = append(blocks, child.all()...)
	}
	return blocks
}

// at returns the innermost block around a line.
func (b *block) at(line int) *block {
	for _, child := range b.children {
		if r := child.Range(); r.Start.Line <= line && line <= r.End.Line {
			return child.at(line)
		}
	}
	return b
}

func (b *block) top() *block {
	if b.parent == nil || b.parent.parent == nil {
		return b
	}
	return b.parent.top()
}

// name is the block's name in the schema, whether or not it is dynamic.
func (b *block) name() string {
	if b.Type == "dynamic" && len(b.Labels) > 0 {
		return b.Labels[0]
	}
	return b.Type
}

// path names the nested blocks from the top-level one down to b.
func (b *block) path() []string {
	switch {
	case b == b.top():
		return nil
	case b.Type == "content" && b.parent.Type == "dynamic":
		return b.parent.path()
	}
	return append(b.parent.path(), b.name())
}

// subject names an argument or a nested block of b for the record of edits.
func (b *block) subject(names ...string) string {
	return strings.Join(slices.Concat([]string{addressOf(b.top().Block)}, b.path(), names), ".")
}

func (b *block) set(name, expression string) { b.write.SetAttributeRaw(name, raw(expression)) }
func (b *block) add(text string)             { b.write.AppendUnstructuredTokens(raw(text + "\n")) }
func (b *block) remove()                     { b.parent.write.RemoveBlock(b.tokens) }

func raw(text string) hclwrite.Tokens {
	return hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(text)}}
}

// rewrite replaces the outermost parts of b's arguments for which replace returns text.
func (b *block) rewrite(replace func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string) {
	for _, attribute := range attributesOf(b.Body) {
		var splices []splice
		_ = hclsyntax.VisitAll(attribute.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if len(splices) > 0 && node.Range().Start.Byte < splices[len(splices)-1].end {
				return nil
			}
			if text := replace(attribute, node); text != "" {
				splices = append(splices, splice{node.Range().Start.Byte, node.Range().End.Byte, text})
			}
			return nil
		})
		if r := attribute.Expr.Range(); len(splices) > 0 {
			b.set(attribute.Name, spliced(b.doc.text, r.Start.Byte, r.End.Byte, splices))
		}
	}
}

type splice struct {
	start, end int
	text       string
}

// spliced returns text[start:end] with the outermost of the splices made.
func spliced(text string, start, end int, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	for _, s := range splices {
		if s.start >= start && s.end <= end {
			out.WriteString(text[start:s.start] + s.text)
			start = s.end
		}
	}
	return out.String() + text[start:end]
}

func attributesOf(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte)
	})
}

// addressOf is how expressions refer to a top-level block.
func addressOf(b *hclsyntax.Block) string {
	switch b.Type {
	case "resource":
		return strings.Join(b.Labels, ".")
	case "variable":
		return strings.Join(append([]string{"var"}, b.Labels...), ".")
	}
	return strings.Join(append([]string{b.Type}, b.Labels...), ".")
}

// typeOf is "aws_vpc" or "data.aws_vpc", and empty for other blocks.
func typeOf(b *hclsyntax.Block) string {
	if len(b.Labels) != 2 || b.Type != "resource" && b.Type != "data" && b.Type != "ephemeral" {
		return ""
	}
	return strings.TrimSuffix(addressOf(b), "."+b.Labels[1])
}

func blocksOf(docs []*document) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, doc := range docs {
		blocks = append(blocks, doc.body.Blocks...)
	}
	return blocks
}

func typesOf(docs []*document) []string {
	types := map[string]bool{}
	for _, b := range blocksOf(docs) {
		types[typeOf(b)] = true
	}
	delete(types, "")
	return slices.Sorted(maps.Keys(types))
}

// quote makes text an HCL string, whatever it holds.
func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
