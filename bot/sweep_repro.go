package bot

import (
	"cmp"
	"context"

	"github.com/tfbisect/tfbisect/bot/answer"
	"github.com/tfbisect/tfbisect/bot/stale"
	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/thread"
	"github.com/tfbisect/tfbisect/repro/secret"
	"github.com/tfbisect/tfbisect/templates"
)

// sweepOpen runs an issue's repro if that is due, and only then asks whether it is stale.
func (s *sweep) sweepOpen(ctx context.Context, issue thread.Issue) error {
	if issue.Locked {
		return nil
	}
	c, err := s.store.Case(ctx, s.id(issue.Number))
	if err == nil && s.inBacklog(issue, c) {
		c, err = s.triageOld(ctx, issue, c)
	}
	if err != nil || c.Latest.State.Active() {
		return err
	}
	if c.Standing, err = s.recheck(ctx, c.Standing); err != nil {
		return err
	}
	if c.Standing.Due != 0 {
		if err := s.publishOld(ctx, issue, c); err != nil {
			return err
		}
	}
	return s.applyPolicy(ctx, issue, c)
}

func (s *sweep) inBacklog(issue thread.Issue, c store.Case) bool {
	if c.Latest.ID != "" {
		return c.Latest.Origin == store.Backlog && c.Latest.State.Active() // An earlier sweep began it.
	}
	// A new issue is left to its webhook.
	if s.settings.Backlog == 0 || c.Retracted || issue.Author.Bot || s.store.Now().Sub(issue.Created) < day {
		return false
	}
	_, isBug := digestOf(issue.Title, issue.Body)
	return isBug
}

// triageOld runs a report from before the App was installed, and returns the case with its findings.
func (s *sweep) triageOld(ctx context.Context, issue thread.Issue, c store.Case) (_ store.Case, err error) {
	const what, why = "triage", "an old bug report that was never run"
	if c.Latest.ID == "" {
		if err := s.take(ctx, what, s.settings.Backlog); err != nil {
			return c, err
		}
	}
	if s.DryRun {
		s.note(issue.Number, store.Would, what, why)
		request := store.Request{Origin: store.Backlog, Title: issue.Title, Body: secret.Mask(issue.Body), Provider: s.settings.Provider}
		c.Latest, err = s.triage(ctx, s.repo, store.Run{IssueID: c.IssueID, Request: request}, false)
		c.Standing = c.Latest
		return c, err
	}
	err = s.holdIssue(ctx, c.IssueID, func(ctx context.Context) error {
		if c, err = s.store.Case(ctx, c.IssueID); err == nil && c.Latest.ID == "" {
			c.Latest, err = s.addRun(ctx, s.store, issue, c.Issue, store.Request{Origin: store.Backlog})
		}
		return err
	})
	if err != nil || c.Latest.Origin != store.Backlog { // A command came first.
		return c, err
	}
	err = s.attend(ctx, c.Latest.ID, func(ctx context.Context, _ store.Repo, run store.Run) error {
		if run, err = s.triage(ctx, s.repo, run, s.store.Now().Sub(run.Created) > patience); err != nil {
			return err
		}
		s.note(issue.Number, store.Did, what, why+": "+cmp.Or(string(run.Findings.Verdict), run.Problem.Text))
		return s.saveResult(ctx, run)
	})
	if err != nil {
		return c, err
	}
	return s.store.Case(ctx, c.IssueID)
}

// recheck runs a repro that still shows its symptom on a release that it has not met.
func (s *sweep) recheck(ctx context.Context, run store.Run) (_ store.Run, err error) {
	f := run.Findings
	if !bugOf(run).Reproduces || f.Repro == nil || f.Terraform != nil {
		return run, nil
	}
	provider := string(f.Provider)
	if s.newest[provider] == "" {
		if s.newest[provider], err = s.triager.Newest(ctx, provider); err != nil {
			return run, err
		}
	}
	if s.newest[provider] == f.Newest {
		return run, nil
	}
	const what = "re-check"
	if err := s.take(ctx, what, s.options.Quotas.Rechecks); err != nil {
		return run, err
	}
	err = s.attend(ctx, run.ID, func(ctx context.Context, _ store.Repo, fresh store.Run) error {
		request, err := s.triageRequest(ctx, s.repo, fresh)
		if err != nil {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, runLimit)
		defer cancel()
		if fresh.Findings, err = s.triager.Recheck(limited, request, fresh.Findings); err != nil {
			return err
		}
		if found := &fresh.Findings; found.Newest == f.Newest { // It could not be run. That too is found out only once.
			found.Newest, found.NewestOutcome = s.newest[provider], templates.Untestable
		}
		if fresh.Due |= store.DueUpdate; answer.FixedIn(fresh.Findings) != "" {
			fresh.Due |= store.DueFixNotice
		}
		run = fresh
		why := "the new release " + run.Findings.Newest + " is " + string(run.Findings.NewestOutcome)
		if s.DryRun {
			s.note(run.Number, store.Would, what, why)
			return nil
		}
		s.note(run.Number, store.Did, what, why)
		return s.saveResult(ctx, run)
	})
	return run, err
}

func (s *sweep) publishOld(ctx context.Context, issue thread.Issue, c store.Case) error {
	if !s.DryRun {
		return s.write(ctx, issue.Number, "publish the findings", s.publish)
	}
	t, err := s.remote.ThreadOf(ctx, issue)
	if err != nil {
		return err
	}
	actions, err := s.answer(ctx, t, c)
	s.noteAll(issue.Number, store.Would, actions)
	return err
}

// bugOf says what standing findings mean for the stale policy. A release that
// cannot be tested does not end a bug: it is spared until one is seen to pass.
func bugOf(run store.Run) stale.Bug {
	f := run.Findings
	switch {
	case !run.Counts():
		return stale.Bug{}
	case f.Terraform != nil && f.Terraform.FixedIn != "":
		return stale.Bug{FixedIn: "Terraform " + string(f.Terraform.FixedIn)}
	case f.Verdict == templates.UpstreamSchema && f.Upstream != nil:
		return stale.Bug{FixedIn: string(f.Upstream.FixedIn)}
	}
	return stale.Bug{Reproduces: answer.Reproduced(f) && answer.FixedIn(f) == "", FixedIn: answer.FixedIn(f)}
}
