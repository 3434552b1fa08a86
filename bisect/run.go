package bisect

import (
	"context"
	"slices"
	"sync"
	"time"
)

// downloadPoll is how often a search that waits for a download asks whether it has arrived.
const downloadPoll = 50 * time.Millisecond

// A runner starts the probes of one search, and cancels them.
type runner struct {
	planner
	running map[Trial]*attempt
	done    chan finished
	probes  sync.WaitGroup
}

type attempt struct {
	cancel context.CancelFunc
	// downloading is set until the item is seen to have arrived.
	downloading bool
}

type finished struct {
	trial   Trial
	outcome Outcome
	err     error
	// cancelled returns an error once the search has given the probe up.
	cancelled func() error
}

// Run searches, and returns when all its probes have.
func (s Search) Run(ctx context.Context) (Result, error) {
	r := runner{planner: newPlanner(s), running: map[Trial]*attempt{}, done: make(chan finished)}
	defer r.probes.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	for known := (history{}); ; {
		next := r.plan(known)
		if s.Progress != nil {
			s.Progress(next.left)
		}
		if len(next.needed) == 0 {
			return next.result, nil
		}
		ahead := next.lookAhead()
		for trial := range r.running {
			if !slices.Contains(next.needed, trial) && !slices.Contains(ahead.likely, trial) {
				r.stop(trial)
			}
		}
		r.start(ctx, next.needed...)
		f, err := r.await(ctx, ahead)
		if err != nil {
			return Result{}, err
		}
		r.stop(f.trial)
		known[f.trial] = f.outcome
	}
}

func (r *runner) isWaiting(trial Trial) bool { return r.running[trial] == nil }

// start passes over the trials that are running already.
func (r *runner) start(ctx context.Context, trials ...Trial) {
	for _, trial := range trials {
		if !r.isWaiting(trial) {
			continue
		}
		ctx, cancel := context.WithCancel(ctx)
		r.running[trial] = &attempt{cancel: cancel, downloading: !r.isCheap(trial.Index)}
		r.cheap[trial.Index] = true
		r.probes.Go(func() {
			outcome, err := r.Probe(ctx, trial)
			select {
			case r.done <- finished{trial, outcome, err, ctx.Err}:
			case <-ctx.Done():
			}
		})
	}
}

func (r *runner) stop(trial Trial) {
	r.running[trial].cancel()
	delete(r.running, trial)
}

// await returns the next probe that finishes, and meanwhile starts others early.
func (r *runner) await(ctx context.Context, ahead outlook) (finished, error) {
	poll := time.NewTicker(downloadPoll)
	defer poll.Stop()
	for idle := r.Idle; ; {
		select {
		case <-ctx.Done():
			return finished{}, ctx.Err()
		case <-poll.C:
			r.followDownloads(ctx, ahead)
		case <-idle:
			if r.useIdleCore(ctx, ahead); !slices.ContainsFunc(ahead.likely, r.isWaiting) {
				idle = nil
			}
		case f := <-r.done:
			if f.cancelled() == nil {
				return f, f.err
			}
		}
	}
}

// followDownloads fetches both items that can follow one that has just arrived. A
// download first waits for the network, so the wrong one has cost little when the probe ends.
func (r *runner) followDownloads(ctx context.Context, ahead outlook) {
	for _, trial := range ahead.needed {
		if a := r.running[trial]; a.downloading && r.isCheap(trial.Index) {
			a.downloading = false
			r.start(ctx, slices.DeleteFunc(ahead.after(trial), func(t Trial) bool {
				return t.Confirm > 0 || r.isCheap(t.Index)
			})...)
		}
	}
}

// useIdleCore starts the likeliest trial that is worth it. A core that waits for a
// download is about to unpack it, so it does not count as idle. A download starts only if
// it is expected or the search waits for another anyway, and leaves each needed probe its core.
func (r *runner) useIdleCore(ctx context.Context, ahead outlook) {
	downloads, busy := map[int]bool{}, map[int]bool{}
	for trial := range r.running {
		if !r.isCheap(trial.Index) {
			downloads[trial.Index], busy[trial.Index] = true, true
		} else if trial.Confirm == 0 && slices.Contains(ahead.needed, trial) {
			busy[trial.Index] = true
		}
	}
	isWorthIt := func(t Trial) bool {
		switch {
		case !r.isWaiting(t):
			return false
		case r.isCheap(t.Index):
			return len(downloads) < r.Cores
		default:
			return t.Confirm == 0 && len(busy) < r.Cores && (len(downloads) > 0 || slices.Contains(ahead.expected, t))
		}
	}
	if i := slices.IndexFunc(ahead.likely, isWorthIt); i >= 0 {
		r.start(ctx, ahead.likely[i])
	}
}
