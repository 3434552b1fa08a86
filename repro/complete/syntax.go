package complete

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// maxMending bounds the bytes that are parsed again after each mended line.
const maxMending = 4 << 20

// A SyntaxError is a file that could not be made to parse.
type SyntaxError struct{ Problem string }

func (e *SyntaxError) Error() string { return e.Problem }

// elided stands for a value that the reporter left out, until its argument is known.
const elided = `"..."`

var (
	elidedLine   = pattern.New(`(?m)^[ \t]*(?:[\[(<{]? ?(?:\.{2,}|…) ?[\])>}]?,?|(?:\.{3}|…)[^=\n{}]*|[\[(<](?i:snip|omitted|redacted|removed|other|more|rest|etc)[^=\n]*[\])>])[ \t]*$`)
	bareResource = pattern.New(`(?m)^[ \t]*"?((?:aws|awscc|google|azurerm)_\w+)"?[ \t]+"?([\w-]+)"?[ \t]*\{`)
)

// A mending rewrites a line that the parser refuses.
type mending struct {
	find            *pattern.Pattern
	replace, change string
}

var mendings = []mending{
	{pattern.New(`\{\s*(?:\.{2,}|…)\s*\}`), `{}`, "left out the elision"},
	{pattern.New(`,\s*(?:\.{2,}|…)\s*([\]}])`), `$1`, "left out the elision"},
	{pattern.New(`=\s*\[\s*(?:\.{2,}|…|<[^<>]*>)\s*\]`), `= ` + elided, "marked the elided value"},
	{pattern.New(`^([^"]*[=\[,]\s*)(?:\.{2,}|…|<[^<>]*>|\*{3,}|\?+|\{\{[^{}]*\}\})`), `${1}` + elided, "marked the elided value"},
	{pattern.New(`\s(?:\.{3}|…)\s*$`), ``, "left out the elision"},
	{pattern.New(`=\s*((?:#|//).*)?$`), `= ` + elided, "marked the missing value"},
	{pattern.New(`'([^'"]*)'`), `"$1"`, "changed single quotes to double"},
	{pattern.New(`^([^"]*=\s*)\$\{([^{}]*)\}\s*$`), `$1$2`, "unwrapped the interpolation"},
	{pattern.New(`^(\s*\w+\s*=.*?)[,;]\s*((?:#|//).*)?$`), `$1 $2`, "removed the comma"},
	{pattern.New(`^(\s*[\]}]),\s*$`), `$1`, "removed the comma"},
	{pattern.New(`^(\s*)"(\w+)"(\s*[={])`), `$1$2$3`, "unquoted the name"},
	{pattern.New(`^(\s*\w+\s*=\s*"[^"]*"),\s*(\w+\s*=)`), "$1\n$2", "put each argument on its own line"},
	{pattern.New(`^([^={}]*\{)\s*(\S.*?)\s*\}\s*$`), "$1\n$2\n}", "spread the block over lines"},
	{pattern.New(`^(\s*\w+\s*=\s*"[^"]*)$`), `$1"`, "closed the string"},
	{pattern.New(`^(\s*\w+\s*=\s*(?:"[^"]*"|[\w.]+))\s+(?:<-+|←|\(|--).*$`), `$1`, "left out the remark"},
	{pattern.New(`^[^={}\[\]"]+$|^\}\s*$`), ``, "left out a line that is not HCL"},
}

