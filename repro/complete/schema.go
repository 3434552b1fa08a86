package complete

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/hclsafe"
)

// A schemaCache holds the schemas of the types in use. Without one, values
// follow from names alone.
type schemaCache struct {
	fetch  Schemas
	blocks map[string]*tfjson.SchemaBlock
}

// learn fetches the schemas that it has not asked for yet, and reports whether there were any.
func (c *schemaCache) learn(types []string) bool {
	if c.blocks == nil {
		c.blocks = map[string]*tfjson.SchemaBlock{}
	}
	var unknown []string
	for _, name := range types {
		if _, asked := c.blocks[name]; !asked {
			c.blocks[name], unknown = nil, append(unknown, name)
		}
	}
	if len(unknown) == 0 {
		return false
	}
	schemas := c.fetch(Stub(unknown))
	for _, name := range unknown {
		c.blocks[name] = SchemaOf(schemas, name)
	}
	return true
}

// Stub is a configuration that declares the types and nothing else.
func Stub(types []string) repro.Files {
	var text strings.Builder
	for _, name := range types {
		fmt.Fprintf(&text, "%s {}\n", header(name+".stub"))
	}
	return repro.Files{mainFile: text.String()}
}

// SchemaOf returns the schema of a type such as "aws_vpc" or "data.aws_vpc", or nil.
func SchemaOf(schemas *tfjson.ProviderSchemas, typeName string) *tfjson.SchemaBlock {
	if schemas == nil {
		return nil
	}
	for _, provider := range schemas.Schemas {
		if provider == nil {
			continue
		}
		schema := provider.ResourceSchemas[typeName]
		if name, isData := strings.CutPrefix(typeName, "data."); isData {
			schema = provider.DataSourceSchemas[name]
		}
		if schema != nil {
			return schema.Block
		}
	}
	return nil
}

func (c *schemaCache) block(typeName string, path []string) *tfjson.SchemaBlock {
	block := c.blocks[typeName]
	for _, name := range path {
		if block == nil || block.NestedBlocks[name] == nil {
			return nil
		}
		block = block.NestedBlocks[name].Block
	}
	return block
}

// isArgument reports whether an attribute of a type can be set.
func (c *schemaCache) isArgument(typeName, name string) bool {
	return c.isOptional(typeName, nil, name) || c.blocks[typeName].Attributes[name].Required
}

// isOptional reports whether an argument or a nested block may be left out.
func (c *schemaCache) isOptional(typeName string, path []string, name string) bool {
	block := c.block(typeName, path)
	return block != nil && (block.Attributes[name] != nil && block.Attributes[name].Optional || block.NestedBlocks[name] != nil && block.NestedBlocks[name].MinItems == 0)
}

func (c *schemaCache) typeOf(typeName string, path []string, argument string) cty.Type {
	// Some attributes, which hold lists of objects, may be written as blocks.
	path = append(slices.Clone(path), argument)
	for i, name := range path {
		if block := c.block(typeName, path[:i]); block != nil && block.Attributes[name] != nil {
			return fieldType(leastType(block.Attributes[name]), path[i+1:])
		}
	}
	return anything
}

func fieldType(kind cty.Type, path []string) cty.Type {
	for _, name := range path {
		if kind = elementOf(kind); !kind.IsObjectType() || !kind.HasAttribute(name) {
			return anything
		}
		kind = kind.AttributeType(name)
	}
	return kind
}

// leastType leaves out the nested attributes that need no value.
func leastType(attribute *tfjson.SchemaAttribute) cty.Type {
	nested := attribute.AttributeNestedType
	if nested == nil {
		return attribute.AttributeType
	}
	required := map[string]cty.Type{}
	for name, inner := range nested.Attributes {
		if inner.Required {
			required[name] = leastType(inner)
		}
	}
	switch object := cty.Object(required); nested.NestingMode {
	case tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet:
		return cty.List(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}

// declaredType is the type constraint of a variable. Optional attributes need
// no value, so their defaults are never evaluated here.
func declaredType(variable *hclsyntax.Block) cty.Type {
	if attribute := variable.Body.Attributes["type"]; attribute != nil {
		return constraint(attribute.Expr)
	}
	return anything
}

func constraint(expr hclsyntax.Expression) cty.Type {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 {
		kind, _ := typeexpr.TypeConstraint(expr)
		return kind
	}
	switch inner := call.Args[0]; call.Name {
	case "list":
		return cty.List(constraint(inner))
	case "set":
		return cty.Set(constraint(inner))
	case "map":
		return cty.Map(constraint(inner))
	}
	object, ok := call.Args[0].(*hclsyntax.ObjectConsExpr)
	if !ok {
		return anything
	}
	fields := map[string]cty.Type{}
	for _, item := range object.Items {
		if call, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); !ok || call.Name != "optional" {
			fields[keyName(item.KeyExpr)] = constraint(item.ValueExpr)
		}
	}
	return cty.Object(fields)
}

// keyName is the name of an object's key, or empty when it is computed.
func keyName(key hclsyntax.Expression) string {
	wrapper, ok := key.(*hclsyntax.ObjectConsKeyExpr)
	if !ok {
		return ""
	}
	if reference, ok := wrapper.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) == 1 {
		return reference.Traversal.RootName()
	}
	name, _ := hclsafe.String(wrapper.Wrapped)
	return name
}
