package bot

import (
	"context"

	"github.com/tfbisect/tfbisect/bot/store"
)

// onRepositoryChange has nothing left to do: every event stores its repository.
func (*App) onRepositoryChange(context.Context, event) error { return nil }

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
