package answer

import (
	"path"
	"slices"
	"strings"

	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/templates"
)

// FixedIn returns a release of the provider without the symptom, unless that has come back since.
func FixedIn(f templates.Findings) string {
	switch {
	case !Reproduced(f) || f.NewestOutcome == templates.Bad:
		return ""
	case f.FixedIn != "" && !slices.ContainsFunc(f.Probes, func(p templates.Probe) bool { return isBadAfter(p, string(f.FixedIn)) }):
		return string(f.FixedIn)
	case f.NewestOutcome == templates.Good:
		return f.Newest
	}
	return ""
}

func isBadAfter(p templates.Probe, version string) bool {
	return p.Outcome == templates.Bad && release.Compare(p.Version, version) > 0
}

// Reproduced reports whether runs showed the symptom.
func Reproduced(f templates.Findings) bool {
	return f.Verdict == templates.Regression || f.Verdict == templates.NotARegression
}

// blamesAnother reports whether the fault was found in releases of a provider that is not the repository's.
func (s Situation) blamesAnother() bool {
	f := s.Standing.Findings
	family := func(provider string) string { return strings.TrimSuffix(path.Base(provider), "-beta") }
	return Reproduced(f) && f.Terraform == nil && f.Provider != "" &&
		release.Allowed(release.Product(s.Provider)) && family(string(f.Provider)) != family(s.Provider)
}
