package report

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

var exactVersion = pattern.New(`^ *=? *v?\d+\.\d+(?:\.\d+)? *$`)

// pins returns the versions in configurations and lock files. Those of engines
// and modules are among them, to be told from a provider's in the prose.
func (d *document) pins() []mention {
	var all []mention
	for _, s := range d.snippets {
		first := len(all)
		for _, b := range s.blocks {
			if b.hasPins(s.section) {
				all = append(all, b.pins()...)
			} else {
				all = append(all, foreignVersions(b.text)...)
			}
		}
		for i := first; i < len(all); i++ {
			if all[i].origin == fromLog && s.section.holdsVersions() {
				all[i].origin = fromField
			}
			if all[i].owner != foreign && s.worked() {
				all[i].stance = good
			}
		}
		all = append(all, s.replacedPins(all[first:])...)
	}
	return all
}

func (s snippet) worked() bool { return s.role == working || s.role == earlier }

func (b block) hasPins(in section) bool {
	return b.keyword == "terraform" || b.keyword == "provider" || b.isMember() && b.isAboutVersions(in)
}

// replacedPins returns the pins that a diff takes out, which worked.
func (s snippet) replacedPins(current []mention) []mention {
	kept := map[release]bool{}
	for _, m := range current {
		kept[m.release] = true
	}
	var replaced []mention
	for _, b := range s.old {
		if b.hasPins(s.section) {
			replaced = append(replaced, b.pins()...)
		}
	}
	for i := range replaced {
		replaced[i].stance = good
	}
	return slices.DeleteFunc(replaced, func(m mention) bool { return kept[m.release] })
}

var quotedVersion = pattern.New(`"(\d+\.\d+(?:\.\d+)?)"`)

func foreignVersions(text string) []mention {
	var found []mention
	for line := range strings.Lines(text) {
		for _, quoted := range quotedVersion.FindAll(line) {
			for _, m := range mentionsIn(quoted[1]) {
				m.owner = foreign
				found = append(found, m)
			}
		}
	}
	return found
}

// pins reads a terraform or provider block. It goes by tokens, which need no
// valid syntax and, unlike parsing, no recursion.
func (b block) pins() []mention {
	if !number.In(b.text) {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig([]byte(b.text), "", hcl.InitialPos)
	var found []mention
	name, source, first := b.name, b.name, 0
	is := func(i int, types ...hclsyntax.TokenType) bool {
		return i+len(types) <= len(tokens) && slices.EqualFunc(tokens[i:i+len(types)], types, func(t hclsyntax.Token, typ hclsyntax.TokenType) bool { return t.Type == typ })
	}
	for i, token := range tokens {
		word := string(token.Bytes)
		switch {
		case is(i, hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenOBrace) && b.keyword != "provider":
			name, source, first = word, word, len(found)
		case is(i, hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenOQuote, hclsyntax.TokenQuotedLit):
			value := string(tokens[i+3].Bytes)
			if word == "source" {
				source = pattern.Lower(value)
			} else if _, known := knownProviders[word]; known {
				source, first = word, len(found)
				found = append(found, pinned(value, aProvider)...)
			} else if word == "version" {
				found = append(found, pinned(value, aProvider)...)
			} else if word == "required_version" {
				found = append(found, pinned(value, cli)...)
			}
			for j := max(first, len(found)-2); j < len(found); j++ {
				found[j].setSource(source, strings.Contains(name, "/"))
			}
		case token.Type == hclsyntax.TokenComment && len(found) > first && i > 0 && tokens[i-1].Type == hclsyntax.TokenCQuote:
			found = append(found, commentedPins(pattern.Lower(word), &found[len(found)-1])...)
		}
	}
	return found
}

func pinned(constraint string, o owner) []mention {
	found := mentionsIn(constraint)
	for i := range found {
		found[i].owner, found[i].origin, found[i].isBound = o, fromPin, !exactVersion.In(constraint)
	}
	return found
}

func (m *mention) setSource(source string, isLocked bool) {
	if m.owner != aProvider {
		return
	}
	parts := strings.Split("/"+source, "/")
	if m.namespace, m.provider = parts[len(parts)-2], parts[len(parts)-1]; m.provider == "version" {
		m.provider = ""
	}
	if isLocked {
		m.origin = fromLog
	}
}

// commentedPins reads the comment after a pin, which is about other releases
// if it names any and otherwise about the pin.
func commentedPins(comment string, pinned *mention) []mention {
	comment = comment[:min(len(comment), maxSentence)]
	found := mentionsIn(comment)
	if len(found) == 0 {
		pinned.stance = stanceOf(comment)
	}
	readStances(found, comment, inConfig, "")
	return found
}
