package cases

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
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

// AnyUnsplit reports whether a side has to be treated as one workload.
func AnyUnsplit(sessions []*trace.Run) bool {
	return slices.ContainsFunc(sessions, func(run *trace.Run) bool { return run.Unsplit })
}

// ColdFactor is how many times as long as a warm inference a cold one usually takes at most.
const ColdFactor = 3

// withoutWarmups drops the cases that are only a process's first inference, where other inputs of the
// phase can be judged instead. That is so if the case is warm on the other side, since the two do not
// compare, and if the other inputs were repeated, which makes this one a dummy.
func withoutWarmups(pairings []pairing) (kept []pairing) {
	isCold := func(w *workload) bool {
		return w != nil && !slices.ContainsFunc(w.parts, func(p *part) bool { return !p.cold })
	}
	warm := slice.Where(pairings, func(p pairing) bool {
		return p.sides[before] != nil && p.sides[after] != nil && !isCold(p.sides[before]) && !isCold(p.sides[after])
	})
	for _, p := range pairings {
		cold := [2]bool{isCold(p.sides[before]), isCold(p.sides[after])}
		own := p.latest().first()
		peers := slice.Where(warm, func(peer pairing) bool {
			return cold != [2]bool{} && peer.latest().first().Case.Phase == own.Case.Phase && peer.latest().first().family == own.family
		})
		repeated := slices.ContainsFunc(peers, func(peer pairing) bool { return peer.latest().first().Warmup+peer.latest().first().Inferences > 1 })
		mixed := p.sides[before] != nil && p.sides[after] != nil && cold[before] != cold[after]
		switch {
		case mixed && len(peers) > 0 && trace.ShapesDiffer(p.sides[before].first().Case.Input, own.Case.Input):
			p.sides[slices.Index(cold[:], true)] = nil // a dummy replaces no input
			kept = append(kept, p)
		case !repeated && (!mixed || len(peers) == 0):
			kept = append(kept, p)
		case p.sides[before] != nil && cold[after] && !trace.ShapesDiffer(p.sides[before].first().Case.Input, own.Case.Input) &&
			stat.Median(own.InferenceTotals()) > ColdFactor*stat.Median(p.sides[before].first().InferenceTotals()):
			p.warmup = true
			kept = append(kept, p)
		}
	}
	return kept
}

// OneWorkload pairs two sides as a single case.
func OneWorkload(baseline, current []*trace.Run) Pair {
	sides := [2][]*trace.Run{baseline, current}
	// A baseline that was saved in cases has to be joined again. The current side is then joined too,
	// so that both have dropped the same warmup.
	if slices.ContainsFunc(baseline, func(run *trace.Run) bool { return len(run.Rows) == 0 }) {
		sides[after] = slice.Map(current, func(run *trace.Run) *trace.Run { return join(run.Parts()) })
	}
	return Pair{Sides: [2][]*trace.Run{slice.Map(sides[before], Whole), slice.Map(sides[after], Whole)}}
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

func (p pairing) isUnrelated() bool {
	a, b := p.sides[before], p.sides[after]
	if a == nil || b == nil {
		return false
	}
	x, y := a.first(), b.first()
	otherInput := x.Case.Phase != y.Case.Phase || trace.ShapesDiffer(firstTensor(x.Case.Input), firstTensor(y.Case.Input))
	return otherInput && !labelsAgree(a.label, b.label) && x.family != y.family
}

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
		pairs[i] = Pair{Name: names[i], Terms: p.terms(names[i]), Unpaired: p.unpaired, Twin: p.twin, Warmup: p.warmup, Unrelated: p.isUnrelated()}
		for side, w := range p.sides {
			if w != nil {
				pairs[i].Sides[side], pairs[i].Cold[side] = w.warmestRuns()
			}
		}
	}
	return pairs
}

