package complete

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro"
)

// Destroying returns the update that destroys all that a configuration made.
func Destroying(c Config) Config {
	c.Before, c.Files = c.Files, keep(c.Files, func(b *hclsyntax.Block) bool { return b.Type == "provider" })
	return c
}

// Pruned returns the configuration without the resources that the one at
// address does not depend on, and whether there were any.
func Pruned(c Config, address string) (Config, bool) {
	address, _, _ = strings.Cut(address, "[")
	all := parseAll(c.Files)
	if !slices.ContainsFunc(blocksOf(all), func(b *hclsyntax.Block) bool { return addressOf(b) == address }) {
		return c, false
	}
	needed := closure(append(all, parseAll(c.Before)...), func(b *hclsyntax.Block) bool { return addressOf(b) == address || b.Type == "provider" })
	var left []Edit
	for _, b := range blocksOf(all) {
		if b.Type == "resource" && !needed[addressOf(b)] {
			left = append(left, Edit{addressOf(b), "left out: the symptom shows without it"})
		}
	}
	isNeeded := func(b *hclsyntax.Block) bool { return needed[addressOf(b)] }
	pruned := Config{Files: keep(c.Files, isNeeded), Edits: slices.Concat(c.Edits, left), Guessed: c.Guessed}
	if c.Before != nil {
		pruned.Before = keep(c.Before, isNeeded)
	}
	pruned.Prepare = slices.DeleteFunc(slices.Clone(c.Prepare), func(address string) bool { return !needed[address] })
	return pruned, len(left) > 0
}

// parseAll parses the root configuration among files.
func parseAll(files repro.Files) []*document {
	var docs []*document
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".tf" && path.Dir(name) == "." {
			doc, _ := parse(name, files[name])
			docs = append(docs, doc)
		}
	}
	return docs
}

// closure returns the addresses of the chosen blocks and of all that they refer to.
func closure(docs []*document, chosen func(*hclsyntax.Block) bool) map[string]bool {
	definitions := map[string][]hclsyntax.Node{}
	var queue []string
	for _, b := range blocksOf(docs) {
		if b.Type == "locals" {
			for name, attribute := range b.Body.Attributes {
				definitions["local."+name] = append(definitions["local."+name], attribute)
			}
			continue
		}
		definitions[addressOf(b)] = append(definitions[addressOf(b)], b)
		if chosen(b) {
			queue = append(queue, addressOf(b))
		}
	}
	reached := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if reached[queue[0]] {
			continue
		}
		reached[queue[0]] = true
		for _, definition := range definitions[queue[0]] {
			_ = hclsyntax.VisitAll(definition, func(node hclsyntax.Node) hcl.Diagnostics {
				if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
					root, _ := rootOf(reference.Traversal)
					queue = append(queue, root)
				}
				return nil
			})
		}
	}
	return reached
}

// keep returns files with only the chosen blocks and what they refer to.
func keep(files repro.Files, chosen func(*hclsyntax.Block) bool) repro.Files {
	docs := parseAll(files)
	needed := closure(docs, chosen)
	kept := maps.Clone(files)
	for _, doc := range docs {
		doc.edit(func(root *block) {
			for _, b := range root.children {
				for name := range b.Body.Attributes {
					if b.Type == "locals" && !needed["local."+name] {
						b.write.RemoveAttribute(name)
					}
				}
				if b.Type == "locals" && len(b.write.Attributes()) == 0 || b.Type != "locals" && !needed[addressOf(b.Block)] {
					b.remove()
				}
			}
		})
		kept[doc.name] = strings.TrimSpace(doc.text) + "\n"
	}
	return kept
}
