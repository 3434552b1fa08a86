package release

import (
	"context"
	"sync"
)

// flights lets goroutines share a piece of work. Unlike singleflight, the work
// outlives the caller that began it, and ends when its last caller leaves.
type flights struct {
	mu      sync.Mutex
	running map[string]*flight
}

type flight struct {
	waiters int
	cancel  context.CancelFunc
	done    chan struct{}
	err     error
}

func (fs *flights) do(ctx context.Context, key string, work func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f := fs.join(ctx, key, work)
	select {
	case <-f.done:
		fs.leave(key, f)
		return f.err
	case <-ctx.Done():
		fs.leave(key, f)
		return ctx.Err()
	}
}

func (fs *flights) join(ctx context.Context, key string, work func(context.Context) error) *flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.running[key]
	if f == nil {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		f = &flight{cancel: cancel, done: make(chan struct{})}
		if fs.running == nil {
			fs.running = map[string]*flight{}
		}
		fs.running[key] = f
		go func() {
			defer close(f.done)
			f.err = work(ctx)
		}()
	}
	f.waiters++
	return f
}

// leave makes the last caller wait for the work to clean up, so that a program
// can exit as soon as its calls have returned.
func (fs *flights) leave(key string, f *flight) {
	fs.mu.Lock()
	f.waiters--
	last := f.waiters == 0
	if last {
		delete(fs.running, key)
	}
	fs.mu.Unlock()
	if last {
		f.cancel()
		<-f.done
	}
}
