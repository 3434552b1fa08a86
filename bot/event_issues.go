package bot

import (
	"context"

	"github.com/google/go-github/v93/github"

	"github.com/tfbisect/tfbisect/bot/store"
	"github.com/tfbisect/tfbisect/bot/thread"
)

// The reactions, by GitHub's names.
const (
	reactionWorking = "eyes"
	reactionDone    = "+1"
	reactionRefused = "confused"
)

// onReport runs a bug report that is new, has changed, or has come back.
func (a *App) onReport(ctx context.Context, e event) error {
	if err := a.mayWrite(ctx, e.Repo); err != nil {
		return err
	}
	v, err := a.visit(ctx, e.Repo)
	if err != nil || v.settings.CommandOnly {
		return err
	}
	return v.withIssue(ctx, e.Number, func(ctx context.Context, t thread.Thread, c store.Case) error {
		if t.Closed || t.Locked || t.Author.Bot || c.Retracted {
			return nil
		}
		digest, isBug := digestOf(t.Title, t.Body)
		unchanged := digest == c.Digest
		// A reopened issue deserves a look at today's releases, unless it has had one since.
		again := e.Name == "issues.reopened" && !c.Latest.State.Active() && c.Latest.Created.Before(e.At)
		if unchanged && !again || !isBug && c.Latest.ID == "" {
			return nil
		}
		request := store.Request{Origin: store.Automatic, By: e.Sender}
		switch {
		case c.Latest.State.Active() && c.Latest.Origin == store.Commanded: // The command is still owed its answer.
			request = c.Latest.Request
		case unchanged:
			request.Supplied = c.Standing.Supplied
		}
		return v.startAutomatic(ctx, t, c.Issue, request, e.Sender)
	})
}

// startAutomatic queues a run that no one is waiting for, as soon as the quotas of its cause allow.
func (v *visit) startAutomatic(ctx context.Context, t thread.Thread, issue store.Issue, request store.Request, cause string) error {
	quotas := v.options.Quotas.runs(v.repo, cause, false)
	if err := orLater(v.store.Wait(ctx, 1, quotas...)); err != nil {
		return err
	}
	begun := thread.Action{Verb: thread.React, Comment: request.Comment, Text: reactionWorking, Why: "a run is queued"}
	if err := v.perform(ctx, t, begun); err != nil {
		return err
	}
	return v.store.InTx(ctx, func(tx *store.Store) error {
		return v.queueRun(ctx, tx, t.Issue, issue, request, priorityAutomatic, quotas)
	})
}

func (a *App) onEdit(ctx context.Context, e event) error {
	// GitHub's history leaves edits out, and the sweep counts them as activity.
	err := a.holdIssue(ctx, e.issue(), func(ctx context.Context) error {
		issue, err := a.store.Issue(ctx, e.issue())
		if err != nil || !e.At.After(issue.Edited) {
			return err
		}
		issue.Edited = e.At
		return a.store.SaveIssue(ctx, issue)
	})
	if err != nil || e.SameRepro {
		return err
	}
	return a.onReport(ctx, e)
}

func sameRepro(issue *github.Issue, changes *github.EditChange) bool {
	title, body := issue.GetTitle(), issue.GetBody()
	after, _ := digestOf(title, body)
	if changes.GetTitle() != nil {
		title = changes.GetTitle().GetFrom()
	}
	if changes.GetBody() != nil {
		body = changes.GetBody().GetFrom()
	}
	before, _ := digestOf(title, body)
	return before == after
}

// onUnlock publishes findings that the lock has held back.
func (a *App) onUnlock(ctx context.Context, e event) error {
	return a.store.Enqueue(ctx, publishJob{e.issue()})
}

func (a *App) onIssueGone(ctx context.Context, e event) error {
	return a.holdIssue(ctx, e.issue(), func(ctx context.Context) error { return a.store.ForgetIssue(ctx, e.issue()) })
}
