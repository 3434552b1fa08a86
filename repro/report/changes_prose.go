package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

var (
	editVerb = pattern.New(`\b(?:(chang|updat|modif|edit|bump|flip|toggl|switch|increas|decreas|rais|lower|reduc|renam|grow|shrink|reorder|rotat|swap|adjust|alter|resiz|scal|tweak)|(set|enabl|disabl|turn)|(add|append|insert|introduc)|(remov|delet|drop|unset|clear|omit|comment(?:ed|ing)? out|get rid of|tak(?:e|ing)(?: out| away)?))` +
		`(?:e|es|s|ed|y|ied|ying|ing|ped|ping|ting)?(?:[ :,]|$)`)
	editEnd    = pattern.New("`[^`]*`|\"[^\"]*\"|(;|\\b(?:and|then) (?:then )?(?:re-?)?(?:run|apply|plan|deploy|`?terraform))")
	editObject = pattern.New("`([^`]+)`|[a-z][\\w.-]*")
	codeName   = pattern.New(`^(?:[\w-]+(?:\[\d*\])?\.)*([A-Za-z_][\w-]*)(?: *\{.*| *= *(.+))?$`)
	assignedAs = pattern.New("([A-Za-z_][\\w-]*) *= *" + value)
	fromValue  = pattern.New(`\bfrom +` + value)
	toValue    = pattern.New(`(?:\bto|->|=>|→) +` + value)
	fromArrow  = pattern.New(value + ` +(?:->|=>|→) `)
	// After such a sentence, the edit is a way round the bug and not a way to it.
	avoids = pattern.New(`work-?around|\b(?:works|helps|fixes|avoids|go(?:es)? away|no difference|changes nothing|whether or not)\b|\btried\b|\bonce i\b|\bunless\b|\bwithout (?:chang|edit|modif)|(?:\bnot|n't|never|nobody|\bno) (?:\w+ )?(?:chang|edit|modif|set|add|touch)`)
	// Outside the steps, what stands before a verb when the edit is the author's and not a plan's.
	byAuthor = pattern.New(`(?:^|: |\b(?:i|we|you|after|when|on|upon|while|by|then|if|(?:try|tried|trying|attempting|unable) to|cannot)(?: just| simply| only| later)? |, )$`)
	// An edit in the passive voice, up to its verb.
	passive       = pattern.New(`\b(?:when|after|if|once) (.{1,60}) (?:is|are|was|were|has been|gets) $`)
	existsWords   = pattern.New(`\b(?:have|had|start|existing|already)\b`)
	uncommentStep = pattern.New(`\bun-?comment`)
)

// reassignments finds the names that the steps give one value and then another.
func (d *document) reassignments() []Change {
	var found []Change
	first := map[string]string{}
	for _, s := range d.sentences {
		if s.section != inSteps || avoids.In(s.lower) {
			continue
		}
		for _, m := range assignedAs.FindAll(s.text[:len(s.lower)]) {
			if name, v := m[1], literal(m[2]); first[name] == "" {
				first[name] = v
			} else if v != first[name] && !notEdited[name] && strings.Contains(m[0], " = ") && len(found) < maxChanges {
				found = append(found, Change{Name: name, From: first[name], To: v})
			}
		}
	}
	return found
}

