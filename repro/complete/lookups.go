package complete

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
)

// A twin is the resource that a data source is to find.
type twin struct {
	address string
	// text declares it, until it has been added to the stand-ins.
	text string
	// pointedAt is set once the data source asks for it outright.
	pointedAt bool
}

func (t *twin) typeName() string {
	name, _, _ := strings.Cut(t.address, ".")
	return name
}

// supplyData gives an affected data source something to find: first by the
// reporter's own criteria, then outright. Any other gives way to values.
func (d *Draft) supplyData(f fault) bool {
	data := f.block.top()
	address := addressOf(data.Block)
	switch t := d.twins[address]; {
	case !slices.Contains(d.affected, typeOf(data.Block)) && !d.isOnlyAffected(data):
		d.leaveOut(address, "the emulator lacks what it looks up")
	case t == nil:
		d.twins[address] = d.twinOf(data)
		data.set("depends_on", "["+d.twins[address].address+"]")
		d.record(address, "given something to find")
	case t.text != "": // by another error of this round
	case !t.pointedAt && !f.isSymptom: // or else the criteria are the trigger
		t.pointedAt, d.reduced = true, true
		d.pointAt(data, t)
		d.record(address, "made to look up `%s`, since its criteria find nothing", t.address)
	default:
		return false
	}
	return true
}

// isOnlyAffected reports whether the report blames a type without saying that it means the data source.
func (d *Draft) isOnlyAffected(data *block) bool {
	return slices.Contains(d.affected, data.Labels[0]) && !slices.Contains(d.Types(), data.Labels[0])
}

// twinOf returns a resource with the arguments by which a data source finds it.
func (d *Draft) twinOf(data *block) *twin {
	// aws_subnets and aws_subnet_ids find an aws_subnet.
	types := []string{data.Labels[0], strings.TrimSuffix(data.Labels[0], "_ids"), strings.TrimSuffix(data.Labels[0], "s")}
	d.schemas.learn(types)
	typeName := types[max(slices.IndexFunc(types, func(name string) bool { return d.schemas.blocks[name] != nil }), 0)]
	// The reporter may show the object, which lives in another state.
	for _, b := range blocksOf(d.after) {
		if typeOf(b) == typeName && !closure(d.after, func(other *hclsyntax.Block) bool { return other == b })[addressOf(data.Block)] {
			return &twin{address: addressOf(b)}
		}
	}
	t := &twin{address: typeName + ".behind_" + identifier(data.Labels[1])}
	doc := mustParse(standinsFile, d.standInBlock(t.address, newNeed("", ""), len(d.standins.body.Blocks)+len(d.twins)+1))
	doc.edit(func(root *block) {
		for _, attribute := range attributesOf(data.Body) {
			switch name := d.counterpart(t, attribute.Name); {
			case name == "":
			case name != "id" && d.schemas.isArgument(typeName, name):
				root.children[0].set(name, data.doc.source(attribute.Expr.Range()))
			default:
				data.set(attribute.Name, t.address+"."+name)
			}
		}
		if tags := tagsOfFilters(data); tags != "" {
			root.children[0].set("tags", "{\n"+tags+"}")
		}
	})
	t.text = doc.text
	return t
}

// counterpart returns the twin's attribute for an argument of its data source:
// the user_name of an aws_iam_user is its name.
func (d *Draft) counterpart(t *twin, argument string) string {
	names := []string{argument, argument + "_name"}
	if i := strings.LastIndex(argument, "_"); i > 0 && strings.HasSuffix(t.typeName(), "_"+argument[:i]) {
		names = append(names, argument[i+1:])
	}
	for _, name := range names {
		if schema := d.schemas.blocks[t.typeName()]; schema != nil && schema.Attributes[name] != nil {
			return name
		}
	}
	return ""
}

// pointAt replaces a data source's optional criteria by the twin's ID, ARN or name.
func (d *Draft) pointAt(data *block, t *twin) {
	for _, child := range data.children {
		child.remove()
	}
	typeName := typeOf(data.Block)
	for name := range data.Body.Attributes {
		if d.schemas.isOptional(typeName, nil, name) && name != "owners" {
			data.write.RemoveAttribute(name)
		}
	}
	if data.Body.Attributes["owners"] != nil {
		data.set("owners", `["self"]`)
	}
	schema := d.schemas.blocks[typeName]
	if schema == nil {
		return
	}
	for _, want := range []string{"zone_id", "id", "arn", "name"} {
		for _, name := range slices.Sorted(maps.Keys(schema.Attributes)) {
			// Every schema has an id, which most data sources refuse.
			if name != "id" && d.counterpart(t, name) == want && schema.Attributes[name].Optional {
				data.set(name, t.address+"."+want)
				return
			}
		}
	}
	if schema.NestedBlocks["filter"] != nil {
		data.add(fmt.Sprintf("filter {\nname = %q\nvalues = [%s.id]\n}", filterNouns.Replace(t.typeName())+"-id", t.address))
	}
}

// filterNouns turns a type into what EC2's filters call it.
var filterNouns = strings.NewReplacer("aws_ami", "image", "aws_security_", "", "aws_ebs_", "", "aws_ec2_", "", "aws_", "", "_", "-")

func tagsOfFilters(data *block) (items string) {
	for _, filter := range data.children {
		name, values := filter.Body.Attributes["name"], filter.Body.Attributes["values"]
		if name == nil || values == nil {
			continue
		}
		text, _ := hclsafe.String(name.Expr)
		if key, ok := strings.CutPrefix(text, "tag:"); ok {
			items += quote(key) + " = element(" + data.doc.source(values.Expr.Range()) + ", 0)\n"
		}
	}
	return items
}

// addTwins adds the twins that a round of repairs made, once no edit of the stand-ins is under way.
func (d *Draft) addTwins() {
	for _, address := range slices.Sorted(maps.Keys(d.twins)) {
		d.standins.set(d.standins.text + d.twins[address].text)
		d.twins[address].text = ""
	}
}
