package triage

import (
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/templates"
)

// labelsOf returns the labels that findings have earned.
func labelsOf(f templates.Findings) []templates.Label {
	confirmed := f.Failure != nil && (f.Verdict == templates.Regression || f.Verdict == templates.NotARegression)
	intended := len(f.BreakingChanges()) > 0 || f.Evidence != nil && f.Evidence.MayBeIntended
	labels := []templates.Label{}
	for _, l := range []struct {
		label  templates.Label
		earned bool
	}{
		{templates.LabelReproduced, confirmed},
		{templates.LabelRegression, f.Verdict == templates.Regression && f.Terraform == nil && !intended},
		{templates.LabelCrash, confirmed && f.Symptom == templates.Nullable(report.Crash)},
		{templates.LabelFixedInRelease, confirmed && (f.FixedIn != "" || len(f.FixedInCandidates) > 0) && f.NewestOutcome != templates.Bad},
		{templates.LabelNeedsRepro, f.Verdict == templates.NeedsInfo},
		{templates.LabelUpstreamTerraform, confirmed && f.Terraform != nil},
		{templates.LabelUpstreamSchema, f.Upstream != nil},
	} {
		if l.earned {
			labels = append(labels, l.label)
		}
	}
	return labels
}