// changesInProse reads the steps. If they name no edit, it reads the account of what happened.
func (d *document) changesInProse(names map[string]string) []Change {
	for _, sections := range [][]section{{inSteps}, {inTitle, inDescription, inActual, inConfig}} {
		var found []Change
		applied := false
		for _, s := range d.sentences {
			if !slices.Contains(sections, s.section) || len(found) > maxChanges {
				continue
			}
			if verbs := editVerb.Locate(s.lower); verbs != nil && !avoids.In(s.lower) {
				found = append(found, s.edits(verbs, names, applied)...)
			} else if verbs == nil && applied && s.section == inSteps && !observes.In(s.lower) && !avoids.In(s.lower) {
				found = append(found, s.namedInStep(names)...)
			}
			applied = applied || applyWords.In(s.lower) || existsWords.In(s.lower)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

var (
	observes   = pattern.New(`\b(?:see|notice|note|observe|check|look|inspect|verify|watch|shows?|wants?|diff|error|fails?|is|are|will|unchanged|same)\b`)
	inlineCode = pattern.New("`([^`]+)`")
	differs    = pattern.New(`\b(?:other|another|different|new|again|now|this time)\b`)
)

// namedInStep reads a step that names an argument between two applies, with no verb that is known.
func (s sentence) namedInStep(names map[string]string) []Change {
	for _, code := range inlineCode.FindAll(s.text[:len(s.lower)]) {
		if m := codeName.Find(code[1]); m != nil && names[pattern.Lower(m[1])] != "" && (m[2] != "" || differs.In(s.lower)) {
			return []Change{{Name: m[1], To: literal(m[2]), Removed: strings.Contains(s.lower, "without `")}}
		}
	}
	return nil
}

// edits reads the edit that each verb begins. applied says that something was
// applied in an earlier sentence.
func (s sentence) edits(verbs [][]int, names map[string]string, applied bool) []Change {
	var found []Change
	for i, at := range verbs[:min(len(verbs), maxChanges)] {
		at[1] = at[0] + len(strings.TrimRight(s.lower[at[0]:at[1]], " :,"))
		lead, end := s.lower[:at[0]], len(s.lower)
		if i+1 < len(verbs) && s.lower[verbs[i+1][0]-1] == ' ' {
			end = verbs[i+1][0]
		}
		for _, stop := range editEnd.Locate(s.lower[at[1]:end]) {
			if stop[2] >= 0 {
				end = min(end, at[1]+stop[2])
			}
		}
		isSet, isAdd, isRemove := at[4] >= 0, at[6] >= 0, at[8] >= 0
		// To set or add something is a change only to what is already there.
		isSecond := applied && s.section == inSteps || applyWords.In(lead) || existsWords.In(lead) || isAdd && s.section != inSteps && !strings.HasSuffix(s.lower[:at[1]], "add")
		if (isSet || isAdd) && !isSecond || strings.Count(lead, "`")%2 == 1 {
			continue
		}
		text, lower := s.text[at[1]:end], s.lower[at[1]:end]
		var c Change
		near := max(0, len(lead)-100)
		if p := passive.Locate(lead[near:]); p != nil {
			c = objectOf(s.text[near+p[0][2]:near+p[0][3]], s.lower[near+p[0][2]:near+p[0][3]], names)
		} else if s.lower[at[1]-1] != 's' && (s.section == inSteps || byAuthor.In(lead[near:])) {
			c = objectOf(text, lower, names)
		} else {
			continue
		}
		assigned := c.To
		if earlier := assignedAs.FindAll(s.text[:at[0]]); earlier != nil {
			if last := earlier[len(earlier)-1]; c.Name == last[1] || c.Name == "" && strings.HasPrefix(lower, " it ") {
				c.Name, c.From = last[1], literal(last[2])
			}
		}
		if c.Name == "" {
			continue
		}
		c.readValues(s.lower[at[0]:at[1]], text, lower)
		if isAdd || isRemove {
			c = Change{Name: c.Name, Added: isAdd, Removed: isRemove, To: assigned}
		}
		if isRemove {
			c.From, c.To = c.To, ""
		}
		found = append(found, c)
	}
	return found
}

// objectOf finds the name that the words after a verb begin with: in backticks,
// or spelled as words, as in "the display name".
func objectOf(text, lower string, names map[string]string) Change {
	const reach = 6
	objects := editObject.Locate(lower)
	word := func(i int) string { return strings.TrimRight(lower[objects[i][0]:objects[i][1]], ".") }
	for i, at := range objects[:min(len(objects), reach)] {
		if at[2] >= 0 {
			m := codeName.Find(text[at[2]:at[3]])
			if m != nil && !notEdited[m[1]] && !isTypeName(m[0]) {
				return Change{Name: m[1], To: literal(m[2])}
			}
			continue
		}
		if w := word(i); w == "to" || w == "from" || w == "provider" || w == "terraform" {
			break
		}
		for n := min(4, len(objects)-i); n > 0; n-- {
			parts := make([]string, n)
			for j := range parts {
				parts[j] = word(i + j)
			}
			joined := strings.TrimPrefix(strings.Join(parts, "_"), "var.")
			if name := cmp.Or(names[joined], names[joined+"s"]); name != "" && !strings.HasPrefix(lower[objects[i+n-1][1]:], " of ") || name != "" && joined != "value" {
				c := Change{Name: name}
				if m := assignedAs.Find(text[at[0]:]); m != nil && m[1] == name {
					c.To = literal(m[2])
				}
				return c
			}
		}
	}
	return Change{}
}

func isTypeName(name string) bool {
	known, ok := knownProviders[providerOf(name)]
	return ok && !known.isHelper && strings.Contains(name, "_") && strings.Count(name, ".") < 2
}

func (c *Change) readValues(verb, text, lower string) {
	find := func(p *pattern.Pattern) string {
		if at := p.Locate(lower); at != nil {
			return literal(text[at[0][2]:at[0][3]])
		}
		return ""
	}
	to := find(toValue)
	if to != "" && c.To != "" { // As in "change `a = 1` to `a = 2`".
		c.From = c.To
	}
	c.From, c.To = cmp.Or(find(fromValue), find(fromArrow), c.From), cmp.Or(to, c.To)
	if strings.HasPrefix(verb, "enabl") && c.To == "" && strings.Contains(c.Name, "enable") {
		c.To = "true"
	} else if strings.HasPrefix(verb, "disabl") && c.To == "" && strings.Contains(c.Name, "enable") {
		c.To = "false"
	}
}
