// Package bisect finds where a symptom starts and ends in an ordered list,
// given a function that probes one item. It does no I/O.
//
// A search first finds one bad item, then works outward from it in both
// directions with doubling steps, because a symptom can come, go and come
// back. It names an edge only when both neighbours were probed.
package bisect

import "context"

// An Outcome is what a probe says about an item.
type Outcome uint8

// The outcomes. The zero value says nothing.
const (
	Unknown Outcome = iota
	Good
	Bad
	Untestable
	// Absent is untestable because the item predates what is being tested.
	Absent
)

// A Trial is one probe of one item.
type Trial struct {
	Index int
	// Confirm is 0 for a quick probe, and n for the nth thorough one. Thorough
	// probes win when the two disagree.
	Confirm int
}

// None stands for no index.
const None = -1

// A Search describes the list and how to probe it. Len, Starts and Probe are required.
type Search struct {
	Len int
	// Starts are the items in which to look for a bad one, in order.
	Starts []int
	// Probe is called concurrently, and its context ends when its outcome no
	// longer matters. An error ends the search.
	Probe func(context.Context, Trial) (Outcome, error)
	// Confirmations is how many thorough probes each side of an edge needs.
	// Zero is for probes that cannot be wrong.
	Confirmations int
	// Also lists further items to probe once a bad one is known.
	Also []int
	// Hints are items that probably differ from the one before. They decide
	// only where to look.
	Hints []int
	// FailAlike reports whether two untestable items are so for the same reason.
	// The search goes no further back than a few of those.
	FailAlike func(a, b int) bool
	// Cheap reports whether an item can be probed without a download. It is
	// asked again and again during one, to learn when the item has arrived.
	Cheap func(index int) bool
	// Idle lets the search start, for each value, a probe that it may need later.
	Idle <-chan struct{}
	// Cores is how many downloads keep the machine busy.
	Cores int
	// Progress is told how many items may still hold an edge.
	Progress func(left int)
}

// A Result is what a search found.
type Result struct {
	// Start is the first of Starts that is bad, or None. The edges are set
	// only when there is one and Flake is nil.
	Start         int
	Back, Forward Edge
	Flake         *Flake
	// Outcomes holds the outcome that counts for each item.
	Outcomes []Outcome
}

// An Edge is one end of the bad stretch around the start.
type Edge struct {
	Kind EdgeKind
	// Bad is the outermost bad item.
	Bad int
	// Good is the nearest good item beyond it, or None.
	Good int
}

// An EdgeKind says how much is known about an edge.
type EdgeKind uint8

// The kinds of edge.
const (
	// Hidden has only untestable items beyond it, so a good one may or may not exist.
	Hidden EdgeKind = iota
	// Exact has a good item next to the bad one.
	Exact
	// Range has untestable items between the bad one and a good one.
	Range
	// End is the end of the list, or lies just after an absent item.
	End
)

// A Flake is an item whose thorough probes disagree. It ends the search.
type Flake struct{ Index, Bad, Runs int }

func (s Search) isCheap(index int) bool { return s.Cheap == nil || s.Cheap(index) }
