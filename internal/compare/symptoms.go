package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// This file finds the rows that only follow a changed input or a rewrite, and so leave the verdict to the total.

// grewWithInput reports whether a changed input accounts for a row, so that the total can speak for it.
// An operator may grow as its largest tensor did, and somewhat more because it outgrows the caches.
func (c *comparison) grewWithInput(r *row, e evidence) bool {
	const cacheCost = 1.5 // an exponent
	switch {
	case !c.input.Changed() || r.Scope() == trace.Metric:
		return c.input.Changed() && isActivations(r)
	case !c.totalIsCompared() || c.total.rule.level != result.Fail:
		return false
	case r.Scope() != trace.Operator:
		return true
	}
	growth := graphdiff.Growth(r.Pair)
	if sizes := c.input.Sizes; trace.ShapeVaries(r.Latest().Shape) && sizes[before][1] > 0 {
		growth = sizes[after][1] / sizes[before][1]
	}
	return growth > 1 && e.view.Shift <= cacheCost*math.Log(growth)+r.limit(e.view)
}

func isActivations(r *row) bool {
	return r.Measure() == trace.Bytes && r.Latest().Name == trace.Activations
}

// causeInRewrite is otherCause for a rewritten graph, where work moves between operators and the total
// decides. A slower type fails with the total, and warns if the model is slower within its threshold.
// An operator that the rewrite left alone is judged as usual, unless the model got faster or fails anyway.
func (c *comparison) causeInRewrite(r *row) result.Reason {
	// A rewrite changes which weights the runtime packs, so only their sum can show that they grew.
	weightsGrew := r.Latest().IsWeights() && c.Sides[after][0].WeightBytes() > c.Sides[before][0].WeightBytes()*(1+r.rule.threshold)
	switch {
	case r.Latest().IsWeights() && (c.rewrite.ChangesPrecision() || !weightsGrew):
	case r.Scope() == trace.Metric && !isActivations(r), r.Scope() == trace.Type && c.graph.overThreshold:
		return ""
	case r.Scope() == trace.Type && c.graph.slower:
		return result.MovedWork
	case r.IsPart() && !graphdiff.IsRewritten(r.Pair) && !c.total.estimate.BetterAsMeasured() && !c.graph.fails:
		return ""
	}
	return result.PartOfRewrite
}
