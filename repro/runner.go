package repro

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/tfbisect/tfbisect/repro/clock"
	"github.com/tfbisect/tfbisect/repro/release"
	"github.com/tfbisect/tfbisect/repro/sandbox"
)

// A Runner runs the jobs of one report. They share nothing but the emulator's
// loaded code, and runners share nothing at all. It is safe for concurrent use.
type Runner struct {
	machine  *Machine
	emulator *emulator
	cancel   context.CancelFunc
	ctx      context.Context //nolint:containedctx // Bounds what is fetched ahead of need.
	ahead    sync.WaitGroup
}

// Open returns a runner, which the caller must close.
func (m *Machine) Open(ctx context.Context) *Runner {
	ctx, cancel := context.WithCancel(ctx)
	return &Runner{machine: m, ctx: ctx, cancel: cancel, emulator: &emulator{machine: m, ctx: ctx}}
}

// Close ends all that the runner started.
func (r *Runner) Close() {
	r.cancel()
	r.ahead.Wait()
	r.emulator.close()
}

// Prefetch downloads releases before a job needs them. A small cache gets only
// the first ones, since it would evict the rest before their turn.
func (r *Runner) Prefetch(releases ...release.Release) {
	for i, want := range releases {
		r.inBackground(func() error {
			room := max(r.machine.store.Capacity()-1, 1) // beside the release of a running job
			if i >= room || r.machine.store.Has(want) {
				return nil
			}
			return r.machine.prefetch(r.ctx, want)
		})
	}
}

// inBackground does work ahead of need. The job that needs it meets any error again.
func (r *Runner) inBackground(work func() error) {
	r.ahead.Go(func() { _ = guarded(work) })
}

// guarded turns a panic into an error, so that one probe cannot end the server.
func guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a probe panicked", "panic", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	return work()
}

// Run runs a job. Whatever the configuration does is in the result: an error
// means that tfbisect or the machine failed.
func (r *Runner) Run(ctx context.Context, job Job) (result Result, err error) {
	if err := sandbox.Supported(); err != nil {
		return Result{}, err
	}
	err = guarded(func() (err error) {
		result, err = r.run(ctx, job)
		return err
	})
	switch {
	case errors.As(err, new(unrunnable)):
		return Result{Stopped: err.Error()}, nil
	case errors.As(err, new(*sandbox.LimitError)), errors.Is(err, clock.ErrEndless):
		result.Stopped = err.Error()
		if result.Polled != "" {
			result.Stopped += ", and kept polling `" + result.Polled + "`"
		}
	case err != nil:
		return Result{}, err
	}
	return result, nil
}

func (j Job) callsAPI() bool {
	return slices.ContainsFunc(j.Steps, func(s Step) bool { return s.Command != Validate && s.Command != Schema })
}

func (r *Runner) run(ctx context.Context, job Job) (Result, error) {
	start := r.machine.startInside
	if job.callsAPI() {
		r.StartEmulator()
		start = r.emulator.runLinked
	}
	held, err := r.machine.fetch(ctx, job)
	defer held.close()
	if err != nil {
		return Result{}, err
	}
	free, err := r.machine.reserve(ctx, held.memory)
	if err != nil {
		return Result{}, err
	}
	defer free()

	// gob keeps files that are not text intact. The reply comes from the
	// sandbox, and JSON is the decoder that is hardened against that.
	var task, reply bytes.Buffer
	if err := gob.NewEncoder(&task).Encode(held.task); err != nil {
		return Result{}, err
	}
	spec := sandbox.Spec{Command: []string{runJob}, Mounts: held.mounts, Stdin: &task, Stdout: &reply}
	providerClock, err := clock.New(held.sleepers())
	if err != nil {
		return Result{}, err
	}
	defer providerClock.Close()
	skipSleep(&spec, providerClock)
	err = start(ctx, spec)
	result := readResult(&reply)
	skipped := providerClock.Skipped()
	for i := range min(len(result.Steps), len(skipped)) {
		result.Steps[i].Skipped = skipped[i]
	}
	return result, err
}

// readResult adds up the reports of a job, which sends one after each step so
// that a kill loses only the step under way.
func readResult(reports io.Reader) Result {
	var sum Result
	for decoder := json.NewDecoder(reports); ; {
		var report Result
		if decoder.Decode(&report) != nil {
			return sum
		}
		report.Steps = append(sum.Steps, report.Steps...)
		sum = report
	}
}
