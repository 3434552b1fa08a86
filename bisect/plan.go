package bisect

import (
	"slices"
)

// A planner decides what to probe next from the history alone, so it can also
// be asked about histories that have not happened yet.
type planner struct {
	Search
	cheap []bool
}

func newPlanner(s Search) planner {
	p := planner{Search: s, cheap: make([]bool, s.Len)}
	for i := range p.cheap {
		p.cheap[i] = s.isCheap(i)
	}
	return p
}

// A step is the trials that a search needs now, or its result when there are none.
type step struct {
	planner
	known history
	// thoroughOnly is set once a quick probe has misled: none counts after that.
	thoroughOnly bool

	needed []Trial
	left   int
	result Result
}

func (p planner) plan(known history) step {
	records := known.records(p.Len)
	s := step{planner: p, known: known, thoroughOnly: slices.ContainsFunc(records, record.misled)}
	s.result = Result{Start: None, Outcomes: make([]Outcome, p.Len)}
	for i, r := range records {
		s.result.Outcomes[i] = r.thorough()
		if r.runs == 0 && !s.thoroughOnly {
			s.result.Outcomes[i] = r.quick
		}
	}
	if s.repeatDisputed(records); len(s.needed) > 0 || s.result.Flake != nil {
		return s
	}
	if s.findStart(); s.result.Start == None {
		return s
	}
	s.result.Back = s.findEdge(-1)
	s.result.Forward = s.findEdge(+1)
	for _, i := range p.Also {
		s.probe(i)
	}
	return s
}

func (s *step) repeatDisputed(records []record) {
	for i, r := range records {
		if !r.disputed() {
			continue
		}
		s.repeat(i, max(flakeRuns, s.Confirmations))
		if r.good > 0 && r.bad > 0 {
			s.result.Flake = &Flake{Index: i, Bad: r.bad, Runs: r.runs}
			return
		}
	}
}

func (s *step) findStart() {
	for _, i := range s.Starts {
		switch s.result.Outcomes[i] {
		case Bad:
			s.result.Start = i
			return
		case Unknown:
			s.probe(i)
			s.left = s.Len
			return
		default:
		}
	}
	// That nothing is bad is a finding too, so it is confirmed.
	if len(s.Starts) > 0 {
		s.confirm(s.Starts[0])
	}
}

func (s *step) isUnknown(index int) bool { return s.result.Outcomes[index] == Unknown }

// probe asks for the first outcome of an item.
func (s *step) probe(index int) {
	switch {
	case !s.isUnknown(index):
	case s.thoroughOnly:
		s.need(Trial{index, 1})
	default:
		s.need(Trial{index, 0})
	}
}

func (s *step) confirm(index int) {
	runs := s.Confirmations
	if s.thoroughOnly {
		runs++ // one stands in for the quick probe
	} else {
		s.need(Trial{index, 0}) // a confirmation that was started early may have overtaken it
	}
	s.repeat(index, runs)
}

func (s *step) repeat(index, runs int) {
	for n := 1; n <= runs; n++ {
		s.need(Trial{index, n})
	}
}

func (s *step) need(trial Trial) {
	if _, done := s.known[trial]; !done && !slices.Contains(s.needed, trial) {
		s.needed = append(s.needed, trial)
	}
}
