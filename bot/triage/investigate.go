package triage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfbisect/tfbisect/bisect"
	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/complete"
	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/repro/sandbox"
	"github.com/tfbisect/tfbisect/templates"
)

func inconclusive(format string, args ...any) templates.Findings {
	return templates.Findings{Verdict: templates.Inconclusive, Reason: fmt.Sprintf(format, args...)}
}

// investigate runs the report's configuration, or says why it cannot.
func (r *run) investigate(ctx context.Context) (templates.Findings, error) {
	if r.provider != "" && !release.Allowed(r.provider) {
		return inconclusive("tfbisect does not run the provider %s.", code(string(r.provider))), nil
	}
	f, err := r.attempt(ctx, r.Report, r.Files)
	if err != nil || r.Model == nil {
		return f, err
	}
	return r.askModel(ctx, f)
}

func (r *run) attempt(ctx context.Context, source report.Report, files repro.Files) (templates.Findings, error) {
	draft, f := r.draft(source, files)
	if draft == nil {
		return f, nil
	}
	if err := sandbox.Supported(); err != nil {
		return f, err
	}
	if err := r.prepare(ctx); errors.Is(err, release.ErrNotFound) {
		return inconclusive("The source, %s, has no releases of `%s` to run.", r.Store.Source(), r.provider), nil
	} else if err != nil {
		return f, err
	}

	f, lowerEnd, err := r.bisect(ctx, explorer{r, draft, r.cli, true})
	if err == nil && lowerEnd {
		// The symptom needs no upgrade, so the search can go further back without one.
		if plain, _, err := r.bisect(ctx, explorer{r, draft, r.cli, false}); err != nil || plain.Failure != nil {
			return plain, err
		}
	}
	return f, err
}

// prepare lists the releases, and starts to fetch what the first probes need.
func (r *run) prepare(ctx context.Context) error {
	if err := r.listReleases(ctx); err != nil {
		return err
	}
	if r.cli.Path == "" {
		r.runner.Prefetch(r.cli.Release)
	}
	if !r.mayFailValidation() {
		r.runner.StartEmulator()
	}
	return nil
}

// bisect also reports whether an upgrade was bad from the release that wrote the state.
func (r *run) bisect(ctx context.Context, e explorer) (f templates.Findings, lowerEnd bool, err error) {
	r.tell(Event{Status: "looking for a release that shows the symptom"})
	tried, err := e.explore(ctx)
	if err != nil {
		return f, false, err
	}
	if !isBad(tried[len(tried)-1]) {
		if tried, err = e.tryHarder(ctx, tried); err != nil {
			return f, false, err
		}
	}
	first := tried[len(tried)-1]
	if !isBad(first) {
		return r.unseen(tried), false, nil
	}

	s, err := r.search(ctx, first)
	if err != nil {
		return f, false, err
	}
	f = r.conclude(s)
	if f.Verdict == templates.Regression && !s.overCLI {
		f.Evidence, err = r.evidence(ctx, s)
	}
	return f, s.test.from != "" && s.Start != bisect.None && s.Back.Kind == bisect.End, err
}

func isBad(p probe) bool { return p.outcome == bisect.Bad }

// tryHarder goes back to the reported release when no quick probe showed the
// symptom: on plain Terraform, several times if the symptom is said to come and
// go, and then with the reporter's CLI.
func (e explorer) tryHarder(ctx context.Context, tried []probe) ([]probe, error) {
	reported := tried[0]
	if reported.outcome == bisect.Good || reported.shown.Failed && len(reported.Traffic.Gaps) == 0 && reported.outcome != bisect.Absent {
		for n := 1; n <= e.confirmations() && (n == 1 || reported.outcome == bisect.Good); n++ {
			p, err := e.probe(ctx, reported.test, reported.version, n)
			if tried = append(tried, p); err != nil || isBad(p) {
				return tried, err
			}
		}
	}
	cli, err := e.reportersCLI(ctx)
	if err != nil || cli == e.cli || len(reported.Traffic.Gaps) > 0 {
		return tried, err
	}
	e.tell(Event{Status: "trying the reporter's Terraform"})
	e.cli = cli
	p, _, err := e.try(ctx, reported.test.Config, reported.version, nil)
	if isBad(p) {
		tried = append(tried, p)
	}
	return tried, err
}

func (r *run) confirmations() int {
	if r.Report.Intermittent {
		return 4
	}
	return 1
}

// unseen returns the findings when no probe showed the symptom.
func (r *run) unseen(tried []probe) templates.Findings {
	reported := tried[0]
	f := templates.Findings{Verdict: templates.NotReproduced}
	claimed := r.Report.ReportedVersion
	switch i := slices.IndexFunc(tried, func(p probe) bool { return p.version == reported.version && p.outcome != bisect.Good }); {
	case isTooOld(r.provider, claimed):
		f = inconclusive("The report is about %s, which is too old to run, and the releases from %s on that were tried do not show the symptom.", claimed, oldest[r.provider])
	case claimed == "" && isTooOld(release.Terraform, r.Report.TerraformVersion):
		f = inconclusive("The report is about Terraform %s, which is too old to run, and today's does not show the symptom.", r.Report.TerraformVersion)
	case i >= 0:
		f = inconclusive("It could not be tested on %s: %s.", releaseOf(tried[i]), tried[i].reason)
	case claimed != "" && r.Bad == "" && r.provider != "" && !slices.Contains(r.releases, claimed):
		f = inconclusive("The source, %s, lacks the reported release %s, and the releases around it do not show the symptom.", r.Store.Source(), claimed)
	}
	f.Probes, f.Notes = records(tried), r.offlineNote()
	f.Repro, f.Edits = r.reproOf(reported.test.recipe, "", ""), editsOf(reported.test.Config)
	return f
}

func releaseOf(p probe) string {
	if p.version == "" {
		return "Terraform " + cliName(p.test.cli)
	}
	return p.version
}

// offline lists the providers whose APIs have no emulator.
var offline = []release.Product{"hashicorp/awscc", "hashicorp/azurerm", "hashicorp/google", "hashicorp/google-beta"}

func (r *run) offlineNote() []string {
	if !slices.Contains(offline, r.provider) {
		return nil
	}
	return []string{fmt.Sprintf("`%s` has no emulator, so it was run only as far as it goes offline.", r.provider)}
}

func editsOf(config complete.Config) []templates.Edit {
	var edits []templates.Edit
	for _, edit := range config.Edits {
		edits = append(edits, templates.Edit(edit))
	}
	return edits
}