// mend makes text parse, touching only the lines that the parser refuses.
func (d *Draft) mend(name, text string) (*document, error) {
	if err := hclsafe.Check(name, text); err != nil {
		return nil, &SyntaxError{err.Error()}
	}
	doc, diags := parse(name, text+"\n")
	if diags.HasErrors() && elidedLine.In(text) {
		d.record(name, "left out the `...` elisions")
		doc, diags = parse(name, elidedLine.Replace(doc.text, ""))
	}
	if bareResource.In(doc.text) {
		d.record(name, "added the word `resource`")
		doc, diags = parse(name, bareResource.Replace(doc.text, `resource "$1" "$2" {`))
	}
	first := diags
	for budget := maxMending; diags.HasErrors(); budget -= max(len(doc.text), maxMending/200) {
		mended := d.mendLine(doc, diags[0])
		if mended == doc.text || budget < 0 {
			return nil, &SyntaxError{fmt.Sprintf("line %d of `%s` is not valid HCL (%s)", first[0].Subject.Start.Line, name, first[0].Summary)}
		}
		doc, diags = parse(name, mended)
	}
	d.wrapFragment(doc)
	spreadBlocks(doc)
	return doc, nil
}

var blockHeader = pattern.New(`^(\s*\w+)\s*\{\s*$`)

func (d *Draft) mendLine(doc *document, problem *hcl.Diagnostic) string {
	if problem.Summary == "Unclosed configuration block" {
		d.record(doc.name, "closed an unclosed block")
		return doc.text + "}\n"
	}
	lines := strings.Split(doc.text, "\n")
	n := min(problem.Subject.Start.Line, len(lines)) - 1
	if problem.Summary == "Attribute redefined" {
		d.record(doc.name, "left out the repeated `%s`", strings.TrimSpace(lines[n]))
		return strings.Join(slices.Delete(lines, n, n+1), "\n")
	}
	// Quoted names are the keys of a map that Terraform 0.11 wrote as a block.
	for header := n - 1; problem.Summary == "Invalid argument name" && header >= 0 && !strings.Contains(lines[header], "}"); header-- {
		if blockHeader.In(lines[header]) {
			d.record(doc.name, "wrote the block `%s` as a map", strings.Trim(lines[header], " \t{"))
			lines[header] = blockHeader.Replace(lines[header], "$1 = {")
			return strings.Join(lines, "\n")
		}
	}
	for _, m := range mendings {
		if mended := m.find.Replace(lines[n], m.replace); mended != lines[n] {
			d.record(doc.name, "%s: `%s`", m.change, strings.TrimSpace(lines[n]))
			lines[n] = mended
			break
		}
	}
	return strings.Join(lines, "\n")
}

var topLevel = []string{"terraform", "provider", "resource", "data", "ephemeral", "variable", "locals", "output", "module", "moved", "import", "removed", "check", "action"}

// wrapFragment puts the inside of a resource, shown alone, into the affected one.
func (d *Draft) wrapFragment(doc *document) {
	whole := slices.ContainsFunc(doc.body.Blocks, func(b *hclsyntax.Block) bool { return slices.Contains(topLevel, b.Type) })
	if whole || len(d.affected) == 0 || len(doc.body.Blocks)+len(doc.body.Attributes) == 0 || doc.name != mainFile {
		return
	}
	address := d.affected[0] + ".reported"
	if doc.set(header(address) + " {\n" + doc.text + "}\n") {
		d.record(address, "declared around the lines that the report shows")
	}
}

// header opens the block with an address such as aws_vpc.main or data.aws_vpc.main.
func header(address string) string {
	labels := strings.Split(address, ".")
	if len(labels) == 2 {
		labels = append([]string{"resource"}, labels...)
	}
	return fmt.Sprintf("%s %q %q", labels[0], labels[1], labels[2])
}

// spreadBlocks gives one-line blocks lines of their own, so that they can take more.
func spreadBlocks(doc *document) {
	var breaks []splice
	_ = hclsyntax.VisitAll(doc.body, func(node hclsyntax.Node) hcl.Diagnostics {
		if b, ok := node.(*hclsyntax.Block); ok && b.OpenBraceRange.Start.Line == b.CloseBraceRange.Start.Line {
			open, end := b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte
			breaks = append(breaks, splice{open, end, strings.TrimRight("\n"+doc.text[open:end], " \n") + "\n"})
		}
		return nil
	})
	doc.set(spliced(doc.text, 0, len(doc.text), breaks))
}
