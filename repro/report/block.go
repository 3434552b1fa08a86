package report

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// A block is one item of a configuration, as it was pasted. Without a keyword
// it is a member: an argument or a nested block that stands on its own.
type block struct {
	keyword, typ, name string
	comment, text      string
}

func (b block) isMember() bool { return b.keyword == "" }

// isSubject reports whether a bug can be about b.
func (b block) isSubject() bool { return b.typ != "" || b.keyword == "module" }

var (
	alias       = pattern.New(`\balias\s*=\s*"([^"]*)"`)
	firstMember = pattern.New(`\{\s*(?:(?:#|//).*\s*)*([\w-]+)`)
)

// key is equal for two versions of the same block.
func (b block) key() string {
	switch b.keyword {
	case "provider":
		if m := alias.Find(b.text); m != nil {
			return "provider." + b.name + "." + m[1]
		}
	case "locals", "terraform":
		if m := firstMember.Find(b.text); m != nil {
			return strings.TrimSuffix(b.keyword, "s") + "." + m[1]
		}
	case "import", "moved", "removed":
		return b.text
	case "resource":
		return b.typ + "." + b.name
	case "variable":
		return "var." + b.name
	case "":
		return b.name
	}
	return strings.ReplaceAll(b.keyword+"."+b.typ+"."+b.name, "..", ".")
}

// inside returns the lines between the first and the last.
func (b block) inside() []string {
	lines := strings.Split(b.text, "\n")
	return lines[1:max(1, len(lines)-1)]
}

func (b block) members() body { return (&scanner{lines: b.inside(), nested: true}).all() }

// with returns b with the given members in place of those of their names.
func (b block) with(members, removed body) block {
	if !strings.Contains(b.text, "\n") {
		b.text = strings.Replace(strings.TrimSuffix(b.text, "}"), "{", "{\n", 1) + "\n}"
	}
	replaced := append(slices.Clone(members), removed...).keys()
	kept := slices.DeleteFunc(b.members(), func(m block) bool { return replaced[m.name] })
	header, _, _ := strings.Cut(b.text, "\n")
	b.text = header + "\n" + append(kept, members...).join("\n") + "\n}"
	return b
}

// A body is a configuration or a part of one.
type body []block

func (c body) String() string {
	if len(c) == 0 {
		return ""
	}
	return c.join("\n\n") + "\n"
}

func (c body) join(separator string) string {
	texts := make([]string, len(c))
	for i, b := range c {
		texts[i] = strings.TrimPrefix(b.comment+"\n"+b.text, "\n")
	}
	return strings.Join(texts, separator)
}

func (c body) keys() map[string]bool {
	keys := make(map[string]bool, len(c))
	for _, b := range c {
		keys[b.key()] = true
	}
	return keys
}

func (c body) isFragment() bool {
	return !slices.ContainsFunc(c, func(b block) bool { return !b.isMember() })
}

// overlaid returns c with the blocks of top in place of their other versions,
// and then the rest of top.
func (c body) overlaid(top body) body {
	versions := map[string]body{}
	for _, b := range top {
		versions[b.key()] = append(versions[b.key()], b)
	}
	var result body
	for _, b := range append(slices.Clone(c), top...) {
		if replacement, ok := versions[b.key()]; ok {
			result, versions[b.key()] = append(result, replacement...), nil
		} else {
			result = append(result, b)
		}
	}
	return result
}

// without returns the blocks of c that have none of the keys.
func (c body) without(keys map[string]bool) body {
	return slices.DeleteFunc(slices.Clone(c), func(b block) bool { return keys[b.key()] })
}
