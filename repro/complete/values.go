package complete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report"
)

// values decides the value of each need. All values are HCL source.
type values struct {
	told
	variant Variant
	// changes are the needs that differ between the two applies of an update.
	changes map[string]report.Change
	// parents holds the addresses that take the place of a type's stand-in.
	parents map[string]string

	// These hold what repairs have settled, by a need's key: its value, its
	// type, that it may have only one item, and how often it was tried.
	chosen map[string]string
	kinds  map[string]cty.Type
	single map[string]bool
	tries  map[string]int

	serial map[string]int
	// last holds the values of the latest rendering.
	last []made
}

func newValues(r report.Report) values {
	return values{
		told: toldBy(r), changes: map[string]report.Change{}, parents: map[string]string{}, chosen: map[string]string{},
		kinds: map[string]cty.Type{}, single: map[string]bool{}, tries: map[string]int{}, serial: map[string]int{},
	}
}

// made is a value that was made up for a need.
type made struct {
	*need
	uses   []use
	source string
	// fromReport is set when the report showed it, so that it may be the trigger.
	fromReport bool
}

// A maker makes the values of one rendering.
type maker struct {
	*values
	// real allows values that are the IDs of stand-in resources.
	real  func(typeName string) bool
	place place
	// before is set for the first apply of an update.
	before bool
	// later holds the values that must stay unknown until apply.
	later []string
	items int
}

// maxItems keeps lists of lists from doubling without end.
const maxItems = 2000

// value makes the nth distinct value for a need. Its parent's type and uses
// count where it has none of its own.
func (m *maker) value(n *need, kind cty.Type, inherited []use, nth int) string {
	uses := slices.Concat(n.uses, inherited)
	if asked, ok := m.kinds[n.key]; ok {
		kind = asked
	} else if kind == anything || kind == cty.NilType {
		kind = n.kind
	}
	source, fromReport := m.fixed(n, uses, kind, nth)
	suspect := !fromReport && m.isSuspect(n, uses)
	vary := func(source string) string {
		if suspect && m.variant.change != nil {
			return m.variant.change(source)
		}
		return source
	}
	if source == "" && isComposite(n, kind) {
		return vary(m.composite(n, kind, uses, nth))
	}
	if source == "" {
		source = m.scalar(n, kind, uses, nth)
	}
	source = vary(source)
	if change, ok := m.changes[n.key]; ok {
		source = changed(change, source, m.before)
	}
	m.last = append(m.last, made{n, uses, source, fromReport})
	if !fromReport && (isComputed(n) || suspect && m.variant.unknown) {
		return m.keepUnknown(n, uses, source)
	}
	return source
}

func isComposite(n *need, kind cty.Type) bool {
	return len(n.fields) > 0 || kind.IsCollectionType() || kind.IsObjectType()
}

// fixed returns the value that a repair, the report or a condition settles.
func (m *maker) fixed(n *need, uses []use, kind cty.Type, nth int) (source string, fromReport bool) {
	if source := m.chosen[n.key]; source != "" {
		return source, false
	}
	if source := m.given[n.key]; source != "" {
		return source, true
	}
	if isComposite(n, kind) {
		return "", false
	}
	for _, u := range uses {
		if u.piece || nth > 0 || u.typeName == "" {
			continue
		}
		if source := cmp.Or(m.refused[squash(u.argument)], m.planned[squash(u.argument)], m.said[u.argument], m.said[n.name]); source != "" {
			return source, true
		}
	}
	for _, u := range n.uses {
		if u.literal != "" {
			return u.literal, false
		}
	}
	return "", false
}

