package bot

import (
	"context"

	"github.com/tfbisect/tfbisect/bot/store"
)

func (a *App) onRepositoryGone(ctx context.Context, e event) error {
	return a.store.ForgetRepo(ctx, e.Repo)
}

func (a *App) onRepositoriesRemoved(ctx context.Context, e event) error {
	for _, id := range e.Removed {
		if err := a.store.ForgetRepo(ctx, store.Repo{ID: id, Installation: e.Repo.Installation}); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) onUninstall(ctx context.Context, e event) error {
	return a.store.ForgetInstallation(ctx, e.Repo.Installation)
}

func (a *App) onIssueGone(ctx context.Context, e event) error {
	return a.holdIssue(ctx, e.issue(), func(ctx context.Context) error { return a.store.ForgetIssue(ctx, e.issue()) })
}
