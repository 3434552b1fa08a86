package release

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestFlightOutlivesTheCallerThatBeganIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fs flights
		runs, gate := 0, make(chan struct{})
		call := func(ctx context.Context) <-chan error {
			result := make(chan error, 1)
			go func() {
				result <- fs.do(ctx, "key", func(ctx context.Context) error {
					runs++
					<-gate
					return ctx.Err()
				})
			}()
			synctest.Wait()
			return result
		}
		ctx, cancel := context.WithCancel(t.Context())
		first, second := call(ctx), call(t.Context())
		cancel()
		if err := <-first; !errors.Is(err, context.Canceled) {
			t.Errorf("the first caller got %v", err)
		}
		close(gate)
		if err := <-second; err != nil || runs != 1 {
			t.Errorf("the second caller got %v after %d runs", err, runs)
		}
	})
}