func (m *maker) composite(n *need, kind cty.Type, uses []use, nth int) string {
	var items []string
	if kind.IsObjectType() {
		for name := range kind.AttributeTypes() {
			n.field(name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		field := elementOf(kind)
		if kind.IsObjectType() && kind.HasAttribute(name) {
			field = kind.AttributeType(name)
		}
		items = append(items, quote(name)+" = "+m.value(n.fields[name], field, nil, nth))
	}
	if len(n.fields) > 0 || kind.IsObjectType() {
		return "{ " + strings.Join(items, ", ") + " }"
	}
	element := n.each(kind)
	if kind.HasDynamicTypes() && slices.ContainsFunc(n.keys.uses, func(u use) bool { return u.kind == cty.String && !u.piece }) {
		kind = anyMap // the keys of a list are numbers
	}
	if n.over != "" && kind.IsMapType() {
		return fmt.Sprintf("{ for key, _ in %s : key => %s }", n.over, m.value(element, kind.ElementType(), uses, 0))
	}
	size := max(n.size, 2) // some bugs need a second item
	for _, u := range n.uses {
		size = max(size, m.sizes[cmp.Or(u.block, u.argument)])
	}
	for i := 0; i == 0 || i < size && m.items < maxItems && !m.single[n.key]; i++ {
		m.items++
		item := m.value(element, kind.ElementType(), uses, i)
		if kind.IsMapType() {
			item = m.key(n.keys, i) + " = " + item
		}
		items = append(items, item)
	}
	if kind.IsMapType() {
		return "{ " + strings.Join(items, ", ") + " }"
	}
	return "[" + strings.Join(slices.Compact(items), ", ") + "]"
}

func (m *maker) key(n *need, nth int) string {
	return m.withoutObjects().value(n, cty.String, []use{{early: true}}, nth)
}

func (m *maker) withoutObjects() *maker {
	literal := *m
	literal.real = func(string) bool { return false }
	return &literal
}

func (m *maker) scalar(n *need, kind cty.Type, uses []use, nth int) string {
	if slices.ContainsFunc(uses, func(u use) bool { return strings.HasPrefix(u.address, "provider.") }) {
		m = m.withoutObjects() // which the provider would have to create first
	}
	name := hintOf(n)
	byName := m.lookUp("."+name, kind, nth, namesAnObject.In(name))
	isARN := namesAnARN.In(name) && kind != cty.Number
	for _, u := range uses {
		source := m.lookUp(u.typeName+"."+u.argument, kind, nth, true)
		switch {
		case source == "" || u.piece:
		case isARN && byName != "" && isVague(standInFor(u.typeName+"."+u.argument)):
			return byName
		case isARN && !strings.HasPrefix(source, `"`) && !strings.HasSuffix(source, "arn"):
			return source[:strings.LastIndex(source, ".")] + ".arn"
		default:
			return source
		}
	}
	if byName != "" {
		return byName
	}
	switch kind {
	case cty.Bool:
		return strconv.FormatBool(m.variant.setsDefaults || switchesOn.In(name))
	case cty.Number:
		if slices.ContainsFunc(uses, func(u use) bool { return u.argument == "count" }) {
			return "2"
		}
		return strconv.Itoa(nth + 1)
	}
	// Short, and of letters and digits, which nearly every service allows in a name.
	key := n.key + strconv.Itoa(nth)
	if m.serial[key] == 0 {
		m.serial[key] = len(m.serial) + 1
	}
	return quote("example" + strconv.Itoa(m.serial[key]))
}

var (
	namesAnObject = pattern.New(`(?:^|_)(?:id|arn)s?$`)
	namesAnARN    = pattern.New(`(?:^|_)arns?$`)
	switchesOn    = pattern.New(`enable|create|^use_`)
	providerName  = pattern.New(`^(?:data\.)?[a-z]+_(\w+?)s?\.`)
)

// hintOf is the name that says what a need is: for data.aws_vpc.main.id, vpc_id.
func hintOf(n *need) string {
	if noun := providerName.Find(n.key); noun != nil {
		return noun[1] + "_" + n.name
	}
	return strings.ToLower(n.name)
}

// isComputed reports whether the reporter's own value was unknown until apply,
// as the outputs of modules and the attributes of resources are.
func isComputed(n *need) bool {
	root, _, _ := strings.Cut(n.key, ".")
	return root != "var" && root != "local" && root != "data"
}

// keepUnknown hides a value until apply, where Terraform allows that.
func (m *maker) keepUnknown(n *need, uses []use, source string) string {
	if !strings.HasPrefix(source, `"`) || slices.ContainsFunc(uses, func(u use) bool { return u.early || u.typeName == "" }) {
		return source
	}
	label := identifier(n.key) + "_" + strconv.Itoa(len(m.later)+1)
	m.later = append(m.later, fmt.Sprintf("resource \"terraform_data\" %q {\ninput = %s\n}\n", label, source))
	return "terraform_data." + label + ".output"
}
