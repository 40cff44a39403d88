package cases

import (
	"cmp"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The indices of the baseline and the current side.
const before, after = 0, 1

// Pair is one case on both sides.
type Pair struct {
	Name  string          // empty if it is the only case
	Sides [2][]*trace.Run // nil for a side that lacks the case
	// Terms are the words by which a rule can select the case: its name, model, phase and input.
	Terms []string
	// Cold marks a side on which the case is only ever the very first inference of a process.
	Cold [2]bool
	// Warmup marks a cold case that would have been dropped as warmup, had it not become much slower.
	Warmup bool
	// Unrelated marks sides that differ in their names, their inputs and their operators all at once.
	Unrelated bool
	// Unpaired says why a side lacks the case.
	Unpaired Unpaired
	Twin     string // for OtherBuild, a file of the build that was paired
}

// Unpaired is what it means that only one side has a case.
type Unpaired int

// The meanings.
const (
	Paired     Unpaired = iota
	OtherShape          // an input shape of a model that both sides ran
	OtherModel          // a model, a session or a phase
	OtherBuild          // a second version of a model that is paired already, under the same name
)

// Case is one case of a single side.
type Case struct {
	Name  string // empty if it is the only case
	Runs  []*trace.Run
	Terms []string // as in a Pair
}

// Find lists the cases of one side.
func Find(sessions []*trace.Run) []Case {
	if AnyUnsplit(sessions) {
		return []Case{{Runs: slice.Map(sessions, Whole)}}
	}
	alone := slice.Map(gather(sessions)[0], func(w *workload) pairing { return pairing{sides: [2]*workload{nil, w}} })
	return slice.Map(finish(alone), func(p Pair) Case { return Case{p.Name, p.Sides[after], p.Terms} })
}

// Pairs finds the cases of two sides and pairs them, in the baseline's order with the new ones last.
func Pairs(baseline, current []*trace.Run) []Pair {
	sides := gather(baseline, current)
	partners := choosePartners(sides)
	var pairings []pairing
	for _, w := range sides[before] {
		pairings = append(pairings, pairing{sides: [2]*workload{w, partners[w]}})
	}
	for _, w := range sides[after] {
		if partners[w] == nil {
			pairings = append(pairings, pairing{sides: [2]*workload{nil, w}})
		}
	}
	pairings = withoutWarmups(pairings)
	for i, p := range pairings {
		for side, w := range p.sides {
			if w != nil && p.sides[1-side] == nil {
				pairings[i].unpaired, pairings[i].twin = whyUnpaired(w, slice.Where(sides[side], func(w *workload) bool { return partners[w] != nil }))
			}
		}
	}
	return finish(pairings)
}

// pairing is a Pair that has no name yet.
type pairing struct {
	sides    [2]*workload
	unpaired Unpaired
	warmup   bool
	twin     string
}

// latest is the current workload, or the baseline's if there is none.
func (p pairing) latest() *workload { return cmp.Or(p.sides[after], p.sides[before]) }

func (p *pairing) add(side int, label string, piece *part) {
	p.sides[side] = cmp.Or(p.sides[side], &workload{label: label})
	p.sides[side].parts = append(p.sides[side].parts, piece)
}

// finish cuts pooled shapes into ranges, and names the cases.
func finish(pairings []pairing) []Pair {
	var all []pairing
	for _, p := range pairings {
		if !p.latest().first().pooled || p.unpaired != Paired {
			all = append(all, p)
			continue
		}
		for _, piece := range cutBySize(p) {
			if (piece.sides[after] == nil) != (p.sides[after] == nil) {
				piece.unpaired = OtherShape
			}
			all = append(all, piece)
		}
	}
	names, pairs := namesOf(all), make([]Pair, len(all))
	for i, p := range all {
		pairs[i] = Pair{Name: names[i], Terms: p.terms(names[i]), Unpaired: p.unpaired, Twin: p.twin, Cold: p.coldSides(), Warmup: p.warmup, Unrelated: p.isUnrelated()}
		for side, w := range p.sides {
			if w != nil {
				pairs[i].Sides[side] = w.warmestRuns()
			}
		}
	}
	return pairs
}
