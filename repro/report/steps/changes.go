package steps

import (
	"cmp"
	"slices"

	"github.com/tfbisect/tfbisect/repro/report/issue"
)

// A Change is a variable or an argument that is edited between two applies.
type Change struct {
	Name string
	// From and To are HCL literals, or empty when the issue does not give them.
	From, To string
	// Added and Removed are set when the edit adds or removes Name altogether.
	Added, Removed bool
}

// maxChanges is more than any steps hold.
const maxChanges = 20

// ReadChanges returns the edits that the issue describes. Where it gives their
// text, as commented-out code or a -var flag, that goes into s instead.
func (s *Sequence) ReadChanges(d *issue.Issue) []Change {
	if len(s.Config) == 0 {
		return nil
	}
	flagged := s.readVarFlags(d)
	if s.Before == nil {
		s.uncomment(d.Says(uncommentStep, issue.InSteps, issue.InDescription, issue.InActual, issue.InConfig))
	}
	if s.Before != nil {
		return nil
	}
	config := s.Config.String()
	// Code says more exactly than words do what was edited.
	if len(flagged) > 0 {
		return flagged
	}
	var merged []Change
	for _, c := range slices.Concat(changesInComments(config), changesInProse(d, namesIn(config))) {
		i := slices.IndexFunc(merged, func(m Change) bool { return m.Name == c.Name })
		if i >= 0 && !merged[i].Added && !merged[i].Removed {
			merged[i].From, merged[i].To = cmp.Or(merged[i].From, c.From), cmp.Or(merged[i].To, c.To)
		} else if i < 0 && len(merged) < maxChanges {
			merged = append(merged, c)
		}
	}
	return merged
}
