package complete

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// dropBystander leaves out a resource that the report does not blame. If anything
// refers to it, a stand-in takes its place, or values when the emulator lacks its calls.
func (d *Draft) dropBystander(b *hclsyntax.Block, lacksCalls bool) bool {
	typeName := typeOf(b)
	if typeName == "" || d.isAffected(typeName) || !slices.ContainsFunc(d.Types(), d.isAffected) {
		return false
	}
	d.leaveOut(addressOf(b), "it cannot be created on the emulator")
	d.reduced, d.abandoned[typeName] = true, d.abandoned[typeName] || lacksCalls
	return true
}

// objectOfCall finds QueryDefinition in "logs:PutQueryDefinition".
var objectOfCall = pattern.New(`:[A-Z][a-z]+(\w+?)s?$`)

// AvoidGaps leaves out the bystanders and stand-ins whose types are named like
// calls that the emulator lacks, and reports whether there were any. It serves
// a probe that was ended before Terraform could say which resource made them.
func (d *Draft) AvoidGaps(calls []string) bool {
	makesOne := func(b *hclsyntax.Block) bool {
		return slices.ContainsFunc(calls, func(call string) bool {
			object := objectOfCall.Find(call)
			return object != nil && strings.HasSuffix(squash(typeOf(b)), squash(object[1]))
		})
	}
	for _, b := range blocksOf(slices.Concat(d.after, d.before)) {
		if makesOne(b) {
			d.dropBystander(b, true)
		}
	}
	changed := d.removeLeftOut()
	return d.standins.edit(func(root *block) {
		for _, b := range root.children {
			if makesOne(b.Block) {
				d.abandon(b)
			}
		}
	}) || changed
}

// abandon gives up a stand-in that cannot be created. What refers to it gets values instead.
func (d *Draft) abandon(standIn *block) {
	if typeName := typeOf(standIn.Block); typeName != "" {
		d.abandoned[typeName] = true
		maps.DeleteFunc(d.values.chosen, func(_, source string) bool { return strings.HasPrefix(source, typeName+".") })
		standIn.remove()
	}
}
