package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/web"
	"github.com/tfbisect/tfbisect/templates"
)

// pages is the web.Source of an App.
type pages struct{ *App }

// pageRows is the length of each list on the operator's page.
const pageRows = 25

var statuses = map[store.State]string{
	store.Queued:    "waiting for its turn",
	store.Running:   "starting",
	store.Failed:    "tfbisect could not finish this run",
	store.Cancelled: "this run was cancelled, replaced or withdrawn",
}

func (p pages) Run(ctx context.Context, id string) (web.Run, error) {
	run, err := p.store.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return web.Run{}, fs.ErrNotExist
	}
	if err != nil {
		return web.Run{}, err
	}
	return p.pageOf(ctx, run)
}

func (p pages) pageOf(ctx context.Context, run store.Run) (web.Run, error) {
	repo, err := p.store.Repo(ctx, run.Repo)
	page := templates.RunPageData{
		Findings: run.Findings, Issue: fmt.Sprintf("%s#%d", repo.Name, run.Number), IssueURL: p.issueURL(repo.Name, run.Number),
		Started: run.Created, Active: run.State.Active(), Status: statuses[run.State],
	}
	page.Title = run.Title
	if page.Active {
		page.Status, page.Left, page.Probes = cmp.Or(run.Progress.Status, page.Status), run.Progress.Left, run.Progress.Probes
	}
	return web.Run{RunPageData: page, Public: !repo.Private}, err
}

func (a *App) issueURL(repo string, number int) string {
	return a.github.Host().Web().JoinPath(repo, "issues", fmt.Sprint(number)).String()
}

func (p pages) Overview(ctx context.Context) (o templates.OperatorPageData, err error) {
	err = errors.Join(p.addRuns(ctx, &o), p.addJobs(ctx, &o), p.addSweeps(ctx, &o))
	return o, err
}

func (p pages) addRuns(ctx context.Context, o *templates.OperatorPageData) error {
	for _, state := range []store.State{store.Running, store.Queued, store.Done, store.Failed} {
		runs, err := p.store.RecentRuns(ctx, state, pageRows)
		if err != nil {
			return err
		}
		for _, run := range runs {
			page, err := p.pageOf(ctx, run)
			if err != nil {
				return err
			}
			switch row := (templates.RunSummary{ID: run.ID, RunPageData: page.RunPageData}); state {
			case store.Done:
				o.Recent = append(o.Recent, row)
			case store.Failed:
				o.Failures = append(o.Failures, templates.FailedWork{When: run.Finished, What: page.Issue, RunID: run.ID, Error: run.Problem.Text})
			default:
				o.Active = append(o.Active, row)
			}
		}
	}
	return nil
}

func (p pages) addJobs(ctx context.Context, o *templates.OperatorPageData) error {
	counts, err := p.store.JobCounts(ctx)
	if err != nil {
		return err
	}
	for _, count := range counts {
		o.Jobs = append(o.Jobs, templates.JobCount(count))
	}
	failing, err := p.store.FailingJobs(ctx, pageRows)
	for _, job := range failing {
		if len(job.Errors) > 0 {
			last := job.Errors[len(job.Errors)-1]
			o.Failures = append(o.Failures, templates.FailedWork{When: last.At, What: fmt.Sprintf("%s job, %s", job.Kind, job.State), Error: last.Error})
		}
	}
	slices.SortFunc(o.Failures, func(a, b templates.FailedWork) int { return b.When.Compare(a.When) })
	return err
}

func (p pages) addSweeps(ctx context.Context, o *templates.OperatorPageData) error {
	sweeps, err := p.store.LastSweeps(ctx)
	for _, sweep := range sweeps {
		summary := templates.SweepSummary{Repo: sweep.Repo, Finished: sweep.Finished, Issues: sweep.Issues, Problem: sweep.Problem, Counts: map[string]int{}}
		for outcome, n := range sweep.Counts {
			summary.Counts[string(outcome)] = n
		}
		for _, step := range sweep.Steps {
			summary.Steps = append(summary.Steps, templates.SweepStep{
				Number: step.Number, IssueURL: p.issueURL(sweep.Repo, step.Number), Outcome: string(step.Outcome), Action: step.Action, Why: step.Why,
			})
		}
		o.Sweeps = append(o.Sweeps, summary)
	}
	return err
}
