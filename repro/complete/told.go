package complete

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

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
	updating       = pattern.New(`(?i)updat|modif`)
	refusedSize    = pattern.New(`(\w+):? (?:(?:attribute )?supports \d+ item|(?:list|set|map) must contain at most|to be less than or equal to).*(?:has|got:?) (\d{1,3})\b`)
	blockLimit     = pattern.New(`No more than (\d{1,3}) "(\w+)" blocks`)
	valueInComment = pattern.New(`(?m)= *((?:var|local)\.\w+) *(?:#|//) *(?i:=+>?|-+>|<-+|e\.g\.|i\.e\.|(?:value|this) is|value|is|set to|(?:resolves|evaluates) to|currently)?:? *("[^"\\\n]*"|-?\d+|true|false|null|\[\]|\{\}) *$`)
	valueLine      = pattern.New(`((?:var|local)\.\w+) is ("[^"]*"|-?[\d.]+|true|false|null)`)
)

// told is what a report says of values, beside its configuration. All values are HCL source.
type told struct {
	// given holds what it assigns, by a need's key.
	given map[string]string
	// refused holds the values that its errors quote, and planned those that its plan sets, by squashed argument.
	refused, planned map[string]string
	// sizes holds the numbers of items that its errors refuse, by argument or block.
	sizes map[string]int
	// said holds the values that its sentences give, by argument or variable.
	said map[string]string
	// complaint is the text of its errors.
	complaint, prose string
	// inUpdate is set when its errors or its panic come from an update.
	inUpdate bool
	// topics is all that its sentences, errors, panic and plan speak of, squashed.
	topics string
	// marked holds the words that its sentences and errors mark as code.
	marked map[string]bool
}

func toldBy(r report.Report) told {
	t := told{
		given: map[string]string{}, refused: map[string]string{}, planned: map[string]string{}, said: map[string]string{},
		sizes: map[string]int{}, marked: map[string]bool{}, prose: r.Prose,
	}
	for _, m := range valueInComment.FindAll(r.Config) {
		t.given[m[1]] = cmp.Or(asLiteral(m[2]), m[2])
	}
	var complaint strings.Builder
	for _, d := range r.Errors {
		complaint.WriteString(symptom.Text(d) + "\n")
		t.learnFromError(d)
	}
	for _, change := range r.Plan {
		t.learnFromPlan(change.Nodes)
	}
	t.complaint = complaint.String()
	t.inUpdate = updating.In(fmt.Sprint(t.complaint, r.Panic))
	t.learnFromWords(t.complaint + "\n" + t.prose)
	t.topics = squash(fmt.Sprint(t.prose, t.complaint, r.Panic, r.Changes, r.Plan))
	return t
}

func (t *told) learnFromError(d output.Diagnostic) {
	for i, p := range valuesInErrors {
		if m := p.Find(symptom.Text(d)); m != nil && i == len(valuesInErrors)-1 {
			t.refused[squash(m[2])] = quote(m[1])
		} else if m != nil {
			t.refused[squash(m[1])] = quote(m[2])
		}
	}
	if m := refusedSize.Find(symptom.Text(d)); m != nil {
		t.sizes[m[1]], _ = strconv.Atoi(m[2])
	} else if m := blockLimit.Find(d.Detail); m != nil {
		limit, _ := strconv.Atoi(m[1])
		t.sizes[m[2]] = limit + 1
	}
	for _, m := range valueLine.FindAll(d.Values) {
		t.given[m[1]] = asLiteral(m[2])
	}
}

// mentions reports whether the report speaks of an argument anywhere but in its configuration.
func (t *told) mentions(name string) bool { return strings.Contains(t.topics, squash(name)) }

// markedName matches a word that is marked as code.
var markedName = pattern.New("[`\".](\\w+)")

// singlesOut is mentions, but for the names that are also everyday words.
func (t *told) singlesOut(name string) bool {
	return strings.Contains(name, "_") && t.mentions(name) || t.marked[name]
}

var separators = strings.NewReplacer("_", "", " ", "")

// squash makes one name of snake_case, the API's camelCase and plain words.
func squash(name string) string {
	return strings.ToLower(separators.Replace(name))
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

func (t *told) learnFromPlan(nodes []output.Node) {
	for _, node := range nodes {
		t.learnFromPlan(node.Children)
		text := strings.Trim(node.New, `"`)
		if literal := asLiteral(node.New); literal != "" && node.Name != "" && !objectID.In(text) && !placeholder.In(text) && !strings.HasPrefix(text, "arn:") {
			t.planned[squash(node.Name)] = literal
		}
	}
}

// give notes a value that the report assigns, if it stands by itself.
func (t *told) give(key string, doc *document, expr hclsyntax.Expression) {
	source := doc.source(expr.Range())
	standsAlone := len(expr.Variables()) == 0 && !strings.Contains(source, "(") && !strings.Contains(source, "<<")
	if text, _ := hclsafe.String(expr); standsAlone && !placeholder.In(text) && !idInText.In(source) && key != "var.source" && key != "var.version" {
		t.given[key] = source
	}
}

var idInText = pattern.New(`"(?:vpc|subnet|sg|ami|rtb)-`)

// blames reports whether the report's errors name a setting of the provider.
func (t *told) blames(setting string) bool {
	return strings.Contains(setting, "_") && strings.Contains(t.complaint, setting) && !strings.Contains(setting, "key")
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
func (t *told) learnFromWords(text string) {
	note := func(name, source string) {
		if name = strings.ToLower(name); t.said[name] == "" && !slices.Contains([]string{`"AWS"`, `"API"`, `"HCL"`}, source) {
			t.said[name] = source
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
	for _, m := range markedName.FindAll(text) {
		t.marked[m[1]] = true
	}
	for _, m := range choiceBefore.FindAll(text) {
		note(m[2], quote(m[1]))
	}
	for _, m := range choiceAfter.FindAll(text) {
		note(m[1], quote(m[2]+m[3]+m[4]))
	}
}
