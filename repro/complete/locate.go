package complete

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// locate returns the need that an expression is, if it is one.
func (s *survey) locate(expr hclsyntax.Expression, u use, in scope) *need {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if n, bound := in.names[e.Traversal.RootName()]; bound {
			return descend(n, e.Traversal[1:])
		}
		root, rest := rootOf(e.Traversal)
		if local, ok := s.locals[root]; ok {
			return s.follow(root, local, rest, u)
		}
		if root != "" && !s.declared[root] {
			return descend(s.need(root), rest)
		}
	case *hclsyntax.RelativeTraversalExpr:
		return descend(s.locate(e.Source, u, in), e.Traversal)
	case *hclsyntax.IndexExpr:
		return s.index(e.Collection, e.Key, u, in)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "lookup" && len(e.Args) == 2 {
			return s.index(e.Args[0], e.Args[1], u, in)
		}
	case *hclsyntax.SplatExpr:
		if n := s.locate(e.Source, u, in); n != nil {
			part := n.each(anyList)
			if each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok {
				part = descend(part, each.Traversal)
			}
			part.uses = append(part.uses, u.shaped(anything))
			return newNeed("", "")
		}
	case *hclsyntax.TemplateWrapExpr:
		return s.locate(e.Wrapped, u, in)
	case *hclsyntax.ParenthesesExpr:
		return s.locate(e.Expression, u, in)
	}
	return nil
}

var (
	keyOfEach = pattern.New(`^each\.(?:key|value(?:\.\w+)*)$`)
	keyByName = pattern.New(`^(?:(?:var|local)\.\w+|terraform\.workspace|data\.aws_region\.\w+\.\w+)$`)
)

// index returns the item of a need, and sees to it that the need has that key.
func (s *survey) index(collection, key hclsyntax.Expression, u use, in scope) *need {
	n := s.locate(collection, u, in)
	if name, fixed := hclsafe.String(key); n == nil || fixed {
		return descend(n, hcl.Traversal{hcl.TraverseIndex{Key: cty.StringVal(name)}})
	}
	s.walk(key, u.as(anything), in)
	switch source := in.doc.source(key.Range()); {
	case keyByName.In(source) && !n.kind.IsListType():
		n.over = fmt.Sprintf("toset([tostring(%s)])", source)
	case !keyOfEach.In(source) || in.forEach == "":
		return n.each(anyList)
	case strings.Contains(in.forEach, n.key):
	case source == "each.key":
		n.over = in.forEach
	default:
		n.over = fmt.Sprintf("toset([for each in [for k, v in %s : { key = k, value = v }] : tostring(%s)])", in.forEach, source)
	}
	return n.each(anyMap)
}

// follow passes a use through a local to what the local is made of.
func (s *survey) follow(root string, local placed, rest hcl.Traversal, u use) *need {
	visit := [2]string{root, u.address + "." + u.argument}
	if s.followed[visit] || len(s.followed) > 10_000 {
		return nil
	}
	s.followed[visit] = true
	in := scope{doc: local.doc, names: map[string]*need{}}
	if n := s.locate(local.Expression, u, in); n != nil {
		return descend(n, rest)
	}
	if len(rest) == 0 {
		s.walk(local.Expression, u, in)
	}
	return nil
}

// maxReference bounds how deep a value can be made.
const maxReference = 500

func descend(n *need, steps hcl.Traversal) *need {
	for _, step := range steps {
		if n == nil || len(n.key) > maxReference {
			return nil
		}
		switch step := step.(type) {
		case hcl.TraverseAttr:
			n = n.field(step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				n = n.field(step.Key.AsString())
			} else if step.Key.Type() == cty.Number {
				index, _ := step.Key.AsBigFloat().Int64()
				n.size = max(n.size, int(min(index, 7))+1)
				n = n.each(anyList)
			}
		}
	}
	return n
}

// rootOf splits a reference into the address of what it names and the rest.
func rootOf(traversal hcl.Traversal) (string, hcl.Traversal) {
	names, length := []string{traversal.RootName()}, 2
	switch names[0] {
	case "data", "ephemeral":
		length = 3
	case "var", "local", "module":
	default:
		if !strings.Contains(names[0], "_") {
			return "", nil
		}
	}
	for _, step := range traversal[1:min(length, len(traversal))] {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	if len(names) < length {
		return "", nil
	}
	return strings.Join(names, "."), traversal[length:]
}
