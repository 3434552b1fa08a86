package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// ErrLeaseLost ends work whose process was cut off for so long that another may have taken over.
var ErrLeaseLost = errors.New("the lease was lost")

// Hold waits until no process holds the lease of that name, and calls f while
// it keeps the lease alive. The lease of a killed process runs out by itself.
func (s *Store) Hold(ctx context.Context, name string, f func(context.Context) error) error {
	holder := rand.Text()
	defer func() {
		release, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Lease)
		defer cancel()
		_ = s.exec(release, `DELETE FROM leases WHERE name = $1 AND holder = $2`, name, holder) // Else it runs out.
	}()
	if err := s.acquire(ctx, name, holder); err != nil {
		return err
	}
	// Renewal outlasts ctx, because f may need time to stop.
	renewing, stopRenewing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopRenewing()
	held, lose := context.WithCancelCause(ctx)
	defer lose(nil)
	go s.renew(renewing, name, holder, func() { lose(ErrLeaseLost) })

	err := f(held)
	if err != nil && errors.Is(context.Cause(held), ErrLeaseLost) {
		return ErrLeaseLost
	}
	return err
}

func (s *Store) acquire(ctx context.Context, name, holder string) error {
	for {
		got, err := s.changed(ctx, `
			INSERT INTO leases VALUES ($1, $2, `+s.clock+` + $3)
			ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
			WHERE leases.expires_at < `+s.clock, name, holder, s.Lease.Milliseconds())
		if got || err != nil {
			return err
		}
		if err := s.Pause(ctx); err != nil {
			return err
		}
	}
}

func (s *Store) renew(ctx context.Context, name, holder string, lose func()) {
	expiry := time.AfterFunc(s.Lease, lose)
	defer expiry.Stop()
	for Sleep(ctx, s.Lease/5) == nil {
		asked := time.Now()
		held, err := s.changed(ctx, `UPDATE leases SET expires_at = `+s.clock+` + $3 WHERE name = $1 AND holder = $2`,
			name, holder, s.Lease.Milliseconds())
		switch {
		case held:
			expiry.Reset(s.Lease - time.Since(asked))
		case err == nil:
			lose()
			return
		}
	}
}

// Pause waits between two looks at the database.
func (s *Store) Pause(ctx context.Context) error { return Sleep(ctx, s.Poll) }

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
