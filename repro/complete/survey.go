package complete

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfbisect/tfbisect/repro/hclsafe"
	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A survey finds the needs of some documents.
type survey struct {
	schemas  *schemaCache
	declared map[string]bool
	locals   map[string]placed
	needs    map[string]*need
	// followed keeps each local from being followed twice for one argument.
	followed map[[2]string]bool
}

// placed is an expression with the document that holds it.
type placed struct {
	hclsyntax.Expression
	doc *document
}

// A scope is where an expression stands. Its names are those that for_each,
// dynamic blocks and for expressions bind; they map to nil unless they range over a need.
type scope struct {
	doc     *document
	names   map[string]*need
	forEach string
}

func (s scope) with(name string, n *need) scope {
	s.names = maps.Clone(s.names)
	s.names[name] = n
	return s
}

func (d *Draft) survey(docs []*document) map[string]*need {
	s := &survey{schemas: &d.schemas, declared: d.setByFiles(), locals: map[string]placed{}, needs: map[string]*need{}, followed: map[[2]string]bool{}}
	for _, doc := range docs {
		for _, b := range doc.body.Blocks {
			switch address := addressOf(b); {
			case b.Type == "locals":
				for name, attribute := range b.Body.Attributes {
					s.declared["local."+name], s.locals["local."+name] = true, placed{attribute.Expr, doc}
				}
			case b.Type != "variable" || b.Body.Attributes["default"] != nil && !d.values.overrides(b, doc) || s.declared[address]:
				s.declared[address] = true
			case len(b.Labels) == 1:
				s.need(address).narrow(declaredType(b))
			}
		}
	}
	// Resources go first: they say the most about a value.
	for _, typed := range []bool{true, false} {
		for _, doc := range docs {
			for _, b := range doc.body.Blocks {
				if typed == (typeOf(b) != "") && !slices.Contains([]string{"variable", "terraform", "moved", "removed"}, b.Type) {
					s.block(b, nil, use{typeName: typeOf(b), address: addressOf(b), file: doc.name}, scope{doc: doc, names: map[string]*need{}})
				}
			}
		}
	}
	return s.needs
}

func (s *survey) need(root string) *need {
	if s.needs[root] == nil {
		name := root[strings.LastIndex(root, ".")+1:]
		s.needs[root] = newNeed(root, name)
	}
	return s.needs[root]
}

func (s *survey) block(b *hclsyntax.Block, path []string, at use, in scope) {
	if forEach := b.Body.Attributes["for_each"]; forEach != nil {
		iterator, kind := "each", anyMap
		if b.Type == "dynamic" && len(b.Labels) == 1 {
			iterator, kind = b.Labels[0], anyList
			if named := b.Body.Attributes["iterator"]; named != nil {
				iterator = hcl.ExprAsKeyword(named.Expr)
			}
		} else {
			in.forEach = in.doc.source(forEach.Expr.Range())
		}
		u := at.as(anything)
		u.argument, u.line, u.early = "for_each", forEach.SrcRange.Start.Line, true
		key, value := s.iterate(forEach.Expr, kind, u, in)
		in = in.with(iterator, &need{fields: map[string]*need{"key": cmp.Or(key, newNeed("", "")), "value": cmp.Or(value, newNeed("", ""))}})
	}
	for _, attribute := range attributesOf(b.Body) {
		u := at
		u.argument, u.line, u.kind = attribute.Name, attribute.SrcRange.Start.Line, s.schemas.typeOf(at.typeName, path, attribute.Name)
		u.optional = s.schemas.isOptional(at.typeName, path, attribute.Name)
		switch attribute.Name {
		case "for_each", "iterator", "ignore_changes", "providers":
			continue
		case "count":
			u.kind, u.early = cty.Number, true
		case "provider":
			if len(path) == 0 {
				continue
			}
		}
		s.walk(attribute.Expr, u, in)
	}
	for _, child := range b.Body.Blocks {
		inner := append(slices.Clone(path), child.Type)
		if child.Type == "dynamic" && len(child.Labels) == 1 {
			inner[len(path)] = child.Labels[0]
		} else if b.Type == "dynamic" {
			inner = path
		}
		s.block(child, inner, at, in)
	}
}

// iterate returns the needs behind the keys and values of a collection.
func (s *survey) iterate(collection hclsyntax.Expression, kind cty.Type, u use, in scope) (key, value *need) {
	switch e := collection.(type) {
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "toset" && len(e.Args) == 1 {
			_, value := s.iterate(e.Args[0], anyList, u, in)
			return value, value
		}
		if slices.Contains([]string{"try", "coalesce", "tomap", "merge"}, e.Name) && len(e.Args) > 0 {
			for _, other := range e.Args[1:] {
				s.walk(other, u.shaped(kind), in)
			}
			return s.iterate(e.Args[0], kind, u, in)
		}
	case *hclsyntax.ConditionalExpr:
		taken, other := s.branch(e, u, in)
		s.walk(other, u.shaped(kind), in)
		return s.iterate(taken, kind, u, in)
	case *hclsyntax.ForExpr:
		if key, value := s.loop(e, u, in); in.doc.source(e.ValExpr.Range()) == e.ValVar {
			return key, value
		}
		return nil, nil
	case *hclsyntax.TupleConsExpr:
		if len(e.Exprs) == 1 {
			if n := s.locate(e.Exprs[0], u, in); n != nil {
				return nil, n
			}
		}
	}
	if n := s.locate(collection, u, in); n != nil {
		n.uses = append(n.uses, u)
		if value = n.each(kind); n.kind.IsSetType() {
			return value, value
		}
		return n.keys, value
	}
	s.walk(collection, u.shaped(kind), in)
	return nil, nil
}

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
