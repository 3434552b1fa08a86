package bot

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/google/go-github/v93/github"
	"github.com/riverqueue/river"

	"github.com/tfbisect/tfbisect/bot/hub"
)

// deliveriesKept is the longest that any GitHub keeps them.
const deliveriesKept = 7 * day

// workMissed fetches the deliveries that never reached the store. GitHub does
// not send them again, and to ask it to would fail for as long as the cause lasts.
func (a *App) workMissed(ctx context.Context, _ *river.Job[missedJob]) error {
	const task = "missed deliveries"
	return a.store.Hold(ctx, task, func(ctx context.Context) error {
		started := a.store.Now()
		checked, err := a.store.Checkpoint(ctx, task)
		if err != nil {
			return err
		}
		// The lookouts overlap, because a delivery is listed some time after it was tried.
		deliveries, err := a.github.Deliveries(ctx, started.Add(-min(started.Sub(checked.Add(-upkeep)), deliveriesKept)))
		if err != nil {
			return err
		}
		for _, d := range slices.Backward(deliveries) {
			// What succeeded before this database began was dealt with by an earlier one.
			if checked.IsZero() && d.GetStatusCode() == http.StatusAccepted || !isHandled(d.GetEvent(), d.GetAction()) {
				continue
			}
			if err := a.fetchIfMissed(ctx, d); err != nil {
				return err
			}
		}
		return a.store.SetCheckpoint(ctx, task, started)
	})
}

func (a *App) fetchIfMissed(ctx context.Context, d *github.HookDelivery) error {
	if known, err := a.store.HasDelivery(ctx, d.GetGUID()); known || err != nil {
		return err
	}
	payload, err := a.github.Payload(ctx, d.GetID())
	if err == nil {
		_, err = a.accept(ctx, d.GetGUID(), d.GetEvent(), payload)
	}
	switch {
	case errors.Is(err, hub.ErrNotFound), errors.Is(err, errPayload):
		a.store.Log.Warn("a missed delivery cannot be read", "delivery", d.GetGUID(), "error", err)
		return nil
	case err == nil:
		a.store.Log.Info("fetched a missed delivery", "delivery", d.GetGUID(), "event", d.GetEvent())
		a.metrics.deliveries.WithLabelValues("fetched").Inc()
	}
	return err
}
