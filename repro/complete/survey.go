package complete

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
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
		s.needs[root] = newNeed(root, lastName(root))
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
		if b.Type == "dynamic" {
			u.block = strings.Join(b.Labels, "")
		}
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
