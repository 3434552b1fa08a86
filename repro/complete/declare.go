package complete

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

//go:embed catalog.tf
var catalogText string

// catalog holds the body of the stand-in for each type.
var catalog = sync.OnceValue(func() map[string]string {
	doc, bodies := mustParse("catalog.tf", catalogText), map[string]string{}
	for _, b := range doc.body.Blocks {
		bodies[typeOf(b)] = doc.text[b.OpenBraceRange.End.Byte:b.CloseBraceRange.Start.Byte]
	}
	return bodies
})

// flavours suit a stand-in to the argument that it feeds.
var flavours = []struct{ typeName, argument, setting string }{
	{"aws_lb", "network_load_balancer_arns", `load_balancer_type = "network"`},
	{"aws_lb", "gateway_load_balancer_arns", `load_balancer_type = "gateway"`},
	{"aws_lb", "target_arns", `load_balancer_type = "network"`},
}

// maxStandIns bounds what a report can have created for it.
const maxStandIns = 200

// canDeclare reports whether a missing block can be created. Other needs get a value.
func (d *Draft) canDeclare(address string) bool {
	typeName := address[:strings.LastIndex(address, ".")]
	provider, _, isResource := strings.Cut(typeName, "_")
	if strings.Contains(typeName, ".") || !isResource {
		_, listed := catalog()[typeName]
		return listed && !d.abandoned[typeName] && d.canRun(strings.TrimPrefix(provider, "data."))
	}
	return d.canRun(provider) && !d.abandoned[typeName]
}

// declare adds the missing blocks among needs, and reports whether there were any.
func (d *Draft) declare(needs map[string]*need) bool {
	var text strings.Builder
	count := len(d.standins.body.Blocks)
	for _, address := range slices.Sorted(maps.Keys(needs)) {
		if d.canDeclare(address) && count < maxStandIns {
			count++
			text.WriteString(d.standInBlock(address, needs[address], count) + "\n")
		}
	}
	return d.standins.set(d.standins.text + text.String())
}

// parents are the types whose children must agree on them: a method's resource
// has to lie in the method's own API.
var parents = []string{"aws_api_gateway_rest_api", "aws_api_gateway_resource", "aws_apigatewayv2_api", "aws_cognito_user_pool", "aws_ecs_cluster"}

// shareParents points stand-ins at the parent that the report names, if there is just one.
func (d *Draft) shareParents() {
	for _, typeName := range parents {
		named := slices.DeleteFunc(blocksOf(append(slices.Clone(d.after), d.standins)), func(b *hclsyntax.Block) bool { return typeOf(b) != typeName })
		if len(named) == 1 && named[0].Body.Attributes["count"] == nil && named[0].Body.Attributes["for_each"] == nil {
			d.values.parents[typeName] = addressOf(named[0])
			d.standins.set(strings.ReplaceAll(d.standins.text, typeName+"."+standInLabel(0)+".", addressOf(named[0])+"."))
		}
	}
}

func (d *Draft) standInBlock(address string, n *need, serial int) string {
	typeName := address[:strings.LastIndex(address, ".")]
	body := d.place.move(catalog()[strings.Replace(typeName, "aws_alb", "aws_lb", 1)])
	if provider, _, aliased := strings.Cut(d.place.provider, "."); aliased && strings.Contains(typeName, provider+"_") {
		body = "provider = " + d.place.provider + "\n" + strings.TrimLeft(body, "\n")
	}
	for _, f := range flavours {
		if f.typeName == typeName && slices.ContainsFunc(n.all(), func(part *need) bool {
			return slices.ContainsFunc(part.uses, func(u use) bool { return u.argument == f.argument })
		}) {
			body += f.setting + "\n"
		}
	}
	// Copies are numbered ten apart, and the second of a pair is odd, so that two subnets differ in zone.
	first := serial * 10 % 240
	if strings.HasSuffix(address, standInLabel(1)) {
		first++
	}
	number, repeat := strconv.Itoa(first), ""
	switch keys := instanceKeys(n); {
	case n.over != "":
		repeat, number = "for_each = "+n.over, fmt.Sprintf("(%d + index([for key, _ in %s : key], each.key))", first, n.over)
	case n.element != nil && n.kind.IsMapType():
		repeat, number = "for_each = { first = 0, second = 1 }", fmt.Sprintf("(%d + each.value)", first)
	case n.element != nil:
		repeat, number = fmt.Sprintf("count = %d", max(n.size, 2)), fmt.Sprintf("(%d + count.index)", first)
	case len(keys) > 0:
		repeat, number = "for_each = { "+strings.Join(keys, ", ")+" }", fmt.Sprintf("(%d + each.value)", first)
	}
	text := number
	if repeat != "" {
		text, repeat = "${"+number+"}", "\n"+repeat
	}
	body = strings.NewReplacer("NUMBER", number, "SERIAL", text).Replace(body)
	return header(address) + " {" + repeat + "\n" + strings.TrimLeft(body, "\n") + "}\n"
}

// instanceKeys returns the items of a for_each when the references are like aws_subnet.a["x"].id.
func instanceKeys(n *need) []string {
	var items []string
	for i, key := range slices.Sorted(maps.Keys(n.fields)) {
		if inner := n.fields[key].fields; inner["id"] != nil || inner["arn"] != nil || inner["name"] != nil {
			items = append(items, fmt.Sprintf("%s = %d", quote(key), i))
		}
	}
	return items
}
