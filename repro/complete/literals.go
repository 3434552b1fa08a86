package complete

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// account is the emulator's own.
const account = "123456789012"

var (
	placeholder   = pattern.New(`^(?:\.{3,}|…|<[^<>]*>|\[?(?i:redacted|removed|masked|snip|omitted)\]?|[xX*]{3,}|arn:[^<]*(?:\.{3}|…)|arn:aws:(?:x+|<.*>))$`)
	hiddenAccount = pattern.New(`(arn:[\w-]+:[\w-]*:[^:"]*:)(?:[\dxX*#]*[xX*#][\dxX*#]*|<[^<>:]*>|\[[^\[\]:]*\]|\{[^{}:]*\}|[A-Z_]{4,}|(?i:redacted|account[-_]?(?:id|number)?)|\d{1,11})(:)`)
	hiddenRegion  = pattern.New(`(arn:[\w-]+:[\w-]*:)(?:[xX*]{2,}[xX*-]*|<[^<>:]*>|(?i:region|redacted))(:)`)
	objectID      = pattern.New(`^(vpc|subnet|sg|rtb|igw|vgw|cgw|tgw|eni|nat|eipalloc|vol|lt|acl|ami|i)-(?:[0-9a-fxX*.]{3,}|<.*>|(?i:redacted))$`)
)

// idTypes gives the type of object behind each prefix of an ID.
var idTypes = map[string]string{
	"vpc": "aws_vpc", "subnet": "aws_subnet", "sg": "aws_security_group", "rtb": "aws_route_table", "igw": "aws_internet_gateway",
	"vgw": "aws_vpn_gateway", "cgw": "aws_customer_gateway", "tgw": "aws_ec2_transit_gateway", "eni": "aws_network_interface", "nat": "aws_nat_gateway",
	"eipalloc": "aws_eip", "vol": "aws_ebs_volume", "lt": "aws_launch_template", "acl": "aws_network_acl", "i": "aws_instance",
}

// replaceLiterals replaces values that were blanked out, or that name objects
// of the reporter's account, and supplies the files that the reporter has.
func (d *Draft) replaceLiterals(doc *document, files repro.Files) {
	if text := hiddenRegion.Replace(hiddenAccount.Replace(doc.text, "${1}"+account+"$2"), "${1}us-east-1$2"); doc.set(text) {
		d.record(doc.name, "filled in the accounts and regions that were blanked out of ARNs")
	}
	objects := map[string]string{}
	doc.edit(func(root *block) {
		for _, b := range root.all() {
			if b.Type == "variable" {
				d.dropStandInDefault(b)
				continue
			}
			b.rewrite(func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
				if d.decodesMissingFile(b, attribute, node, files) {
					d.record(b.subject(attribute.Name), "`%s` replaced by a value, since the file is not shown", doc.source(node.Range()))
					return d.standInLocal(b, attribute.Name)
				}
				if file := fileRead(b, attribute, node); file != nil {
					return d.supplyFile(doc, node, file, files, typeOf(b.top().Block)+"."+attribute.Name)
				}
				text, _ := hclsafe.String(node)
				replacement := d.replacementOf(b, attribute.Name, text, objects)
				if replacement != "" {
					d.record(b.subject(attribute.Name), "`%s` replaced by `%s`", text, replacement)
				}
				return replacement
			})
		}
	})
}

// replacementOf returns what replaces a string, if anything does.
func (d *Draft) replacementOf(b *block, argument, text string, objects map[string]string) string {
	emulated := d.provider == aws && strings.HasPrefix(strings.TrimPrefix(typeOf(b.top().Block), "data."), "aws_") || b.Type == "locals"
	switch id := objectID.Find(text); {
	case placeholder.In(text):
		return d.standInLocal(b, argument)
	case !emulated || d.provider != aws:
	case id != nil && id[1] == "ami":
		if text != image {
			return quote(image)
		}
	case id != nil:
		if objects[text] == "" {
			objects[text] = idTypes[id[1]] + "." + standInLabel(countPrefixed(objects, id[1]+"-")) + ".id"
		}
		return objects[text]
	case argument == "role" && typeOf(b.Block) == "aws_lambda_function" && strings.HasPrefix(text, "arn:"):
		// The provider retries for minutes when the role does not exist.
		return "aws_iam_role." + standInLabel(0) + ".arn"
	}
	return ""
}

func countPrefixed(objects map[string]string, prefix string) (n int) {
	for id := range objects {
		if strings.HasPrefix(id, prefix) {
			n++
		}
	}
	return n
}

// dropStandInDefault lets a variable whose default is no real value get one that fits.
func (d *Draft) dropStandInDefault(variable *block) {
	if value := variable.Body.Attributes["default"]; value != nil && d.holdsStandIn(value.Expr) {
		variable.write.RemoveAttribute("default")
	}
}

func (d *Draft) holdsStandIn(expr hclsyntax.Expression) bool {
	if list, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return slices.ContainsFunc(list.Exprs, d.holdsStandIn)
	}
	text, _ := hclsafe.String(expr)
	return placeholder.In(text) || d.provider == aws && objectID.In(text)
}
