package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfbisect/tfbisect/bisect/findings"
	"github.com/tfbisect/tfbisect/bisect/upstream"
	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/provider"
	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/repro/symptom"
)

func inconclusive(format string, args ...any) findings.Findings {
	return findings.Findings{Verdict: findings.Inconclusive, Reason: fmt.Sprintf(format, args...)}
}

// investigate runs the report's configuration, or says why it cannot.
func (r *run) investigate(ctx context.Context) (findings.Findings, error) {
	f, err := r.attempt(ctx, r.Report, r.Files)
	if err == nil && r.Model != nil {
		f, err = r.askModel(ctx, f)
	}
	return f, err
}

func (r *run) attempt(ctx context.Context, source report.Report, files repro.Files) (findings.Findings, error) {
	e, f, err := r.newExplorer(ctx, source, files)
	if e == nil {
		return f, err
	}
	r.prefetchForSearch()
	first, err := e.bisect(ctx)
	if err != nil || first.blocked == nil {
		return first.Findings, err
	}
	// The symptom can hide a flaw of the draft, which only a release without it gets far enough to meet.
	r.notify(Event{Status: "completing the configuration on " + first.blocked.version})
	tests, err := e.complete(ctx, first.blocked.build)
	if err != nil || maps.Equal(tests[0].config.Files, e.completed.Files) {
		return first.Findings, err
	}
	again, err := e.bisect(ctx)
	if err != nil || again.Showed() && again.knownEdges >= first.knownEdges {
		return again.Findings, err
	}
	return first.Findings, nil
}

// newExplorer returns nil, and findings that say why, when nothing can be run.
func (r *run) newExplorer(
	ctx context.Context, source report.Report, files repro.Files,
) (*explorer, findings.Findings, error) {
	if r.provider != "" && !r.hasBinary && !r.source.Allows(r.provider) {
		return nil, inconclusive("tfbisect does not run the provider %s.", symptom.Code(string(r.provider))), nil
	}
	files, err := r.withModules(ctx, &source, files)
	if err != nil {
		return nil, findings.Findings{}, err
	}
	draft, f := r.draft(source, files)
	if draft == nil {
		return nil, f, nil
	}
	if err := r.prepare(ctx); errors.Is(err, release.ErrNotFound) {
		return nil, inconclusive("The source, %s, has no releases of `%s` to run.", r.source.Source(), r.provider), nil
	} else if err != nil {
		return nil, f, err
	}
	return &explorer{run: r, draft: draft}, f, nil
}

// prepare lists the releases, and starts to fetch what the first probes need.
func (r *run) prepare(ctx context.Context) error {
	if err := r.prober.CheckSandbox(ctx); err != nil {
		return err
	}
	if !r.symptom.NeedsNoAPI() {
		r.prober.StartEmulator()
	}
	if err := r.listReleases(ctx); err != nil {
		return err
	}
	// Lists are read one at a time, and the CLI is small, so it goes after the provider.
	if r.cli.Path == "" && r.Terraform == "" {
		r.prober.Prefetch(r.cli.Release)
	}
	return r.readCloudControl(ctx)
}

// readCloudControl takes the reported release's schemas for those of the service.
func (r *run) readCloudControl(ctx context.Context) (err error) {
	if r.provider != provider.AWSCC || r.Codebase == nil {
		return nil
	}
	version, types := cmp.Or(r.Report.ReportedVersion, r.Bad), slices.Concat(r.Report.Affected, r.Report.Resources)
	if r.cloudControl, err = upstream.Schemas(ctx, r.Codebase, version, types); err != nil && r.canDoWithout(ctx, err) {
		return nil
	}
	return err
}

// A result is the findings of one exploration and search.
type result struct {
	findings.Findings
	knownEdges int
	// blocked is a release beyond the bad ones that failed with another error, if any did.
	blocked *probe
}

func (e *explorer) bisect(ctx context.Context) (result, error) {
	e.tried, e.doubts, e.lead, e.couldNotReplay = nil, nil, nil, false
	e.notify(Event{Status: "looking for a release that shows the symptom"})
	switch err := e.explore(ctx); {
	case err != nil:
		return result{}, err
	case e.lead == nil && len(e.doubts) > 0:
		d := e.doubts[0]
		return result{Findings: e.doubted(d), blocked: firstBlocked(d.witnesses)}, nil
	case e.lead == nil:
		return result{Findings: e.unseen()}, nil
	}
	s, err := e.search(ctx, *e.lead)
	if err == nil {
		s, err = e.preferEarlierFix(ctx, s)
	}
	if err != nil {
		return result{}, err
	}
	f, err := e.conclude(ctx, s)
	return result{f, s.knownEdges(), firstBlocked(s.beyondEdges())}, err
}

func firstBlocked(probes []probe) *probe {
	for _, p := range probes {
		if p.Stop == symptom.OtherError {
			return &p
		}
	}
	return nil
}
