package graphdiff

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// InputChange is an input of the model that has another shape than it had.
type InputChange struct {
	Shapes [2]string // of the first such input; empty if none changed
	// Sizes has each side's range of sizes if they vary, and the sides have none in common.
	Sizes [2][2]float64
}

// Changed reports whether there is a change.
func (c InputChange) Changed() bool { return c != InputChange{} }

// FindInputChange compares the model's inputs, in whatever order each side has them.
func FindInputChange(sides match.Sides, sizes match.CommonSizes) InputChange {
	inputs := inputsOf(sides)
	if from, to, found := FirstDifference(inputs[before], inputs[after]); found {
		return InputChange{Shapes: [2]string{from, to}}
	}
	if sizes.Disjoint {
		return InputChange{Sizes: sizes.Ranges}
	}
	return InputChange{}
}

// UnsharedInputs returns the shapes of each side's inputs that the other side lacks.
func UnsharedInputs(sides match.Sides) [2][]string {
	inputs := inputsOf(sides)
	return [2][]string{onlyIn(inputs[before], inputs[after]), onlyIn(inputs[after], inputs[before])}
}

func inputsOf(sides match.Sides) [2][]string {
	return [2][]string{trace.Tensors(trace.InputOf(sides[before])), trace.Tensors(trace.InputOf(sides[after]))}
}

// FirstDifference returns the first tensor that only one list has, with the first of as many
// dimensions that only the other has.
func FirstDifference(old, now []string) (from, to string, found bool) {
	added := onlyIn(now, old)
	for _, from := range onlyIn(old, now) {
		if i := slices.IndexFunc(added, func(to string) bool { return len(trace.Dimensions(to)) == len(trace.Dimensions(from)) }); i >= 0 {
			return from, added[i], true
		}
	}
	return "", "", false
}

// onlyIn returns the tensors of one list whose shapes the other lacks.
func onlyIn(own, other []string) []string {
	return slice.Where(own, func(a string) bool {
		return !slices.ContainsFunc(other, func(b string) bool { return !trace.ShapesDiffer(a, b) })
	})
}

// Growth is the factor by which the largest-growing tensor of an operator grew; 1 if none did.
func Growth(p *match.Pair) float64 {
	var tensors [2][]string
	for side, column := range p.Columns {
		inputs, outputs := trace.InputsAndOutputs(ShapeOf(column))
		tensors[side] = slices.Concat(inputs, outputs)
	}
	growth := 1.0
	for i := range min(len(tensors[before]), len(tensors[after])) {
		growth = max(growth, trace.Elements(tensors[after][i])/max(1, trace.Elements(tensors[before][i])))
	}
	return growth
}
