package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/thread"
	"github.com/tfbisect/tfbisect/bot/triage"
	"github.com/tfbisect/tfbisect/repro/secret"
	"github.com/tfbisect/tfbisect/templates"
)

const (
	// runLimit ends a run whose probes, each within its own limit, go on and on.
	runLimit = 2 * time.Hour
	// maxStarts ends a run that takes its process down with it every time.
	maxStarts = 12
)

// maxErrors is how often a run is tried. With River's back-off, six outlast an
// outage of a quarter of an hour, and someone is waiting for a command.
var maxErrors = map[store.Origin]int{store.Automatic: 6, store.Commanded: 2}

var (
	errUnwanted = errors.New("the run was cancelled or replaced")
	errTooLong  = fmt.Errorf("the run took more than %v", runLimit)
)

// addRun stores a run of an issue as it stands, in place of any that is active.
func (v *visit) addRun(ctx context.Context, tx *store.Store, shown thread.Issue, issue store.Issue, request store.Request) (store.Run, error) {
	request.Title, request.Body, request.Provider = secret.Mask(shown.Title), secret.Mask(shown.Body), v.settings.Provider
	issue.Digest, _ = digestOf(shown.Title, shown.Body)
	return tx.AddRun(ctx, issue, request)
}

func (v *visit) queueRun(ctx context.Context, tx *store.Store, shown thread.Issue, issue store.Issue, request store.Request, priority int, quotas []store.Quota) error {
	wait, err := tx.Spend(ctx, 1, quotas...)
	if err := orLater(min(wait, time.Second), err); err != nil { // Another job took the last run; deciding again sees that.
		return err
	}
	run, err := v.addRun(ctx, tx, shown, issue, request)
	if err != nil {
		return err
	}
	v.store.Log.Info("run queued", "repo", v.repo.Name, "issue", shown.Number, "origin", request.Origin)
	return tx.Enqueue(ctx, runJob{run.ID, priority})
}

func (a *App) workRun(ctx context.Context, job *river.Job[runJob]) error {
	return a.attend(ctx, job.Args.Run, func(ctx context.Context, repo store.Repo, run store.Run) (err error) {
		switch {
		case !run.State.Active():
			return nil
		case job.Attempt > maxStarts || len(job.Errors) >= maxErrors[run.Origin]:
			run.State, run.Due, run.Problem.Text = store.Failed, store.DueVerdict, "it was started too often without reaching an end"
		default:
			if run, err = a.triage(ctx, repo, run, len(job.Errors)+1 == maxErrors[run.Origin]); err != nil {
				return err
			}
		}
		next := []river.JobArgs{publishJob{run.IssueID}}
		if run.Findings.Verdict == templates.Regression && run.Findings.Repro != nil {
			next = append(next, minimizeJob{run.ID})
		}
		return a.saveResult(ctx, run, next...)
	})
}

// triage returns the run as it ends. An error leaves it to be tried again, unless this was its last chance.
func (a *App) triage(ctx context.Context, repo store.Repo, run store.Run, lastChance bool) (store.Run, error) {
	limited, cancel := context.WithTimeoutCause(ctx, runLimit, errTooLong)
	defer cancel()
	request, err := a.triageRequest(ctx, repo, run)
	if err == nil {
		if run.ID != "" { // The backlog of a dry run is not stored.
			request.Journal, request.Progress = a.store.Journal(run.ID), a.progressOf(ctx, run)
		}
		run.Findings, err = a.triager.Run(limited, request)
	}
	run.State, run.Due = store.Done, store.DueVerdict
	if err == nil {
		a.metrics.countVerdict(run, a.store.Now())
		return run, nil
	}

	_, mistake := errors.AsType[triage.UsageError](err)
	_, waits := waitOf(err)
	switch {
	case ctx.Err() != nil, waits:
		return run, err
	case limited.Err() != nil:
		err = errTooLong
	case mistake:
	case a.checkSandbox(ctx) != nil: // That is no fault of this run, so it waits for the operator.
		return run, later{time.Minute, "the sandbox cannot start, so the run waits"}
	case !lastChance:
		return run, err
	}
	run.State, run.Findings, run.Problem = store.Failed, templates.Findings{}, store.Problem{Text: secret.Mask(err.Error()), Mistake: mistake}
	return run, nil
}

// progressOf marks a run as running, and returns what keeps its page up to date.
func (a *App) progressOf(ctx context.Context, run store.Run) func(triage.Event) {
	var progress store.Progress
	save := func() { _ = a.store.SaveProgress(ctx, run.ID, progress) } // Only a page depends on it.
	save()
	return func(e triage.Event) {
		switch {
		case e.Status != "":
			progress.Status = e.Status
		case e.Probe != nil && e.Probe.Outcome != "":
			progress.Probes, progress.Left = append(progress.Probes, *e.Probe), e.Left
		default:
			return
		}
		save()
	}
}

func (a *App) workMinimize(ctx context.Context, job *river.Job[minimizeJob]) error {
	return a.attend(ctx, job.Args.Run, func(ctx context.Context, repo store.Repo, run store.Run) error {
		request, err := a.triageRequest(ctx, repo, run)
		if err != nil || job.Attempt > maxStarts {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, runLimit)
		defer cancel()
		request.Journal = a.store.Journal(run.ID)
		if run.Findings, err = a.triager.Minimize(limited, request, run.Findings); err != nil {
			return err
		}
		run.Due = store.DueUpdate
		return a.saveResult(ctx, run, publishJob{run.IssueID})
	})
}

// attend calls f as the only work on the repro of a run's issue, in any
// process, and stops it when the run is cancelled, replaced or deleted.
func (a *App) attend(ctx context.Context, id string, f func(context.Context, store.Repo, store.Run) error) error {
	run, err := a.store.Run(ctx, id)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watch := func() {
		if wanted, err := a.store.IsWanted(ctx, id); !wanted && err == nil {
			stop(errUnwanted)
		}
	}
	watch()
	go func() {
		for a.store.Pause(ctx) == nil {
			watch()
		}
	}()
	err = a.store.Hold(ctx, fmt.Sprint("repro ", run.IssueID), func(ctx context.Context) error {
		run, err := a.store.Run(ctx, id) // The last holder may have changed it.
		if err != nil {
			return err
		}
		repo, err := a.store.Repo(ctx, run.Repo)
		if err != nil {
			return err
		}
		return f(ctx, repo, run)
	})
	if errors.Is(context.Cause(ctx), errUnwanted) {
		return nil
	}
	return err
}

// saveResult stores a run's findings or failure together with the jobs that follow from it.
func (a *App) saveResult(ctx context.Context, run store.Run, next ...river.JobArgs) error {
	return a.holdIssue(ctx, run.IssueID, func(ctx context.Context) error {
		return a.store.InTx(ctx, func(tx *store.Store) error {
			saved, err := tx.SaveResult(ctx, run)
			if !saved {
				return err
			}
			a.store.Log.Info("run saved", "repo_id", run.Repo, "issue", run.Number, "state", run.State,
				"verdict", run.Findings.Verdict, "problem", run.Problem.Text)
			for _, job := range next {
				err = errors.Join(err, tx.Enqueue(ctx, job))
			}
			return err
		})
	})
}
