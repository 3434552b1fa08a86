package bisect

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestGuessesKeepToTheLimitOnDownloads(t *testing.T) {
	for cached, want := range map[string][]Trial{
		// An x is in the cache, and the needed items are being probed. A star is both.
		"..*..": nil,
		"..*x.": {{3, 0}},
		"..nx.": {{3, 0}, {1, 0}},
		"..n..": {{3, 0}},
		"*.n..": nil, // the probe of the first will soon need a download of its own
		"n.nx.": nil,
	} {
		cheap := func(i int) bool { return cached[i] == 'x' || cached[i] == '*' }
		s := over(cached)
		s.Cores, s.Cheap = 2, cheap
		s.Probe = func(ctx context.Context, _ Trial) (Outcome, error) { <-ctx.Done(); return Unknown, ctx.Err() }
		r := runner{planner: newPlanner(s), running: map[Trial]*attempt{}}
		ahead := outlook{step: &step{}, likely: []Trial{{3, 0}, {1, 1}, {1, 0}, {4, 0}}}
		for i, item := range cached {
			if item == 'n' || item == '*' {
				ahead.needed = append(ahead.needed, Trial{i, 0})
			}
		}
		r.start(t.Context(), ahead.needed...)
		for range ahead.likely {
			r.useIdleCore(t.Context(), ahead)
		}
		if got := slices.DeleteFunc(ahead.likely, r.isWaiting); !slices.Equal(got, want) {
			t.Errorf("%s: guessed %v, want %v", cached, got, want)
		}
	}
}

// A coldCache makes each item arrive some time after it is first asked for.
type coldCache struct {
	mu               sync.Mutex
	arrived          map[int]bool
	asked            map[int]int
	download, answer time.Duration
}

func (c *coldCache) has(index int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.arrived[index]
}

func (c *coldCache) serve(s Search) Search {
	c.arrived, c.asked = map[int]bool{s.Starts[0]: true}, map[int]int{}
	probe := s.Probe
	s.Cheap = c.has
	s.Probe = func(ctx context.Context, t Trial) (Outcome, error) {
		if !c.has(t.Index) {
			c.mu.Lock()
			c.asked[t.Index]++
			c.mu.Unlock()
			select {
			case <-ctx.Done():
				return Unknown, ctx.Err()
			case <-time.After(c.download):
			}
			c.mu.Lock()
			c.arrived[t.Index] = true
			c.mu.Unlock()
		}
		time.Sleep(c.answer)
		return probe(ctx, t)
	}
	return s
}

func TestNextDownloadStartsBesideTheProbeAndTheWrongOneIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := over(strings.Repeat("g", 20)+strings.Repeat("B", 12), 31)
		s.Confirmations = 0
		cache := coldCache{download: 5 * time.Second, answer: time.Second}
		start := time.Now()
		if got := run(t, cache.serve(s)).Back; got != (Edge{Exact, 20, 19}) {
			t.Errorf("got %v", got)
		}
		want := []int{16, 18, 19, 20, 24, 28, 30, 31}
		if got := slices.Sorted(maps.Keys(cache.arrived)); !slices.Equal(got, want) {
			t.Errorf("fetched %v, want %v", got, want)
		}
		if most := slices.Max(slices.Collect(maps.Values(cache.asked))); most > 1 {
			t.Errorf("asked for an item %d times", most)
		}
		// On the test's own clock, only the first probe and the last are not hidden by a download.
		if got := time.Since(start).Truncate(time.Second); got != 7*cache.download+2*cache.answer {
			t.Errorf("took %v", got)
		}
	})
}

func TestConfirmationThatOvertakesItsQuickProbeIsNotRepeated(t *testing.T) {
	p := newPlanner(over("gB", 1))
	known := history{{1, 0}: Bad, {1, 1}: Bad, {0, 1}: Good}
	if got, want := p.plan(known).needed, []Trial{{0, 0}}; !slices.Equal(got, want) {
		t.Errorf("needs %v, want %v", got, want)
	}
	known[Trial{0, 0}] = Bad
	if got := p.plan(known).needed; !slices.Contains(got, Trial{0, 2}) {
		t.Errorf("needs only %v once the two disagree", got)
	}
}
