package bisect

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var letters = map[rune]Outcome{'g': Good, 'B': Bad, '?': Untestable, '-': Absent}

// over searches a history written as letters.
func over(text string, starts ...int) Search {
	return Search{Len: len(text), Starts: starts, Confirmations: 1, Probe: func(_ context.Context, t Trial) (Outcome, error) {
		return letters[rune(text[t.Index])], nil
	}}
}

func run(t *testing.T, s Search) Result {
	t.Helper()
	result, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEdges(t *testing.T) {
	for _, c := range []struct {
		history       string
		start         int
		back, forward Edge
	}{
		{"ggBBBgg", 3, Edge{Exact, 2, 1}, Edge{Exact, 4, 5}},
		{"BBB", 1, Edge{End, 0, None}, Edge{End, 2, None}},
		{"B", 0, Edge{End, 0, None}, Edge{End, 0, None}},
		{"--BBg", 3, Edge{End, 2, None}, Edge{Exact, 3, 4}},
		{"-?BB-", 3, Edge{Hidden, 2, None}, Edge{Hidden, 3, None}},
		{"g??BB?g", 4, Edge{Range, 3, 0}, Edge{Range, 4, 6}},
		{"ggB?BB?Bg", 4, Edge{Exact, 2, 1}, Edge{Exact, 7, 8}},
		{"BBBBggggBBBggggggBB", 9, Edge{Exact, 8, 7}, Edge{Exact, 10, 11}},
		// With both ends bad, the releases between are only spot-checked.
		{"BBBBggggBBBggggBBBB", 9, Edge{Exact, 8, 7}, Edge{End, 18, None}},
		{"???????gBBBBBBBB", 15, Edge{Exact, 8, 7}, Edge{End, 15, None}},
	} {
		s := over(c.history, c.start)
		s.Also = []int{s.Len - 1}
		if got := run(t, s); got.Back != c.back || got.Forward != c.forward {
			t.Errorf("%s: got %v and %v, want %v and %v", c.history, got.Back, got.Forward, c.back, c.forward)
		}
	}
}

func TestStartsAreTriedInOrder(t *testing.T) {
	if got := run(t, over("gBg?gBg", 0, 3, 5, 1)); got.Start != 5 {
		t.Errorf("started from %d, want 5", got.Start)
	}
	if got := run(t, over("gBg?", 0, 2, 3)); got.Start != None {
		t.Errorf("started from %d, want none", got.Start)
	}
}

func TestThoroughProbesWin(t *testing.T) {
	const quick, thorough = "ggggggBBBBgggggg", "ggBBBBBBBBBBBggg"
	s := over(quick, 7)
	s.Probe = func(_ context.Context, t Trial) (Outcome, error) {
		if t.Confirm == 0 {
			return letters[rune(quick[t.Index])], nil
		}
		return letters[rune(thorough[t.Index])], nil
	}
	if got := run(t, s); got.Back != (Edge{Exact, 2, 1}) || got.Forward != (Edge{Exact, 12, 13}) {
		t.Errorf("got %v and %v", got.Back, got.Forward)
	}
}

func TestFlakeIsCounted(t *testing.T) {
	s := over("gBg", 1)
	s.Probe = func(_ context.Context, t Trial) (Outcome, error) {
		if t.Index == 1 && t.Confirm%2 == 0 {
			return Bad, nil
		}
		return Good, nil
	}
	if got := run(t, s).Flake; got == nil || *got != (Flake{Index: 1, Bad: 2, Runs: 5}) {
		t.Errorf("got %+v, want 2 of 5 on item 1", got)
	}
}

func TestErrorEndsSearchAndItsProbes(t *testing.T) {
	broken := errors.New("broken")
	s := over("ggBgg", 2)
	s.Probe = func(ctx context.Context, t Trial) (Outcome, error) {
		switch t.Index {
		case 2:
			return Bad, nil
		case 1:
			return Unknown, broken
		}
		<-ctx.Done()
		return Unknown, ctx.Err()
	}
	if _, err := s.Run(t.Context()); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func counted(s Search, probes *atomic.Int64) Search {
	probe := s.Probe
	s.Probe = func(ctx context.Context, t Trial) (Outcome, error) {
		probes.Add(1)
		return probe(ctx, t)
	}
	return s
}

func TestTrueHintSavesProbes(t *testing.T) {
	var without, with atomic.Int64
	s := over(strings.Repeat("g", 110)+strings.Repeat("B", 90), 199)
	run(t, counted(s, &without))
	s.Hints = []int{110}
	run(t, counted(s, &with))
	if with.Load() >= without.Load() {
		t.Errorf("%d probes with the hint, %d without", with.Load(), without.Load())
	}
}

// randomHistory has several stretches of each kind, and stray untestable items.
func randomHistory(r *rand.Rand) string {
	history := []byte(strings.Repeat("-", r.IntN(2)*r.IntN(30)))
	for range 1 + r.IntN(6) {
		history = append(history, strings.Repeat(string("gBgB?"[r.IntN(5)]), 1+r.IntN(1<<r.IntN(9)))...)
	}
	for range r.IntN(4) {
		history[r.IntN(len(history))] = '?'
	}
	return string(history) + "B"
}

func randomSearch(r *rand.Rand, text string) Search {
	s := over(text, r.IntN(len(text)), r.IntN(len(text)), len(text)-1)
	s.Also = []int{s.Len - 1}
	s.Hints = []int{r.IntN(len(text)), r.IntN(len(text))}
	every := 1 + r.IntN(9)
	s.Cheap = func(i int) bool { return i%every == 0 }
	return s
}

func checkTrue(text string, edge Edge, direction int) error {
	beyond := edge.Bad + direction
	inList := beyond >= 0 && beyond < len(text)
	switch {
	case text[edge.Bad] != 'B',
		edge.Good != None && text[edge.Good] != 'g',
		edge.Kind == Exact && edge.Good != beyond,
		edge.Kind == End && inList && (direction > 0 || text[beyond] != '-'),
		(edge.Kind == Range || edge.Kind == Hidden) && (!inList || text[beyond] == 'g' || text[beyond] == 'B'):
		return fmt.Errorf("false edge %+v in %s", edge, text)
	}
	return nil
}

func TestEdgesAreTrueAndProbesLogarithmic(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := randomHistory(r)
		var probes atomic.Int64
		got := run(t, counted(randomSearch(r, text), &probes))
		if err := errors.Join(checkTrue(text, got.Back, -1), checkTrue(text, got.Forward, +1)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if limit := int64(6*bits.Len(uint(len(text))) + 8); probes.Load() > limit {
			t.Fatalf("seed %d: %d probes for %d items, over %d", seed, probes.Load(), len(text), limit)
		}
	}
}

func TestEdgesDoNotDependOnWhichProbeEndsFirst(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := strings.NewReplacer("?", "g", "-", "g").Replace(randomHistory(r))
		s := randomSearch(r, text)
		probe := s.Probe
		var edges [2][2]Edge
		for i := range edges {
			s.Probe = func(ctx context.Context, t Trial) (Outcome, error) {
				time.Sleep(time.Duration(1+(2*i-1)*t.Index+len(text)) * time.Millisecond)
				return probe(ctx, t)
			}
			synctest.Test(t, func(t *testing.T) {
				got := run(t, s)
				edges[i] = [2]Edge{got.Back, got.Forward}
			})
		}
		if edges[0] != edges[1] {
			t.Fatalf("seed %d: %v or %v in %s", seed, edges[0], edges[1], text)
		}
	}
}

func TestNoFalseEdgeWithFlakesAndEarlyProbes(t *testing.T) {
	always := make(chan struct{})
	close(always)
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := randomHistory(r)
		// A third of the items lie once, in the quick probe or in a thorough one.
		lies := map[Trial]bool{}
		for i := range text {
			lies[Trial{i, r.IntN(2)}] = r.IntN(3) == 0
		}
		s := randomSearch(r, text)
		s.Idle, s.Cores = always, 2
		s.Probe = func(_ context.Context, t Trial) (Outcome, error) {
			outcome := letters[rune(text[t.Index])]
			if lies[t] && (outcome == Good || outcome == Bad) {
				outcome = Good + Bad - outcome
			}
			return outcome, nil
		}
		got := run(t, s)
		for direction, edge := range map[int]Edge{-1: got.Back, +1: got.Forward} {
			if got.Flake != nil || got.Start == None || edge.Good == None {
				continue
			}
			if err := checkTrue(text, edge, direction); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
	}
}

func TestStepsBetweenEqualOutcomesAreExpected(t *testing.T) {
	p := newPlanner(over("gB"+strings.Repeat("?", 20), 1))
	known := history{{0, 0}: Good, {0, 1}: Good, {1, 0}: Bad, {1, 1}: Bad, {2, 0}: Untestable}
	next := p.plan(known)
	if got := next.expected(); len(got) > 0 {
		t.Errorf("expected %v with nothing known beyond", got)
	}
	known[Trial{21, 0}] = Untestable
	next = p.plan(known)
	if got, want := fmt.Sprint(next.needed, next.expected()), "[{4 0}] [{8 0} {16 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
