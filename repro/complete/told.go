package complete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/repro/symptom"
)

var (
	// Each gives the argument, then its value.
	valuesInErrors = []*pattern.Pattern{
		pattern.New(`expected (?:\w+ of )?"?(?:[\w.]+\.)?([a-z]\w*)(?:\.\d+)?"? to .*, got:? ?"?([^"]*?)"?$`),
		pattern.New(`Attribute (?:\S+\.)?(\w+)(?:\[\S*\])? .*, got: "([^"]*)"`),
		pattern.New(`"(?:[\w.]+\.)?([a-z]\w*)(?:\.\d+)?" \("?([^()"]+)"?\) `),
		pattern.New(`"(?:[\w.]+\.)?([a-z]\w*)(?:\.\d+)?".*: "([^"]+)"$`),
		pattern.New(`Value '([^']+)' at '(?:[\w.]+\.)?(\w+)'`),
	}
	valueInComment = pattern.New(`(?m)= *((?:var|local)\.\w+) *(?:#|//) *(?i:=+>?|-+>|<-+|e\.g\.|i\.e\.|(?:value|this) is|value|is|set to|(?:resolves|evaluates) to|currently)?:? *("[^"\\\n]*"|-?\d+|true|false|null|\[\]|\{\}) *$`)
	valueLine      = pattern.New(`((?:var|local)\.\w+) is ("[^"]*"|-?[\d.]+|true|false|null)`)
)

func newValues(r report.Report) values {
	v := values{
		given: map[string]string{}, chosen: map[string]string{}, shown: map[string]string{}, changes: map[string]report.Change{},
		said: map[string]string{}, kinds: map[string]cty.Type{}, single: map[string]bool{}, parents: map[string]string{}, serial: map[string]int{}, tries: map[string]int{}, prose: r.Prose,
	}
	for _, m := range valueInComment.FindAll(r.Config) {
		v.given[m[1]] = cmp.Or(asLiteral(m[2]), m[2])
	}
	for _, d := range r.Errors {
		text := symptom.Text(d)
		v.complaint += text + "\n"
		for i, p := range valuesInErrors {
			if m := p.Find(text); m != nil && i == len(valuesInErrors)-1 {
				v.shown[squash(m[2])] = quote(m[1])
			} else if m != nil {
				v.shown[squash(m[1])] = quote(m[2])
			}
		}
		for _, m := range valueLine.FindAll(d.Values) {
			v.given[m[1]] = asLiteral(m[2])
		}
	}
	v.refused = maps.Clone(v.shown)
	for _, change := range r.Plan {
		v.learnFromPlan(change.Nodes)
	}
	maps.Copy(v.shown, v.refused)
	v.learnFromWords(v.complaint + "\n" + v.prose)
	v.topics = squash(fmt.Sprint(v.prose, v.complaint, r.Panic, r.Changes, r.Plan))
	v.marked = map[string]bool{}
	for _, m := range markedName.FindAll(v.prose + "\n" + v.complaint) {
		v.marked[m[1]] = true
	}
	return v
}

// mentions reports whether the report speaks of an argument anywhere but in its configuration.
func (v *values) mentions(name string) bool { return strings.Contains(v.topics, squash(name)) }

// markedName matches a word that is marked as code.
var markedName = pattern.New("[`\".](\\w+)")

// singlesOut is mentions, but for the names that are also everyday words.
func (v *values) singlesOut(name string) bool {
	return strings.Contains(name, "_") && v.mentions(name) || v.marked[name]
}

// squash makes one name of snake_case, the API's camelCase and plain words.
func squash(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(name))
}

var scalarLiteral = pattern.New(`^(?:-?\d+(?:\.\d+)?|true|false|null)$`)

// asLiteral makes safe HCL of a value as Terraform prints it, or returns nothing.
func asLiteral(printed string) string {
	if text, err := strconv.Unquote(printed); err == nil {
		return quote(text)
	}
	if scalarLiteral.In(printed) {
		return printed
	}
	return ""
}

func (v *values) learnFromPlan(nodes []output.Node) {
	for _, node := range nodes {
		v.learnFromPlan(node.Children)
		text := strings.Trim(node.New, `"`)
		if literal := asLiteral(node.New); literal != "" && node.Name != "" && !objectID.In(text) && !placeholder.In(text) && !strings.HasPrefix(text, "arn:") {
			v.shown[squash(node.Name)] = literal
		}
	}
}

// give notes a value that the report assigns, if it stands by itself.
func (v *values) give(key string, doc *document, expr hclsyntax.Expression) {
	source := doc.source(expr.Range())
	standsAlone := len(expr.Variables()) == 0 && !strings.Contains(source, "(") && !strings.Contains(source, "<<")
	if text, _ := hclsafe.String(expr); standsAlone && !placeholder.In(text) && !idInText.In(source) && key != "var.source" && key != "var.version" {
		v.given[key] = source
	}
}

var idInText = pattern.New(`"(?:vpc|subnet|sg|ami|rtb)-`)

// blames reports whether the report's errors name a setting of the provider.
func (v *values) blames(setting string) bool {
	return strings.Contains(setting, "_") && strings.Contains(v.complaint, setting) && !strings.Contains(setting, "key")
}

var (
	// assigned matches `name = value`, name set to "value" and the like.
	assigned = pattern.New("(\\w+)`?(?: ?= ?| (?:is set to|set to|is|of|to) `)(\"[^\"\\n]*\"|-?\\d+\\b|true|false|[\\w.:/-]+`)")
	// A choice in capitals or quotes stands beside the word for what is chosen: "the TCP protocol".
	choiceAfter  = pattern.New(`(?i:\b(` + choices + `)):? (?:'([\w.-]+)'|"([\w.-]+)"|([A-Z][A-Z0-9_]+)\b)`)
	choiceBefore = pattern.New(`\b([A-Z][A-Z0-9_]+) (` + choices + `)\b`)
)

const choices = `protocol|type|mode|engine|class|strategy|method|format|tier|runtime|algorithm|scope`

// learnFromWords notes the values that sentences give to arguments. The first mention counts.
func (v *values) learnFromWords(text string) {
	note := func(name, source string) {
		if name = strings.ToLower(name); v.said[name] == "" && !slices.Contains([]string{`"AWS"`, `"API"`, `"HCL"`}, source) {
			v.said[name] = source
		}
	}
	for _, m := range assigned.FindAll(text) {
		if bare, inTicks := strings.CutSuffix(m[2], "`"); inTicks && asLiteral(bare) == "" {
			m[2] = strconv.Quote(bare)
		}
		if source := asLiteral(strings.TrimSuffix(m[2], "`")); !idInText.In(source) && !strings.Contains(m[2], "var.") {
			note(m[1], source)
		}
	}
	for _, m := range choiceBefore.FindAll(text) {
		note(m[2], quote(m[1]))
	}
	for _, m := range choiceAfter.FindAll(text) {
		note(m[1], quote(m[2]+m[3]+m[4]))
	}
}
