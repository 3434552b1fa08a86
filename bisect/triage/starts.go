package triage

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tfbisect/tfbisect/bisect/changelog"
	"github.com/tfbisect/tfbisect/repro/release"
)

// starts lists where to look for a bad release: the reported one, every other
// that the report names, the newest, then a few over the range that it allows.
func (r *run) starts() []string {
	if len(r.releases) == 0 {
		return []string{""}
	}
	var starts []string
	for _, claimed := range []string{r.Bad, r.Report.ReportedVersion, r.Report.ClaimedFirstBad} {
		starts = append(starts, nearest(r.releases, claimed)...)
	}
	newest := len(r.releases) - 1
	good, _ := slices.BinarySearchFunc(r.releases, r.claimedGood(), release.Compare)
	switch {
	case r.symptom.IsAnything() && len(starts) > 0: // what goes wrong elsewhere is another matter
		return lo.Uniq(starts)
	case r.symptom.IsAnything() && r.Good != "": // the first thing that breaks is the one that was meant
		for step := 1; good+step < newest; step *= 2 {
			starts = append(starts, r.releases[good+step])
		}
		return append(starts, r.releases[newest])
	}
	const maxNamed, spread = 8, 3
	named := slices.DeleteFunc(slices.Clone(r.Report.Named), func(v string) bool {
		return !slices.Contains(r.releases, v)
	})
	starts = append(append(starts, named[:min(len(named), maxNamed)]...), r.releases[newest])
	for i := spread; i > 0 && good < newest; i-- {
		starts = append(starts, r.releases[good+(newest-good)*i/(spread+1)])
	}
	return lo.Uniq(starts)
}

// prefetchForSearch gives the cores that the first probe leaves idle what any search
// will need: the newest release, and those on both sides of the start.
func (r *run) prefetchForSearch() {
	start, newest := slices.Index(r.releases, r.starts()[0]), len(r.releases)-1
	if start <= 0 {
		return
	}
	var wanted []release.Release
	for _, i := range lo.Without(lo.Uniq([]int{newest, start - 1, min(start+1, newest)}), start) {
		wanted = append(wanted, release.Release{Product: r.provider, Version: r.releases[i]})
	}
	r.prober.Prefetch(wanted...)
}

// hints returns where the report and the changelog suggest that things changed,
// and the releases about which the report claims something.
func (r *run) hints(ctx context.Context, releases []string) (hints, claimed []int) {
	if i := slices.Index(releases, r.Report.ClaimedFirstBad); i >= 0 {
		hints, claimed = append(hints, i), append(claimed, i)
	}
	if i := slices.Index(releases, r.claimedGood()); i >= 0 {
		hints, claimed = append(hints, i+1), append(claimed, i)
	}
	if r.Codebase != nil && len(r.Report.Affected) > 0 {
		mentions, _ := changelog.Mentions(ctx, r.Codebase, r.Report.Affected) // the search works without
		for _, v := range mentions {
			i, _ := slices.BinarySearchFunc(releases, v, release.Compare)
			hints = append(hints, i)
		}
	}
	return hints, claimed
}
