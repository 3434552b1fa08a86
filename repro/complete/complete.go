// Package complete turns a snippet into a configuration that runs.
//
// A Draft is first made to parse, and freed of what must not run. Rendering it
// declares what it refers to but does not show. Terraform's errors then repair
// it, until none is left but the symptom. Nothing that could be the trigger is
// removed, and every edit is recorded.
package complete

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/report"
)

// The files of a completed report.
const (
	mainFile     = "main.tf"
	standinsFile = "standins.tf"
	valuesFile   = "values.tf"
)

// An Edit is one change to the reporter's configuration.
type Edit struct{ Subject, Change string }

// A Config is a draft as it runs.
type Config struct {
	Files repro.Files
	// Before is applied first when the report describes an update.
	Before repro.Files
	// Prepare lists stand-ins that must exist before the rest can be planned.
	Prepare []string
	Edits   []Edit
	// Guessed names the arguments whose values were made up.
	Guessed []string
	// Reduced is set when a part of the reporter's own did not work, and was left out.
	Reduced bool
}

// Schemas returns the schemas of the types that files declare, or nil.
type Schemas func(files repro.Files) *tfjson.ProviderSchemas

// A Draft is a configuration on its way to running.
type Draft struct {
	provider release.Product
	affected []string
	// after and before are the reporter's documents. standins serves both.
	after, before []*document
	standins      *document
	// others are the files that are not root configuration.
	others repro.Files
	// pasted are the files that the report shows beside its configuration.
	pasted      repro.Files
	pastesTaken int

	place   place
	schemas schemaCache
	values  values
	// usage is that of the configuration under repair.
	usage usage
	// leftOut holds the subjects that the round of repairs under way has given up.
	leftOut map[string]bool
	// added holds the names of arguments and blocks that the reporter did not write.
	added map[string]bool
	// twins holds what data sources were given to find, by their addresses.
	twins map[string]*twin
	// abandoned holds stand-in resources that could not be created.
	abandoned map[string]bool
	modules   []string
	prepare   bool
	reduced   bool
	edits     []Edit
}

// New drafts the configuration of a report, or the given files in its place.
// The error is a *SyntaxError.
func New(r report.Report, files repro.Files, provider release.Product) (*Draft, error) {
	d := &Draft{
		provider: provider, affected: r.Affected, standins: mustParse(standinsFile, ""), others: repro.Files{}, pasted: r.Files,
		values: newValues(r), added: map[string]bool{}, twins: map[string]*twin{}, abandoned: map[string]bool{}, leftOut: map[string]bool{},
	}
	var err error
	if files == nil {
		files = repro.Files{mainFile: r.Config}
	}
	if r.Before != "" {
		if d.before, err = d.read(repro.Files{mainFile: r.Before}); err != nil {
			return nil, err
		}
	}
	givenBefore := maps.Clone(d.values.given)
	if d.after, err = d.read(files); err != nil {
		return nil, err
	}
	for key, from := range givenBefore {
		if to := d.values.given[key]; d.before != nil && to != from {
			d.values.changes[key] = report.Change{From: from, To: to}
		}
	}
	if len(d.values.refused) > 0 {
		d.writeRefusedValues()
	}
	if d.before == nil {
		d.deriveBefore(r)
	}
	d.place = d.findPlace()
	return d, nil
}

func (d *Draft) read(files repro.Files) ([]*document, error) {
	var root []*document
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".tf" {
			d.others[name] = files[name]
			continue
		}
		doc, err := d.mend(name, files[name])
		if err != nil {
			return nil, err
		}
		d.strip(doc, files)
		if path.Dir(name) != "." {
			d.others[name] = doc.text
			continue
		}
		d.modernise(doc)
		d.replaceLiterals(doc, files)
		root = append(root, doc)
	}
	return root, nil
}

// Types lists what the reporter's configuration declares, as in "aws_vpc" and "data.aws_vpc".
func (d *Draft) Types() []string { return typesOf(d.after) }

// IsEmpty reports whether nothing is left to run.
func (d *Draft) IsEmpty() bool { return len(blocksOf(d.after)) == 0 && !d.hasJSON() }

// Modules names the modules that are called but not shown.
func (d *Draft) Modules() []string { return d.modules }

func (d *Draft) documents() []*document {
	return slices.Concat(d.after, d.before, []*document{d.standins})
}

func (d *Draft) record(subject, format string, args ...any) {
	if edit := (Edit{subject, fmt.Sprintf(format, args...)}); !slices.Contains(d.edits, edit) {
		d.edits = append(d.edits, edit)
	}
}

// standInLocal names the local that holds a made-up value for an argument.
// Being undeclared, it gets its value like any other missing reference.
func (d *Draft) standInLocal(b *block, argument string) string {
	name := "local." + identifier(strings.Join(slices.Concat(b.top().Labels, b.path(), []string{argument}), "_"))
	d.added[name] = true
	return name
}

func identifier(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
}

func (d *Draft) isAffected(typeName string) bool {
	return slices.Contains(d.affected, typeName) || slices.Contains(d.affected, strings.TrimPrefix(typeName, "data."))
}
