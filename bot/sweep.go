package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/tfbisect/tfbisect/bot/hub"
	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/thread"
)

// SweepOptions steer a sweep.
type SweepOptions struct {
	// DryRun writes nothing, to GitHub or to the store.
	DryRun bool
	// Step, if set, is told of each step as it is taken.
	Step func(repo string, step store.Step)
}

// Sweep sweeps every installed repository now, in this process.
func (a *App) Sweep(ctx context.Context, o SweepOptions) ([]store.Sweep, error) {
	repos, err := a.installedRepos(ctx, !o.DryRun)
	if err != nil {
		return nil, err
	}
	var sweeps []store.Sweep
	for _, repo := range repos {
		record, failure := a.sweepRepo(ctx, repo, o)
		if ctx.Err() != nil {
			return sweeps, ctx.Err()
		}
		sweeps, err = append(sweeps, record), errors.Join(err, failure)
	}
	return sweeps, err
}

// A sweep is one pass over one repository. It keeps no place in the list: what
// was done is no longer due, so the next pass carries on where this one stops.
type sweep struct {
	*visit
	SweepOptions
	record store.Sweep
	// failure is the last error on one issue, and failures their number in a row.
	failure  error
	failures int
	// spent counts what a dry run would have taken of a quota.
	spent       map[string]int
	newest      map[string]string
	maintainers map[string]bool
}

func (a *App) sweepRepo(ctx context.Context, repo store.Repo, o SweepOptions) (store.Sweep, error) {
	s := &sweep{SweepOptions: o, spent: map[string]int{}, newest: map[string]string{}, maintainers: map[string]bool{}}
	err := a.store.Hold(ctx, fmt.Sprint("sweep ", repo.ID), func(ctx context.Context) error {
		last, err := a.store.LastSweep(ctx, repo.ID)
		if err != nil {
			return err
		}
		s.record = store.Sweep{Repo: repo.Name, LockedThrough: last.LockedThrough}
		if s.visit, err = a.visit(ctx, repo); err == nil {
			err = s.run(ctx)
		}
		if s.record.Finished = a.store.Now(); err != nil {
			s.record.Problem = err.Error()
		}
		if o.DryRun {
			return err
		}
		a.store.Log.Info("swept", "repo", repo.Name, "issues", s.record.Issues, "steps", s.record.Counts, "problem", s.record.Problem)
		return errors.Join(err, a.store.SaveSweep(ctx, repo.ID, s.record))
	})
	return s.record, err
}

func (s *sweep) run(ctx context.Context) error {
	s.extra = []store.Quota{s.options.Quotas.sweepWrites(s.repo)}
	if err := s.each(ctx, s.remote.OpenIssues(ctx), s.sweepOpen); err != nil || s.settings.Stale.LockAfter == 0 {
		return errors.Join(err, s.failure)
	}
	// An issue that has become due since the last whole pass was updated after that
	// pass's horizon. So a night lists the recently closed issues, and not all.
	horizon, missed := s.store.Now().AddDate(0, 0, -s.settings.Stale.LockAfter), s.record.Counts[store.NotReached]
	err := s.each(ctx, s.remote.ClosedIssues(ctx, s.record.LockedThrough), s.sweepClosed)
	if err == nil && !s.settings.DryRun && s.record.Counts[store.NotReached] == missed {
		s.record.LockedThrough = horizon
	}
	return errors.Join(err, s.failure)
}

// unreached is the error of a step that must wait for another night.
type unreached struct{ action, why string }

func (u unreached) Error() string { return u.action + ": " + u.why }

func (s *sweep) each(ctx context.Context, issues iter.Seq2[thread.Issue, error], f func(context.Context, thread.Issue) error) error {
	const maxFailures = 10
	for issue, err := range issues {
		if err != nil {
			return err
		}
		s.record.Issues++
		err = f(ctx, issue)
		step, postponed := errors.AsType[unreached](err)
		_, limited := errors.AsType[hub.Limited](err)
		switch {
		case err == nil, errors.Is(err, hub.ErrGone), errors.Is(err, hub.ErrNotFound), errors.Is(err, store.ErrNotFound):
			s.failures = 0
		case postponed:
			s.note(issue.Number, store.NotReached, step.action, step.why)
		case ctx.Err() != nil, limited, s.failures == maxFailures:
			return err
		default: // One issue's trouble must not keep the sweep from the others.
			s.failure, s.failures = err, s.failures+1
			s.note(issue.Number, store.NotReached, "finish", err.Error())
		}
	}
	return nil
}

func (s *sweep) note(number int, outcome store.Outcome, action, why string) {
	step := store.Step{Number: number, Outcome: outcome, Action: action, Why: why}
	s.record.Add(step)
	if s.Step != nil {
		s.Step(s.repo.Name, step)
	}
}

func (s *sweep) noteAll(number int, outcome store.Outcome, actions []thread.Action) {
	for _, action := range actions {
		s.note(number, outcome, action.String(), action.Why)
	}
}

// A writer reads an issue's present state, and returns the writes that it made.
type writer func(context.Context, thread.Thread, store.Case) ([]thread.Action, error)

// write reads an issue again and lets w change it, at a pace that leaves room for webhooks.
func (s *sweep) write(ctx context.Context, number int, what string, w writer) error {
	const capped = "tonight's writes are used up"
	for {
		if wait, err := s.store.Wait(ctx, 1, s.extra...); wait > 0 || err != nil {
			return cmp.Or[error](err, unreached{what, capped})
		}
		if s.remote.LowOnRequests() {
			return unreached{what, lowOnRequests}
		}
		err := orLater(s.store.Wait(ctx, 1, s.options.Quotas.sweepPace(s.repo)...))
		if err == nil {
			err = s.withIssue(ctx, number, func(ctx context.Context, t thread.Thread, c store.Case) error {
				actions, err := w(ctx, t, c)
				if err == nil && s.settings.DryRun {
					s.noteAll(number, store.Would, actions)
				} else if err == nil {
					s.noteAll(number, store.Did, actions)
				}
				return err
			})
		}
		pause, waits := errors.AsType[later](err)
		switch {
		case !waits:
			return err
		case pause.wait > time.Hour: // It is the night's quota. Its last few writes are not worth a read of every issue.
			s.extra[0].Limit = 1
			return unreached{what, capped}
		}
		if err := store.Sleep(ctx, pause.wait); err != nil {
			return err
		}
	}
}

// take uses up one of a night's quota, or returns unreached.
func (s *sweep) take(ctx context.Context, what string, limit int) error {
	q := quota(what, s.repo.ID, limit, night)
	spend, n := s.store.Spend, 1
	if s.DryRun {
		s.spent[what]++
		spend, n = s.store.Wait, s.spent[what]
	}
	if wait, err := spend(ctx, n, q); wait > 0 || n > limit || err != nil {
		return cmp.Or[error](err, unreached{what, fmt.Sprintf("tonight's %d are used up", limit)})
	}
	return nil
}
