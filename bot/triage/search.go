package triage

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tfbisect/tfbisect/bisect"
	"github.com/tfbisect/tfbisect/bot/changelog"
	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/complete"
	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/repro/symptom"
)

// A search is one test over the releases of the provider, or of the CLI.
type search struct {
	bisect.Result
	test test
	// first is the probe that showed the symptom before the search began.
	first    probe
	overCLI  bool
	releases []string
	probes   []probe
}

// search fixes the test that a bad probe ran, and finds the edges around it.
func (r *run) search(ctx context.Context, first probe) (*search, error) {
	t := first.test
	t.symptom, t.last, t.partial = first.sighting.Exactly, first.at.stage, false
	if t.last == validate {
		t.Before, t.from, t.Prepare = nil, "", nil
	}
	if t.symptom.Kind == report.Drift && t.last == plan && t.Before != nil {
		first.sighting.Doubt = "the plan may be the one that the change calls for"
	}
	s := &search{test: t, first: first, releases: r.releases[max(slices.Index(r.releases, t.from), 0):]}
	if overCLI, err := r.followsCLI(ctx, t, first); err != nil {
		return nil, err
	} else if overCLI {
		if s.releases, err = r.supported(ctx, t.cli.Product); err != nil {
			return nil, err
		}
		s.overCLI = true
	}
	r.tell(Event{Status: "searching the releases around " + s.label(first)})

	// What the failing resource does not need can only make releases slow or untestable.
	if config, smaller := complete.Pruned(t.Config, first.sighting.Address); smaller && first.confirm == 0 {
		pruned := *s
		pruned.test.Config = config
		if err := r.runSearch(ctx, &pruned, nil); err != nil || pruned.Start != bisect.None {
			return &pruned, err
		}
	}
	return s, r.runSearch(ctx, s, &first)
}

// label is the release of a probe in the list that is searched.
func (s *search) label(p probe) string {
	if s.overCLI {
		return p.test.cli.Version
	}
	return p.version
}

// runSearch takes the outcome of the first release from known, if it is given.
func (r *run) runSearch(ctx context.Context, s *search, known *probe) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	start := slices.Index(s.releases, s.label(s.first))
	product := r.provider
	if s.overCLI {
		product = s.test.cli.Product
	}
	var mu sync.Mutex
	b := bisect.Search{
		Len: len(s.releases), Starts: []int{start}, Confirmations: r.confirmations(), ProbeLast: true,
		Cheap: func(i int) bool { return r.Store.Has(release.Release{Product: product, Version: s.releases[i]}) },
		Idle:  r.machine.Idle(ctx), Progress: r.setLeft,
		Probe: func(ctx context.Context, trial bisect.Trial) (bisect.Outcome, error) {
			t, version := s.test, s.releases[trial.Index]
			if s.overCLI {
				t.cli.Version, version = version, s.first.version
			}
			var p probe
			var err error
			if known != nil && trial == (bisect.Trial{Index: start, Confirm: known.confirm}) {
				p = *known
			} else if p, err = r.probe(ctx, t, version, trial.Confirm); err != nil {
				return bisect.Unknown, err
			}
			mu.Lock()
			defer mu.Unlock()
			s.probes = append(s.probes, p)
			return p.outcome, nil
		},
	}
	if !s.overCLI {
		b.Hints, b.Also = r.hints(ctx, s)
	}
	s.Result, err = b.Run(ctx)
	return err
}

// hints returns where the report and the changelog suggest that things changed,
// and the releases about which the report claims something.
func (r *run) hints(ctx context.Context, s *search) (hints, claimed []int) {
	if i := slices.Index(s.releases, r.Report.ClaimedFirstBad); i >= 0 {
		hints, claimed = append(hints, i), append(claimed, i)
	}
	if i := slices.Index(s.releases, r.claimedGood()); i >= 0 {
		hints, claimed = append(hints, i+1), append(claimed, i)
	}
	if r.Codebase != nil && s.first.sighting.Type != "" {
		mentions, _ := changelog.Mentions(ctx, r.Codebase, []string{s.first.sighting.Type}) // the search works without
		for _, v := range mentions {
			i, _ := slices.BinarySearchFunc(s.releases, v, compareVersions)
			hints = append(hints, i)
		}
	}
	return hints, claimed
}

// probeOf returns the probe that counts for a release of the list.
func (s *search) probeOf(index int) (last probe) {
	for _, p := range s.probes {
		if s.label(p) == s.releases[index] && p.confirm >= last.confirm {
			last = p
		}
	}
	return last
}

// sighting is the symptom as the confirmed end of the bad stretch showed it.
func (s *search) sighting() *symptom.Sighting { return s.probeOf(s.Back.Bad).sighting }

// reportersCLI returns the CLI nearest to the reporter's, or the run's own when there is no other to try.
func (r *run) reportersCLI(ctx context.Context) (repro.CLI, error) {
	want := release.Release{Product: release.Terraform, Version: r.Report.TerraformVersion}
	if r.Report.OpenTofuVersion != "" {
		want = release.Release{Product: release.OpenTofu, Version: r.Report.OpenTofuVersion}
	}
	if r.cli != repro.PinnedCLI || r.Terraform != "" || want.Version == "" || isTooOld(want.Product, want.Version) {
		return r.cli, nil
	}
	releases, err := r.supported(ctx, want.Product)
	if errors.Is(err, release.ErrNotFound) {
		return r.cli, nil
	} else if err != nil {
		return r.cli, err
	}
	near := nearest(releases, want.Version)
	want.Version = near[max(slices.IndexFunc(near, func(v string) bool { return minorOf(v) == minorOf(want.Version) }), 0)]
	return repro.CLI{Release: want}, nil
}

// followsCLI reports whether the CLI, and not the provider, decides the symptom:
// it is the CLI's own crash, or it needs the reporter's CLI and shows on other
// releases of the provider too.
func (r *run) followsCLI(ctx context.Context, t test, first probe) (bool, error) {
	switch {
	case t.cli.Path != "":
		return false, nil
	case r.provider == "" || first.sighting.InTerraform:
		return true, nil
	case t.cli == r.cli:
		return false, nil
	}
	older := r.releases[max(slices.Index(r.releases, first.version)-8, 0)]
	for _, version := range distinct(append(nearest(r.releases, r.claimedGood()), older)) {
		if p, err := r.probe(ctx, t, version, 0); err != nil || p.outcome == bisect.Good {
			return false, err
		}
	}
	return true, nil
}
