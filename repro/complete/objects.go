package complete

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// supplyObject answers an error which says that the emulator lacks something
// of the reporter's account.
func (d *Draft) supplyObject(f fault) bool {
	if strings.HasPrefix(typeOf(f.block.top().Block), "data.") {
		return d.supplyData(f)
	}
	// A string of the block that the error repeats is the name of what is missing.
	replaced := false
	for _, b := range f.block.top().all() {
		b.rewrite(func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
			text, _ := hclsafe.String(node)
			argument := typeOf(b.top().Block) + "." + attribute.Name
			if len(text) < 4 || !strings.Contains(f.text, text[strings.LastIndexAny(text, "/:")+1:]) || !d.namesObject(argument) {
				return ""
			}
			replaced = true
			d.record(b.subject(attribute.Name), "`%s` replaced, since it names something that the emulator lacks", text)
			return d.standInLocal(b, attribute.Name)
		})
	}
	return replaced
}

// callsAPI matches the errors that come back from the emulator.
var callsAPI = pattern.New(`(?i)status ?code|api error|exception`)

// supplyUnnamedObjects answers an error of the emulator that does not say what
// is missing: every object that the resource names is made real.
func (d *Draft) supplyUnnamedObjects(f fault) (supplied bool) {
	top := f.block.top()
	for _, m := range d.values.last {
		text, isText := strings.CutPrefix(strings.TrimSuffix(m.source, `"`), `"`)
		if slices.ContainsFunc(m.uses, func(u use) bool { return u.early }) {
			continue // an object's attributes are unknown at plan time
		}
		for _, u := range m.uses {
			if !isText || u.piece || u.address != addressOf(top.Block) || d.values.chosen[m.key] != "" {
				continue
			}
			if reference := d.objectFor(f, u.argument, text); reference != "" {
				d.values.chosen[m.key], supplied = reference, true
			}
		}
	}
	for _, b := range top.all() {
		b.rewrite(func(attribute *hclsyntax.Attribute, node hclsyntax.Node) string {
			text, _ := hclsafe.String(node)
			if _, inCall := attribute.Expr.(*hclsyntax.FunctionCallExpr); text == "" || inCall || b.doc == d.standins {
				return ""
			}
			reference := d.objectFor(f, attribute.Name, text)
			if reference != "" {
				supplied = true
				d.record(b.subject(attribute.Name), "`%s` replaced by `%s`", text, reference)
			}
			return reference
		})
	}
	return supplied
}

// arnTypes gives the type of object behind an ARN's service and kind of resource.
var arnTypes = map[string]string{
	"acm:certificate": "aws_acm_certificate", "dynamodb:table": "aws_dynamodb_table", "ecs:cluster": "aws_ecs_cluster",
	"elasticloadbalancing:listener": "aws_lb_listener", "elasticloadbalancing:loadbalancer": "aws_lb", "elasticloadbalancing:targetgroup": "aws_lb_target_group",
	"events:event-bus": "aws_cloudwatch_event_bus", "iam:policy": "aws_iam_policy", "iam:role": "aws_iam_role", "kinesis:stream": "aws_kinesis_stream",
	"kms:key": "aws_kms_key", "lambda:function": "aws_lambda_function", "logs:log-group": "aws_cloudwatch_log_group", "s3:": "aws_s3_bucket",
	"secretsmanager:secret": "aws_secretsmanager_secret", "sns:": "aws_sns_topic", "sqs:": "aws_sqs_queue",
}

// ownARN does not match what AWS itself owns, which the emulator has.
var ownARN = pattern.New(`^arn:[\w-]+:([\w-]+):[^:]*:\d*:(?:([\w-]+)[:/])?`)

// objectFor returns a reference to a stand-in for the object that a value names,
// if its ARN or the name of its argument tells the type.
func (d *Draft) objectFor(f fault, argument, text string) string {
	typeName, attribute := "", "arn"
	switch arn := ownARN.Find(text); {
	case arn != nil && !strings.Contains(text, ":role/any"):
		typeName = arnTypes[arn[1]+":"+arn[2]]
	case arn != nil || !strings.HasPrefix(text, "arn:") && !strings.ContainsAny(text, " {"):
		typeName, attribute = d.typeNamedBy(f, argument)
	}
	if typeName == "" || typeName == typeOf(f.block.top().Block) || d.provider != aws || d.abandoned[typeName] {
		return ""
	}
	return d.values.reference(typeName, 0, attribute)
}

// typeNamedBy finds the type that an argument refers to, if the error speaks of it:
// for the app_name of an aws_codedeploy_deployment_group, an aws_codedeploy_app.
func (d *Draft) typeNamedBy(f fault, argument string) (typeName, attribute string) {
	noun, attribute := argument, "id"
	for _, suffix := range []string{"id", "arn", "name"} {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(argument, "s"), "_"+suffix); ok {
			noun, attribute = rest, suffix
		}
	}
	if !strings.Contains(squash(f.text), squash(noun)) {
		return "", ""
	}
	var candidates []string
	owner := typeOf(f.block.top().Block)
	for i := len(owner) - 1; i > 0; i-- {
		if owner[i] == '_' {
			candidates = append(candidates, owner[:i+1]+noun)
		}
	}
	d.schemas.learn(candidates)
	for _, candidate := range candidates {
		if schema := d.schemas.blocks[candidate]; schema != nil && schema.Attributes[attribute] != nil {
			return candidate, attribute
		} else if schema != nil && attribute == "name" {
			return candidate, "id"
		}
	}
	return "", ""
}

func (d *Draft) namesObject(argument string) bool {
	entry := standInFor(argument)
	return entry != nil && entry.creates(argument) && d.provider == aws
}
