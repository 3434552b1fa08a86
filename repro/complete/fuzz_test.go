//go:build linux

package complete_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/complete"
	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/report"
)

// complaints reach every kind of repair.
var complaints = []string{
	`The argument "name" is required`, `At least 1 "rule" blocks are required`, "one of `name,rule.0.port` must be specified",
	`Blocks of type "rule" are not expected here. Did you mean to define argument`, `An argument named "rule" is not expected here. Did you mean to define a block`,
	`"name": conflicts with port`, `No more than 1 "rule" blocks`, "Invalid index", "expected name to be one of [a b], got example1",
	"no matching subnet found", "StatusCode: 400, vpc is invalid", `no file exists at "a.json"`,
}

// anySchema gives every type the same few arguments.
func anySchema(files repro.Files) *tfjson.ProviderSchemas {
	arguments := map[string]*tfjson.SchemaAttribute{
		"name": {AttributeType: cty.String, Optional: true}, "port": {AttributeType: cty.Number, Optional: true},
		"description": {AttributeType: cty.String, Optional: true}, "vpc_id": {AttributeType: cty.String, Required: true},
	}
	rule := &tfjson.SchemaBlockType{Block: &tfjson.SchemaBlock{Attributes: arguments}}
	schemas := map[string]*tfjson.Schema{}
	for name := range strings.SplitSeq(files["main.tf"], `"`) {
		schemas[name] = &tfjson.Schema{Block: &tfjson.SchemaBlock{Attributes: arguments, NestedBlocks: map[string]*tfjson.SchemaBlockType{"rule": rule, "filter": rule}}}
	}
	return &tfjson.ProviderSchemas{Schemas: map[string]*tfjson.ProviderSchema{aws: {ResourceSchemas: schemas, DataSourceSchemas: schemas}}}
}

// A configuration decides what Terraform prints about it, so any error may come for any line.
func FuzzRenderedConfigurationParses(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for i, file := range files {
		archive, _ := txtar.ParseFile(file)
		r, _ := report.Parse(archive.Files[0].Data)
		f.Add(r.Config, uint8(i))
	}
	f.Fuzz(func(t *testing.T, config string, choice uint8) {
		r := report.Report{Config: config, Affected: []string{"aws_vpc", "data.aws_vpc"}, Changes: []report.Change{{Name: "name"}}, Prose: "`name` is empty, null or unknown"}
		draft, err := complete.New(r, nil, aws)
		if err != nil {
			return
		}
		for round := range 3 {
			rendered := draft.Render(anySchema)
			pruned, _ := complete.Pruned(rendered, "aws_vpc.reported")
			mustParse(t, rendered.Files, rendered.Before, pruned.Files)
			var errors []output.Diagnostic
			for line := range min(strings.Count(rendered.Files["main.tf"], "\n"), 40) {
				errors = append(errors, output.Diagnostic{Summary: complaints[int(choice)%len(complaints)], File: "main.tf", Line: line + 1})
			}
			draft.Repair(errors, false, func(output.Diagnostic) bool { return false })
			variants := draft.Variants()
			draft.Vary(variants[(int(choice)/len(complaints)+round)%len(variants)])
		}
	})
}

func mustParse(t *testing.T, configurations ...repro.Files) {
	t.Helper()
	for _, files := range configurations {
		for name, text := range files {
			if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); strings.HasSuffix(name, ".tf") && diags.HasErrors() {
				t.Fatalf("%v in\n%s", diags, text)
			}
		}
	}
}
