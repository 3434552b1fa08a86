package complete

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
)

// supplyData creates what an affected data source looks up. Any other, or one
// that still finds nothing, gives way to values.
func (d *Draft) supplyData(data *block) bool {
	address, typeName := addressOf(data.Block), typeOf(data.Block)
	_, tried := d.twinned[address]
	if affected := slices.Contains(d.affected, typeName); affected && !tried {
		twin := d.twinOf(data)
		d.twinned[address] = twin
		d.record(address, "given something to find")
		return true
	} else if affected {
		return false
	}
	d.leaveOut(address, "the emulator lacks what it looks up")
	return true
}

// twinOf returns a resource with the arguments by which a data source finds
// it, and makes the data source wait for it.
func (d *Draft) twinOf(data *block) string {
	typeName := data.Labels[0]
	if _, listed := catalog()[typeName]; !listed && d.schemas.learn([]string{typeName}) && d.schemas.blocks[typeName] == nil {
		typeName = strings.TrimSuffix(typeName, "s") // aws_subnets finds an aws_subnet
	}
	// The reporter may show the object, which lives in another state.
	for _, b := range blocksOf(d.after) {
		if typeOf(b) == typeName && !closure(d.after, func(other *hclsyntax.Block) bool { return other == b })[addressOf(data.Block)] {
			data.set("depends_on", "["+addressOf(b)+"]")
			return ""
		}
	}
	d.schemas.learn([]string{typeName})
	address := typeName + ".behind_" + identifier(data.Labels[1])
	twin := mustParse(standinsFile, d.standInBlock(address, newNeed("", ""), len(d.standins.body.Blocks)+len(d.twinned)+1))
	twin.edit(func(root *block) {
		for _, attribute := range attributesOf(data.Body) {
			schema := d.schemas.blocks[typeName]
			if schema == nil || schema.Attributes[attribute.Name] == nil {
				continue
			}
			if a := schema.Attributes[attribute.Name]; attribute.Name != "id" && (a.Required || a.Optional) {
				root.children[0].set(attribute.Name, data.doc.source(attribute.Expr.Range()))
			} else {
				data.set(attribute.Name, address+"."+attribute.Name)
			}
		}
		if tags := tagsOfFilters(data); tags != "" {
			root.children[0].set("tags", "{\n"+tags+"}")
		}
	})
	data.set("depends_on", "["+address+"]")
	return twin.text
}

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
	for address, text := range d.twinned {
		d.standins.set(d.standins.text + text)
		d.twinned[address] = ""
	}
}
