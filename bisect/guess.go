package bisect

import (
	"cmp"
	"maps"
	"slices"
)

// An outlook is a step, and the trials that may be needed after it.
type outlook struct {
	*step
	// likely has the likeliest first, and starts with the expected ones.
	likely, expected []Trial
}

func (s *step) lookAhead() outlook {
	expected := s.expected()
	return outlook{step: s, likely: slices.Concat(expected, s.guess()), expected: expected}
}

// after lists the trials that follow one of the needed ones, were it good or bad.
func (s *step) after(trial Trial) (trials []Trial) {
	for _, outcome := range []Outcome{Good, Bad} {
		known := maps.Clone(s.known)
		known[trial] = outcome
		trials = s.appendNew(trials, s.plan(known).needed)
	}
	return trials
}

// expected lists the trials that follow the needed ones if no surprise comes:
// an item between two with the same outcome has it too, and confirmations confirm.
func (s *step) expected() []Trial {
	var trials []Trial
	for from := *s; ; {
		known := maps.Clone(from.known)
		for _, trial := range from.needed {
			if outcome := from.surrounding(trial.Index); outcome != Unknown {
				known[trial] = outcome
			}
		}
		if len(known) == len(from.known) {
			return trials
		}
		from = s.plan(known)
		trials = s.appendNew(trials, from.needed)
	}
}

// surrounding is an item's outcome, or else the one that the nearest on both sides share.
func (s *step) surrounding(index int) Outcome {
	outcomes := slices.Clone(s.result.Outcomes)
	slices.Reverse(outcomes[:index])
	below, above := cmp.Or(outcomes[:index]...), cmp.Or(outcomes[index:]...)
	if outcomes[index] == Unknown && below != above {
		return Unknown
	}
	return above
}

func (s *step) appendNew(trials, more []Trial) []Trial {
	for _, trial := range more {
		if !slices.Contains(s.needed, trial) && !slices.Contains(trials, trial) {
			trials = append(trials, trial)
		}
	}
	return trials
}

// guessDepth is how many rounds ahead a search looks for work to start early.
const guessDepth = 3

// guess lists the trials that follow the needed ones, were those all good or
// all bad, nearest round first.
func (s *step) guess() []Trial {
	var likely []Trial
	round := []step{*s}
	for range guessDepth {
		var next []step
		for _, from := range round {
			outcomes := []Outcome{Good, Bad}
			if from.result.Start == None {
				slices.Reverse(outcomes) // a start is likely to be bad
			}
			for _, outcome := range outcomes {
				to := s.plan(from.assuming(outcome))
				next = append(next, to)
				likely = s.appendNew(likely, to.needed)
			}
		}
		round = next
	}
	return likely
}

// assuming is the history in which each first probe that s needs has the given
// outcome, and each confirmation confirms.
func (s *step) assuming(outcome Outcome) history {
	known := maps.Clone(s.known)
	for _, trial := range s.needed {
		known[trial] = outcome
		if first := s.result.Outcomes[trial.Index]; first != Unknown {
			known[trial] = first
		}
	}
	return known
}
