// Package steps reads what the author of an issue did: which configuration
// they applied, what they applied before it, and what they changed.
package steps

import (
	"maps"
	"slices"

	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report/hcltext"
)

// Applying matches the words for applying a configuration.
var Applying = pattern.New(`\b(?:appl(?:y|ied)|deploy|create|provision)`)

// A Sequence is the configuration that fails, and the one applied before it, if any.
type Sequence struct {
	Config, Before hcltext.Body
}

// Resources lists the resource types that are declared, sorted.
func (s *Sequence) Resources() []string {
	types := map[string]bool{}
	for _, b := range slices.Concat(s.Config, s.Before) {
		if b.Keyword == "resource" && b.Type != "" {
			types[b.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}
