package report

import (
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/pattern"
)

var varFlag = pattern.New(`(?:-var[ =]+['"]?|TF_VAR_)([\w-]+)=("[^"]*"|\[[^\[\]]*\]|[^\s'"` + "`" + `]+)|(?:terraform|tofu) (?:apply|plan)`)

// readVarFlags reads the commands of the steps. A variable that differs between
// them is a change, and any other gets its value in s.
func (d *document) readVarFlags(s *sequence) []Change {
	var texts []string
	for _, each := range d.sentences {
		if each.section.isAccount() {
			texts = append(texts, each.text)
		}
	}
	for _, p := range d.pastes {
		if p.section == inSteps || p.section == inDescription {
			texts = slices.AppendSeq(texts, strings.Lines(p.text))
		}
	}
	var flagged []Change
	applies := 0
	for _, text := range texts {
		for _, m := range varFlag.FindAll(text) {
			i := slices.IndexFunc(flagged, func(c Change) bool { return c.Name == m[1] })
			switch v := literal("`" + m[2] + "`"); {
			case m[1] == "" && (applies > 0 || strings.HasSuffix(m[0], "apply")):
				applies++
			case m[1] == "":
			case i >= 0:
				flagged[i].To = v
			case len(flagged) == maxChanges:
			case applies > 1:
				flagged = append(flagged, Change{Name: m[1], To: v})
			default:
				flagged = append(flagged, Change{Name: m[1], From: v, To: v})
			}
		}
	}
	return slices.DeleteFunc(flagged, func(c Change) bool {
		if c.From == c.To {
			assignment := body{{name: c.Name, text: c.Name + " = " + c.To}}
			if s.config = s.config.overlaid(assignment); s.before != nil {
				s.before = s.before.overlaid(assignment)
			}
		}
		return c.From == c.To
	})
}

var (
	trailingComment = pattern.New(`^((?:[^"#/]|/[^/]|"(?:[^"\\]|\\.)*")*)(?:#|//)(.*)`)
	wasComment      = pattern.New(`(?:^\W*(?:this )?(?:was|previously|originally|before|used to be|initially)(?: was)?:?|(?:chang|updat|bump|increas|decreas|rais|lower|switch)\w* from) +` + value)
	toComment       = pattern.New(`(?:chang|updat|bump|set|flip|switch|increas|decreas)\w* (?:\S+ ){0,3}to +` + value)
	editComment     = pattern.New(`^\W*(?:then )?(?:(change|bump|modify|edit|update)|(add)|(remove|delete|comment out))(?:d|ed|ing)?(?: (?:this|me|these|later|afterwards|after|in step|on the second)\b|\W*$)`)
	fixComment      = pattern.New(`\b(?:fix|avoid|works|work-?around|away)`)
)

// changesInComments reads comments such as `# was "a"` and `# add this`. One
// that stands alone is about the next line.
func changesInComments(config string) []Change {
	var found []Change
	var comment, variable string
	for line := range strings.Lines(config) {
		code := line
		if m := blockStart.Find(line); m != nil {
			variable = m[7]
		}
		if strings.Contains(line, "#") || strings.Contains(line, "//") {
			if m := trailingComment.Find(line); m != nil {
				code, comment = m[1], m[2]
			}
		}
		if comment == "" || strings.TrimSpace(code) == "" {
			continue
		}
		if c, ok := changeInComment(code, comment); ok && !notEdited[c.Name] && len(found) < maxChanges {
			if c.Name == "default" && variable != "" {
				c.Name = variable
			}
			found = append(found, c)
		}
		comment = ""
	}
	return found
}

func changeInComment(code, comment string) (Change, bool) {
	var name, current string
	if all := assignedAs.FindAll(code); all != nil {
		if name = all[len(all)-1][1]; isHCL.In(all[len(all)-1][2]) {
			current = all[len(all)-1][2]
		}
	} else if m := memberStart.Find(code); m != nil {
		name = m[1] + m[2] + m[3]
	}
	lower := pattern.Lower(comment)
	if name == "" || fixComment.In(lower) {
		return Change{}, false
	}
	if at := wasComment.Locate(lower); at != nil {
		c := Change{Name: name, From: literal(comment[at[0][2]:at[0][3]]), To: current}
		if at := toValue.Locate(lower); at != nil && c.From == current {
			c.To = literal(comment[at[0][2]:at[0][3]])
		}
		return c, true
	}
	if at := toComment.Locate(lower); at != nil {
		c := Change{Name: name, From: current, To: literal(comment[at[0][2]:at[0][3]])}
		if c.To == current {
			c.From = ""
		}
		return c, true
	}
	m := editComment.Find(lower)
	return Change{Name: name, Added: m != nil && m[2] != "", Removed: m != nil && m[3] != ""}, m != nil
}

var commentMark = pattern.New(`^(\s*)(?:#|//) ?(.*)`)

// uncomment makes the next configuration from commented-out code, where a
// comment beside it says to, or everywhere if the steps do.
func (s *sequence) uncomment(everywhere bool) {
	if !everywhere && !uncommentStep.In(pattern.Lower(s.config.String())) {
		return
	}
	lines := strings.Split(s.config.String(), "\n")
	var open brackets
	asked, restored := everywhere, map[string]int{}
	for i, line := range lines {
		m := commentMark.Find(line)
		if lower := pattern.Lower(line); uncommentStep.In(lower) {
			asked = !fixComment.In(lower)
		} else if m == nil {
			asked = everywhere
		}
		if m == nil || !asked {
			continue
		}
		member := memberStart.Find(m[2])
		if open.depth() > 0 || member != nil && !proseInValue.In(m[2]) || blockStart.In(m[2]) {
			if open.depth() == 0 && member != nil && member[1] != "" {
				restored[member[1]] = i
			}
			lines[i] = m[1] + m[2]
			open.read(m[2])
		}
	}
	// An argument that comes back takes the place of its neighbour of the same name.
	for name, i := range restored {
		for j := max(0, i-2); j < min(len(lines), i+3); j++ {
			if m := memberStart.Find(lines[j]); j != i && m != nil && m[1] == name {
				lines[j] = ""
			}
		}
	}
	if next := blocksOf(lines); next.squeezed() != s.config.squeezed() {
		s.before, s.config = s.config, next
	}
}
