package bot

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

// StatusHandler serves what an operator's tools ask of any process: health, readiness and metrics.
func (a *App) StatusHandler() *http.ServeMux {
	database := check{"the database does not answer", a.store.Ping}
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", a.checking(database))
	mux.Handle("GET /readyz", a.checking(database, check{"the sandbox cannot start", a.checkSandbox}))
	mux.Handle("GET /metrics", a.metrics)
	return mux
}

type check struct {
	problem string
	run     func(context.Context) error
}

// checking keeps the cause of a failure for the log, because anyone can ask.
func (a *App) checking(checks ...check) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, c := range checks {
			if err := c.run(r.Context()); err != nil {
				a.store.Log.Error(c.problem, "error", err)
				http.Error(w, c.problem+"; the log says why", http.StatusServiceUnavailable)
				return
			}
		}
		_, _ = io.WriteString(w, "ok\n")
	}
}

// sandboxCheck remembers its result, so that asking often starts few sandboxes.
type sandboxCheck struct {
	mu  sync.Mutex
	at  time.Time
	err error
}

func (a *App) checkSandbox(ctx context.Context) error {
	const fresh = 30 * time.Second
	if a.options.Runs == 0 {
		return nil
	}
	a.sandbox.mu.Lock()
	defer a.sandbox.mu.Unlock()
	if a.store.Now().Sub(a.sandbox.at) > fresh {
		// The first check may install the sandbox, which a caller with a short timeout must not keep cutting off.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
		defer cancel()
		a.sandbox.err, a.sandbox.at = a.triager.CheckSandbox(ctx), a.store.Now()
	}
	return a.sandbox.err
}
