package cases

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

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

// isUnrelated reports whether the sides differ in their labels, their inputs and their operators.
func (p pairing) isUnrelated() bool {
	if !p.hasBothSides() {
		return false
	}
	a, b := p.sides[before], p.sides[after]
	x, y := a.first(), b.first()
	otherInput := x.Case.Phase != y.Case.Phase || trace.ShapesDiffer(firstTensor(x.Case.Input), firstTensor(y.Case.Input))
	return otherInput && !labelsAgree(a.label, b.label) && x.family != y.family
}
