package graphdiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sameModel reports whether two graphs compute the same thing, going by their tensors. Their inputs
// and outputs must agree. Many different models have the same ones, as image classifiers do, so most
// of what their operators produce must agree too, unless a side hides that in compiled partitions.
func (o operatorSides) sameModel(sides match.Sides) bool {
	const most, some = 0.75, 0.5
	var inputs, produced [2]map[string]bool
	var last [2][]string
	for side, columns := range o {
		if len(columns) == 0 {
			return false
		}
		first, _ := trace.InputsAndOutputs(columns[0].Shape) // all that a baseline of format 1 has
		if input := trace.InputOf(sides[side]); input != "" {
			first = trace.Tensors(input)
		}
		inputs[side], produced[side] = setOf(anyLayout(first)), map[string]bool{}
		for _, column := range columns {
			if outputs := outputsOf(column); len(outputs) > 0 {
				last[side] = outputs
				maps.Copy(produced[side], setOf(outputs))
			}
		}
	}
	var agreeing [2]float64
	opaque := false
	for side := range o {
		isShared := func(tensor string) bool { return produced[1-side][tensor] }
		if !slices.ContainsFunc(last[side], isShared) {
			return false
		}
		agreeing[side] = o.share(side, func(c *trace.Column) bool { return slices.ContainsFunc(outputsOf(c), isShared) })
		opaque = opaque || o.share(side, func(c *trace.Column) bool { return c.Is(trace.Opaque) }) >= some
	}
	sameInput := slices.ContainsFunc(slices.Collect(maps.Keys(inputs[before])), func(input string) bool { return inputs[after][input] })
	return sameInput && (opaque || max(agreeing[before], agreeing[after]) >= most && min(agreeing[before], agreeing[after]) >= some)
}

func outputsOf(c *trace.Column) []string {
	_, outputs := trace.InputsAndOutputs(ShapeOf(c))
	return anyLayout(outputs)
}

// anyLayout spells tensors so that a transposition, or a dimension of 1, makes no difference.
func anyLayout(tensors []string) []string {
	return slice.Map(slice.Where(tensors, func(tensor string) bool { return tensor != "scalar" }), func(tensor string) string {
		dims := slices.DeleteFunc(strings.Split(tensor, "x"), func(dim string) bool { return dim == "1" })
		slices.Sort(dims)
		return strings.Join(dims, "x")
	})
}

func setOf(items []string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}

// weightsDiffer tells a deeper or shallower model of the same width from a rewrite at one precision.
// The limit is loose, because a fused operator may hide some weights from the trace.
func weightsDiffer(sides match.Sides) bool {
	const factor = 1.6
	a, b := sides[before][0].WeightBytes(), sides[after][0].WeightBytes()
	return min(a, b) > 0 && max(a, b) > factor*min(a, b)
}