// choosePartners pairs the workloads that are most alike first. Its map leads both ways.
func choosePartners(sides [][]*workload) map[*workload]*workload {
	type candidate struct {
		a, b     *workload
		likeness float64
	}
	sidesOf := map[string][2]bool{} // for each label, the sides that have it
	for side, workloads := range sides {
		for _, w := range workloads {
			has := sidesOf[w.label]
			has[side] = true
			sidesOf[w.label] = has
		}
	}
	isShared := func(label string) bool { return sidesOf[label] == [2]bool{true, true} }
	// With one model on each side, its files may be called anything.
	hasOneLabel := func(workloads []*workload) bool {
		return len(slice.GroupBy(workloads, func(w *workload) string { return w.label })) == 1
	}
	anyLabels := hasOneLabel(sides[before]) && hasOneLabel(sides[after])
	var candidates []candidate
	for _, a := range sides[before] {
		for _, b := range sides[after] {
			switch {
			case len(sides[before]) == 1 && len(sides[after]) == 1: // the comparison says if they are two models
				candidates = append(candidates, candidate{a, b, 1})
			case a.label == b.label || a.label == "" || b.label == "" || !isShared(a.label) && !isShared(b.label):
				candidates = append(candidates, candidate{a, b, likeness(a, b, anyLabels || labelsAgree(a.label, b.label))})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.likeness, x.likeness) })
	partners := map[*workload]*workload{}
	for _, c := range candidates {
		if c.likeness > 0 && partners[c.a] == nil && partners[c.b] == nil {
			partners[c.a], partners[c.b] = c.b, c.a
		}
	}
	return partners
}

// likeness scores two workloads as one case; 0 rules that out. The operators' names count most, then
// the label and the input. The shapes inside the graph and the inputs' sizes break ties. A rewritten
// graph has only its label or its input in common with the baseline.
func likeness(a, b *workload, labelsFit bool) float64 {
	x, y := a.first(), b.first()
	inputA, inputB := trace.InputOf(a.runs()), trace.InputOf(b.runs())
	sameInput, sameLabel := !trace.ShapesDiffer(inputA, inputB), a.label != "" && a.label == b.label
	if x.Independent != y.Independent || x.Case.Phase != y.Case.Phase && !sameInput {
		return 0
	}
	names := max(x.family.overlap(y.family).names, y.family.overlap(x.family).names)
	if names < related && !sameLabel && (!sameInput || inputA == "" || inputB == "") {
		return 0
	}
	// Another name or another input needs more evidence, or a new model could stand in for a missing one.
	shapes := x.graph.mutualOverlap(y.graph).shapes
	if !labelsFit && shapes < related || !sameInput && !sameLabel && !x.graph.sameWeights(y.graph) {
		return 0
	}
	score := 1 + 16*math.Round(names) + x.family.mutualOverlap(y.family).names
	if sameLabel {
		score += 8
	}
	if sameInput {
		return score + 4 + shapes + closeness(x.graph.weights, y.graph.weights)
	}
	return score + closeness(trace.Elements(firstTensor(inputA)), trace.Elements(firstTensor(inputB)))
}

// closeness is 1 for equal sizes, and falls towards 0 as they part.
func closeness(a, b float64) float64 { return (min(a, b) + 1) / (max(a, b) + 1) }

// whyUnpaired says what kind of case a workload without a partner is. paired is the workloads of its
// side that have one.
func whyUnpaired(w *workload, paired []*workload) (why Unpaired, twin string) {
	own := w.first()
	samePhase := slice.Where(paired, func(other *workload) bool { return other.first().Case.Phase == own.Case.Phase })
	sharesSession := func(other *workload) bool {
		return slices.ContainsFunc(other.parts, func(p *part) bool { return p.session == own.session })
	}
	isTwin := func(other *workload) bool {
		named := w.label != "" && w.label == other.label && stemOf(own.Source) == stemOf(other.first().Source)
		alike := (w.label == other.label || w.label == "" || other.label == "") && own.family.mutualOverlap(other.first().family).names >= related
		return !trace.ShapesDiffer(own.Case.Input, other.first().Case.Input) && own.Basis == other.first().Basis && (named || alike)
	}
	if slices.ContainsFunc(paired, sharesSession) && slices.ContainsFunc(samePhase, func(other *workload) bool { return other.first().family == own.family }) {
		return OtherShape, ""
	}
	if i := slices.IndexFunc(samePhase, isTwin); i >= 0 {
		return OtherBuild, samePhase[i].first().Source
	}
	return OtherModel, ""
}
