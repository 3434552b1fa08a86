package answer

import (
	"testing"

	"github.com/tfbisect/tfbisect/templates"
)

// Decide is tested through whole threads, in package bot.

func TestFixedIn(t *testing.T) {
	for name, c := range map[string]struct {
		fixedIn templates.Nullable
		lastBad string
		newest  templates.Outcome
		want    string
	}{
		"still bad":                     {"", "5.0.0", templates.Bad, ""},
		"fixed":                         {"4.1.0", "4.0.0", templates.Good, "4.1.0"},
		"fixed, newest untestable":      {"4.10.0", "4.9.0", templates.Untestable, "4.10.0"},
		"fix hidden by untestable ones": {"", "4.0.0", templates.Good, "5.0.0"},
		"came back":                     {"4.1.0", "5.0.0", templates.Bad, ""},
		"came back, newest untestable":  {"4.1.0", "4.10.0", templates.Untestable, ""},
		"came back and went again":      {"4.1.0", "4.10.0", templates.Good, "5.0.0"},
	} {
		f := templates.Findings{Verdict: templates.Regression, Probes: []templates.Probe{{Version: c.lastBad, Outcome: templates.Bad}}}
		f.FixedIn, f.Newest, f.NewestOutcome = c.fixedIn, "5.0.0", c.newest
		if got := FixedIn(f); got != c.want {
			t.Errorf("%s: got %q; want %q", name, got, c.want)
		}
	}
}
