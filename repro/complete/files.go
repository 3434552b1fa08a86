package complete

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// fileArguments name a file to read, by type.
var fileArguments = pattern.New(`^(?:aws_lambda_\w+\.filename|aws_s3_(?:bucket_)?object\.source|(?:data\.)?archive_file\.source_(?:file|dir)|aws_synthetics_canary\.zip_file)$`)

// fileRead returns the expression that names a file, if node reads one.
func fileRead(b *block, attribute *hclsyntax.Attribute, node hclsyntax.Node) hclsyntax.Expression {
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && call.Name != "fileexists" && call.Name != "fileset" &&
		(strings.HasPrefix(call.Name, "file") || call.Name == "templatefile") {
		return call.Args[0]
	}
	if node == hclsyntax.Node(attribute.Expr) && fileArguments.In(typeOf(b.Block)+"."+attribute.Name) {
		return attribute.Expr
	}
	return nil
}

// decodesMissingFile reports whether node reads data from a file that is not
// shown. Its shape is then better told from its uses than from the file's name.
func (d *Draft) decodesMissingFile(b *block, attribute *hclsyntax.Attribute, node hclsyntax.Node, files repro.Files) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	if !ok || !slices.Contains([]string{"yamldecode", "jsondecode", "csvdecode"}, call.Name) || len(call.Args) != 1 || len(d.pasted) > 0 {
		return false
	}
	file := fileRead(b, attribute, call.Args[0])
	if file == nil || fileContent(".json", typeOf(b.top().Block)+"."+attribute.Name) != "{}" {
		return false
	}
	name, fixed := pathOf(file)
	_, shown := files[path.Clean(name)]
	return !shown && (fixed || len(files) == 1)
}

// supplyFile creates a file that is read, and returns node's new source when
// the file had to move inside the configuration's folder.
func (d *Draft) supplyFile(doc *document, node hclsyntax.Node, file hclsyntax.Expression, files repro.Files, argument string) string {
	name, ok := pathOf(file)
	if !ok {
		return "" // Repair learns the name from Terraform
	}
	moved := ""
	if !filepath.IsLocal(name) || strings.HasPrefix(name, "~") || placeholder.In(name) {
		name = "files/" + identifier(strings.TrimSuffix(path.Base(name), path.Ext(name))) + strings.TrimRight(path.Ext(name), ".")
		r, f := node.Range(), file.Range()
		moved = spliced(doc.text, r.Start.Byte, r.End.Byte, []splice{{f.Start.Byte, f.End.Byte, quote(name)}})
	}
	if strings.HasSuffix(argument, ".source_dir") {
		name += "/index.js"
	}
	if _, shown := files[path.Clean(name)]; !shown {
		d.createFile(name, argument)
	}
	return moved
}

// pathOf evaluates a string in which only path.module and its like are
// interpolated. Anything more could take any time or memory.
func pathOf(expr hclsyntax.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		return "", false
	}
	for _, part := range template.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		reference, isReference := part.(*hclsyntax.ScopeTraversalExpr)
		if (!isLiteral || literal.Val.Type() != cty.String) && (!isReference || !isPath(reference.Traversal)) {
			return "", false
		}
	}
	here := cty.StringVal(".")
	value, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{
		"path": cty.ObjectVal(map[string]cty.Value{"module": here, "root": here, "cwd": here}),
	}})
	if diags.HasErrors() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

func isPath(reference hcl.Traversal) bool {
	_, named := reference[len(reference)-1].(hcl.TraverseAttr)
	return len(reference) == 2 && named
}

func (d *Draft) createFile(name, argument string) {
	name = path.Clean(name)
	if _, exists := d.others[name]; exists || !filepath.IsLocal(name) || name == "." || terraformFile.In(name) {
		return
	}
	if content, ok := d.takePasted(name, argument); ok {
		d.others[name] = content
		d.record(name, "created with the content that the report shows")
		return
	}
	d.others[name] = fileContent(name, argument)
	d.record(name, "created with stand-in content")
}

// takePasted returns the block of the report that has a file's name. Those
// without a name, which are JSON or YAML, go to such files in the order of use.
func (d *Draft) takePasted(name, argument string) (string, bool) {
	if content, ok := d.pasted[path.Base(name)]; ok || !strings.ContainsAny(fileContent(name, argument), "{[") {
		return content, ok
	}
	d.pastesTaken++
	content, ok := d.pasted[strconv.Itoa(d.pastesTaken)]
	return content, ok
}

var terraformFile = pattern.New(`\.(?:tf|tofu|tfvars|tfstate)(?:\.json)?$|^\.terraform`)

// fileContent suits a file to the "type.argument" that reads it. The emulator never unpacks a zip.
func fileContent(name, argument string) string {
	if entry := standInFor(argument); entry != nil && (strings.ContainsAny(entry.text, "{[") || entry.text == publicKey) {
		return entry.text
	}
	switch {
	case strings.HasSuffix(name, ".pub"):
		return publicKey
	case strings.Contains(path.Base(name), ".json") || path.Ext(name) == ".yaml" || path.Ext(name) == ".yml":
		return "{}"
	}
	return "example\n"
}

func (d *Draft) supplyNamedFile(f fault) {
	argument, _, _ := strings.Cut(strings.TrimSpace(f.Code), " ")
	d.createFile(f.match[0], typeOf(f.block.top().Block)+"."+argument)
}
