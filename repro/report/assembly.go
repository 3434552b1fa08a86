package report

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

// An assembly is a sequence in the making.
type assembly struct {
	sequence
	// twoApplies is set when the steps apply two configurations in turn.
	twoApplies bool
	// roleOf has the role of the snippet that each block of config came from.
	roleOf map[string]role
	// pending has the blocks of the last snippet, if that was an earlier one.
	pending body
}

func (a *assembly) add(s snippet, isMain bool) {
	r, repeats, theirs := s.role, false, unsaid
	for _, b := range s.blocks {
		if was, ok := a.roleOf[b.key()]; ok && (b.isSubject() || b.isMember() || b.keyword == "locals" || r == later || r == earlier) {
			repeats, theirs = true, was
		}
	}
	isNext := r == later && (isMain || s.section == inSteps || s.section == inActual || s.section == inDescription)
	switch {
	case s.isDiff && r == working && len(a.config) > 0:
		return
	case s.isDiff:
		gone := s.old.without(s.blocks.keys()).keys()
		a.before = a.config.without(s.blocks.without(s.old.keys()).keys()).overlaid(s.old)
		a.config = a.config.without(gone).overlaid(s.blocks)
	case !repeats && isNext && (len(a.pending) > 0 || s.section == inSteps && len(a.config) > 0):
		// Nothing is in both, so the next one adds to the first, or renames it.
		a.before = a.config
		if !strings.Contains(s.lead, "add") && sameTypes(a.pending, s.blocks) {
			a.config = a.config.without(a.pending.keys())
		}
		a.config = a.config.overlaid(s.blocks)
	case !repeats:
		a.addShared(s.blocks)
	case r == earlier && theirs != earlier:
		a.before = a.config.overlaid(s.blocks)
		return
	case r == working && theirs != earlier:
		return
	case isNext || isMain && (theirs == earlier || a.twoApplies || r == unsaid && theirs == unsaid):
		a.before, a.config = a.config, a.config.overlaid(s.blocks)
		if removal.In(s.lead) {
			a.config = a.config.without(a.pending.without(s.blocks.keys()).keys())
		}
	case isMain && (theirs == working || r == failing && theirs != failing):
		a.config = a.config.overlaid(s.blocks)
	default:
		return
	}
	if a.pending = nil; r == earlier {
		a.pending = s.blocks
	}
	if a.roleOf == nil {
		a.roleOf = map[string]role{}
	}
	for _, b := range s.blocks {
		a.roleOf[b.key()] = r
	}
}

func sameTypes(a, b body) bool {
	return slices.EqualFunc(a, b, func(x, y block) bool { return x.typ == y.typ })
}

// addShared adds the blocks that are new, to both configurations.
func (a *assembly) addShared(blocks body) {
	fresh, seen := body{}, a.config.keys()
	for _, b := range blocks {
		if key := b.key(); !seen[key] {
			fresh, seen[key] = append(fresh, b), !b.isMember()
		}
	}
	a.config = slices.Concat(a.config, fresh)
	if a.before != nil {
		a.before = slices.Concat(a.before, fresh.without(a.before.keys()))
	}
}

var thenEdits = pattern.New(`\b(?:then|after|when|next|now)\b|^\W*(?:i |we )?(?:chang|updat|add|remov)`)

// addFragment adds arguments that were shown without their block. They are
// values of variables, or an edit, or else a quotation that adds nothing.
func (a *assembly) addFragment(s snippet, title string) {
	config, r := a.config.String(), s.role
	isValue := func(b block) bool {
		return strings.Contains(config, "var."+b.name) || strings.Contains(config, `variable "`+b.name+`"`)
	}
	isEdit := s.isDiff && r != working || r == earlier ||
		r == later && (s.section == inSteps || s.section == inConfig || s.section.isAccount() && thenEdits.In(s.lead))
	if len(s.blocks) > 0 && (valuesFile.In(s.lead) || isValue(s.blocks[0])) {
		if s.isDiff || isEdit && a.config.keys()[s.blocks[0].name] {
			a.add(s, true)
		} else if r != working {
			a.addShared(s.blocks)
		}
		return
	}
	target := a.config.owner(slices.Concat(s.blocks, s.old), title)
	if !isEdit || target < 0 {
		return
	}
	b := a.config[target]
	old, next := b, b.with(s.blocks, s.old)
	switch {
	case s.isDiff:
		old = b.with(s.old, s.blocks)
	case r == earlier:
		old, next = next, b
	case strings.Contains(s.lead, "remov") || strings.Contains(s.lead, "delet"):
		old, next = next, b.with(nil, s.blocks)
	case a.before != nil:
		old = a.before.find(b)
	case strings.Contains(s.lead, "add"):
		old = b.with(nil, s.blocks)
	}
	a.before, a.config = a.config.overlaid(body{old}), a.config.overlaid(body{next})
}

// find returns c's version of b, or else b.
func (c body) find(b block) block {
	key := b.key()
	if i := slices.IndexFunc(c, func(other block) bool { return other.key() == key }); i >= 0 {
		return c[i]
	}
	return b
}

// owner returns the index of the block that members belong in: one that has
// such a member, or the one that the title names, or the last. It may be -1.
func (c body) owner(members body, title string) int {
	best, bestScore := -1, 0
	for i, b := range c {
		if !b.isSubject() {
			continue
		}
		score := 1
		if b.typ != "" && strings.Contains(title, b.typ) {
			score++
		}
		if strings.Contains(b.text, members[0].name) && b.members().keys()[members[0].name] {
			score += 2
		}
		if score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

var referenceTo = pattern.New(`\b(?:data\.)?[a-z]\w*\.[\w-]+`)

// completeBefore adds what the earlier configuration refers to and only the
// later one shows, and drops an earlier one that does not differ.
func (a *assembly) completeBefore() {
	if len(a.before) == 0 {
		return
	}
	a.before = slices.Clone(a.before)
	missing := map[string]block{}
	for _, b := range a.config.without(a.before.keys()) {
		missing[b.key()] = b
		if b.keyword == "provider" || b.keyword == "terraform" {
			a.before = append(a.before, b)
		}
	}
	for i := 0; i < len(a.before) && len(missing) > 0; i++ {
		for _, m := range referenceTo.FindAll(a.before[i].text) {
			if b, ok := missing[m[0]]; ok {
				a.before = append(a.before, b)
				delete(missing, m[0])
			}
		}
	}
	if a.before.squeezed() == a.config.squeezed() {
		a.before = nil
	}
}

var pin = pattern.New(`\bversion *= *"[^"]*"`)

// squeezed returns the text of c without its spaces, leading comments and pins.
func (c body) squeezed() string {
	var b strings.Builder
	for _, each := range c {
		if each.keyword == "provider" {
			each.text = pin.Replace(each.text, "")
		}
		if each.keyword != "terraform" {
			b.WriteString(strings.Join(strings.Fields(each.text), ""))
		}
	}
	return b.String()
}
