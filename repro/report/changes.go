package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// maxChanges is more than any steps hold.
const maxChanges = 20

// changes returns the edits that the issue describes. Where it gives their
// text, as commented-out code or a -var flag, that goes into s instead.
func (d *document) changes(s *sequence) []Change {
	if len(s.config) == 0 {
		return nil
	}
	flagged := d.readVarFlags(s)
	if s.before == nil {
		s.uncomment(d.says(uncommentStep, inSteps, inDescription, inActual, inConfig))
	}
	if s.before != nil {
		return nil
	}
	config := s.config.String()
	var merged []Change
	for _, c := range slices.Concat(flagged, changesInComments(config), d.reassignments(), d.changesInProse(namesIn(config))) {
		i := slices.IndexFunc(merged, func(m Change) bool { return m.Name == c.Name })
		if i >= 0 && !merged[i].Added && !merged[i].Removed {
			merged[i].From, merged[i].To = cmp.Or(merged[i].From, c.From), cmp.Or(merged[i].To, c.To)
		} else if i < 0 && len(merged) < maxChanges {
			merged = append(merged, c)
		}
	}
	return merged
}

// value matches a value as people write it in a sentence.
const value = "(`[^`]+`|\"[^\"]*\"|'[^']*'|\\[[^\\[\\]]*\\]|[\\w/:*-]+(?:\\.[\\w/:*-]+)*)"

var (
	isHCL    = pattern.New(`^(?:-?\d+(?:\.\d+)?|true|false|null|".*"|\[.*\]|\{.*\})$`)
	notValue = wordSet(`a an the any another something anything some its it this that be see trigger force reproduce match use get make one other different new what whatever empty your my`)
)

// literal returns a value from a sentence as HCL, or nothing if it is no value.
func literal(text string) string {
	bare := strings.Trim(text, "`'")
	if _, assigned, ok := strings.Cut(bare, " = "); ok && !isHCL.In(bare) {
		bare = assigned
	}
	switch lower := pattern.Lower(bare); {
	case lower == "true" || lower == "false" || lower == "null":
		return lower
	case isHCL.In(bare):
		return bare
	case text == "" || notValue[pattern.Lower(text)]:
		return ""
	}
	return string(hclwrite.TokensForValue(cty.StringVal(bare)).Bytes())
}

var (
	nameInConfig = pattern.New(`\b(?:var|local)\.([\w-]+)|variable +"([\w-]+)"|dynamic +"([\w-]+)"|([\w-]+)"? *(?:=[^=]|\{)`)
	// These name the provider's release far more often than an argument.
	notEdited = wordSet(`version provider source terraform aws required_providers`)
)

// namesIn maps the names of a configuration's variables, arguments and blocks
// from lower case to their spelling.
func namesIn(config string) map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(config) {
		if blockStart.In(line) && !strings.Contains(line, "variable") {
			_, line, _ = strings.Cut(line, "{")
		}
		for _, m := range nameInConfig.FindAll(line) {
			if name := m[1] + m[2] + m[3] + m[4]; !notEdited[name] {
				names[pattern.Lower(name)] = name
			}
		}
	}
	return names
}
