package bisect

// flakeRuns is how often an item is probed thoroughly once its probes disagree.
const flakeRuns = 5

// history holds the outcome of every finished trial.
type history map[Trial]Outcome

// A record sums up the trials of one item.
type record struct {
	quick           Outcome
	runs, good, bad int // thorough probes
	other           Outcome
}

func (h history) records(n int) []record {
	records := make([]record, n)
	for trial, outcome := range h {
		r := &records[trial.Index]
		if trial.Confirm == 0 {
			r.quick = outcome
			continue
		}
		r.runs++
		switch outcome {
		case Good:
			r.good++
		case Bad:
			r.bad++
		default:
			r.other = max(r.other, outcome, Untestable)
		}
	}
	return records
}

// thorough is the outcome on which all thorough probes agree.
func (r record) thorough() Outcome {
	switch r.runs {
	case 0:
		return Unknown
	case r.good:
		return Good
	case r.bad:
		return Bad
	}
	return max(r.other, Untestable)
}

// disputed reports whether the item has been both good and bad.
func (r record) disputed() bool {
	return (r.good > 0 || r.quick == Good) && (r.bad > 0 || r.quick == Bad)
}

// misled reports whether the quick probe said what the thorough ones do not.
func (r record) misled() bool {
	return r.quick != Unknown && r.runs > 0 && r.quick != r.thorough()
}
