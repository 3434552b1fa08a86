package triage

import (
	"context"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/sync/errgroup"

	"github.com/tfbisect/tfbisect/bisect"
	"github.com/tfbisect/tfbisect/repro"
	"github.com/tfbisect/tfbisect/repro/complete"
	"github.com/tfbisect/tfbisect/repro/output"
	"github.com/tfbisect/tfbisect/repro/pattern"
	"github.com/tfbisect/tfbisect/repro/report"
	"github.com/tfbisect/tfbisect/repro/symptom"
)

// maxRepairs bounds the rounds of validate, repair, validate on one release.
const maxRepairs = 20

// An explorer looks for one release that shows the symptom.
type explorer struct {
	*run
	draft *complete.Draft
	// upgrades allows sequences in which an older release writes the state.
	upgrades bool
}

// explore returns a probe for each release that it tried. It ends with the bad
// one, if there is any.
func (e explorer) explore(ctx context.Context) ([]probe, error) {
	var tried []probe
	starts := e.starts()
	for i, version := range starts {
		p, err := e.settle(ctx, version, e.cli)
		if tried = append(tried, p); err != nil || p.outcome == bisect.Bad {
			return tried, err
		}
		// Once the configuration runs it needs no more repairs, and the rest can run at once.
		if p.outcome == bisect.Good || len(p.Traffic.Gaps) > 0 {
			rest, err := e.tryAll(ctx, p.test.Config, starts[i+1:])
			return append(tried, rest...), err
		}
	}
	return tried, nil
}

func (e explorer) tryAll(ctx context.Context, config complete.Config, versions []string) ([]probe, error) {
	probes := make([]probe, len(versions))
	group, ctx := errgroup.WithContext(ctx)
	cancels := make([]context.CancelFunc, len(versions))
	contexts := make([]context.Context, len(versions))
	for i := range versions {
		contexts[i], cancels[i] = context.WithCancel(ctx)
		defer cancels[i]()
	}
	for i, version := range versions {
		group.Go(func() (err error) {
			probes[i], _, err = e.try(contexts[i], config, version, e.cli, func(probe) bool { return false })
			if contexts[i].Err() != nil {
				return ctx.Err()
			}
			if probes[i].outcome == bisect.Bad {
				for _, cancel := range cancels[i+1:] {
					cancel()
				}
			}
			return err
		})
	}
	err := group.Wait()
	if i := slices.IndexFunc(probes, func(p probe) bool { return p.outcome == bisect.Bad }); i >= 0 {
		probes = probes[:i+1]
	}
	return probes, err
}

// settle repairs the draft on one release until it runs, shows the symptom or
// cannot be repaired.
func (e explorer) settle(ctx context.Context, version string, cli repro.CLI) (probe, error) {
	var failure error
	schemas := func(files repro.Files) *tfjson.ProviderSchemas {
		found, err := e.schemas(ctx, files, version)
		if err != nil {
			failure = err
		}
		return found
	}
	for round := 0; ; round++ {
		config := e.draft.Render(schemas)
		if failure != nil {
			return probe{}, failure
		}
		p, repaired, err := e.try(ctx, config, version, cli, func(p probe) bool {
			return round < maxRepairs && p.shown.Failed && e.draft.Repair(p.shown.Errors, p.at.before, e.symptom.Is)
		})
		if err != nil || !repaired {
			return p, err
		}
	}
}

func (r *run) schemas(ctx context.Context, files repro.Files, version string) (*tfjson.ProviderSchemas, error) {
	steps := []repro.Step{{Command: repro.Schema, Files: files, Version: version}}
	result, err := r.do(ctx, repro.Job{CLI: r.cli, Provider: r.provider, Steps: steps}, 0)
	return result.Last().Schemas, err
}

// try runs each sequence that could show the symptom, and returns the bad probe
// or else that of the likeliest sequence. It stops when repair changes the draft.
func (e explorer) try(ctx context.Context, config complete.Config, version string, cli repro.CLI, repair func(probe) bool) (result probe, repaired bool, err error) {
	for _, c := range e.recipes(config, version, cli) {
		p, err := e.probe(ctx, test{recipe: c, symptom: e.symptom, lacking: e.draft.Lacking, partial: c.last != ""}, version, 0)
		switch {
		case err != nil || repair(p):
			return p, true, err
		case p.outcome == bisect.Bad, p.outcome == bisect.Absent && !c.isSequence(), p.at.stage == validate && p.shown.Failed:
			return p, false, nil
		case result.outcome == bisect.Unknown && c.last == "":
			result = p
		}
	}
	return result, false, nil
}

// callsAPI matches errors that validation cannot give.
var callsAPI = pattern.New(`(?i)operation error|status ?code|waiting|creating|updating|reading|deleting|listing|setting|inconsistent|exception|couldn't find`)

// mayFailValidation reports whether the emulator may never be needed.
func (r *run) mayFailValidation() bool {
	return r.symptom.Kind == report.Error && !callsAPI.In(r.ErrorText) &&
		!slices.ContainsFunc(r.Report.Errors, func(d output.Diagnostic) bool { return callsAPI.In(symptom.Text(d)) })
}

// recipes lists the sequences to try, the one that the report describes first.
func (e explorer) recipes(config complete.Config, version string, cli repro.CLI) []recipe {
	fresh := config
	fresh.Before = nil
	var described, others []recipe
	if e.mayFailValidation() {
		described = append(described, recipe{Config: fresh, cli: cli, last: validate})
	}
	// What fails to plan from nothing needs no earlier state, which saves each probe an apply.
	if e.symptom.Kind != report.Drift && (config.Before != nil || e.Report.AfterUpgrade || e.Report.OnDestroy) {
		described = append(described, recipe{Config: fresh, cli: cli, last: plan})
	}
	for _, from := range e.upgradeSources(version) {
		if upgrade := (recipe{Config: config, cli: cli, from: from}); e.Report.AfterUpgrade {
			described = append(described, upgrade)
		} else {
			others = append(others, upgrade)
		}
	}
	if config.Before != nil {
		described = append(described, recipe{Config: config, cli: cli})
	}
	if e.Report.OnDestroy {
		described = append(described, recipe{Config: complete.Destroying(fresh), cli: cli})
	}
	return slices.Concat(described, []recipe{{Config: fresh, cli: cli}}, others)
}

// upgradeSources lists the releases that may have written the reporter's state.
func (e explorer) upgradeSources(version string) []string {
	i := slices.Index(e.releases, version)
	// Only the reported release is worth more than the one sequence, unless the report speaks of an upgrade.
	if !e.upgrades || i <= 0 || !e.Report.AfterUpgrade && version != e.starts()[0] {
		return nil
	}
	if near := nearest(e.releases[:i], e.claimedGood()); len(near) > 0 && compareVersions(e.claimedGood(), version) < 0 {
		return near[len(near)-1:]
	}
	if e.Report.AfterUpgrade {
		const someMonths = 16
		return distinct([]string{e.releases[i-1], e.releases[max(i-someMonths, 0)]})
	}
	return []string{e.releases[i-1]}
}
