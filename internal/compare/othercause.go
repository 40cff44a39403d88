package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// otherCause says what could have made a row slower, other than a slower model. It is empty if nothing
// could.
func (c *comparison) otherCause(r *row, e evidence, judgedMetrics map[string]bool) result.Reason {
	diff := c.diffs[partScope(r.Scope())]
	switch {
	case r.estimate == nil:
	case r.Scope() == trace.Metric && judgedMetrics[r.Latest().Restates] && r.Latest().Restates != "" && !r.rule.levelByRule:
		return result.Restated
	case !c.SameBasis() && c.Sides[after][0].Basis != trace.Repeated: // instrumentation adds time
		return result.Instrumented
	case c.coldSide == [2]bool{after: true} && r.Measure().IsTime() && !diff.WorkChanged[r.Pair]:
		return result.ColdStart
	case r == c.total:
	case c.mayBeSpike(r):
		return result.FewSamples
	case c.grewWithInput(r, e):
		return result.LargerInput
	case c.rewrite.MovesWork() && c.totalIsCompared():
		return c.causeInRewrite(r)
	case !diff.Rewritten:
	case c.graph.clearlyFaster:
		return result.ModelFaster
	case e.regression != "" && c.absorbedWork(r, e.view):
		return result.MovedWork
	}
	return ""
}

// mayBeSpike reports whether a part of a model has so few samples that a single spike could make it
// look slower. Among a model's many operators, some always have one.
func (c *comparison) mayBeSpike(r *row) bool {
	return c.isSparse() && c.inferencesPerRun() == 1 && r.estimate.Runs < estimate.SeveralRuns && r.Measure().IsTime() && !c.diffs[r.Scope()].WorkChanged[r.Pair]
}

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

func isWeights(r *row) bool {
	return r.Measure() == trace.Bytes && (r.Latest().Name == trace.Weights || r.Latest().Name == trace.PackedWeights)
}

// weightsGrew looks at all weights together, since a rewrite changes which ones the runtime packs.
func (c *comparison) weightsGrew(threshold float64) bool {
	var sums [2]float64
	for _, r := range slice.Where(c.rows, isWeights) {
		for side := range sums {
			if stats := r.stats(side); stats != nil {
				sums[side] += stats.Mean
			}
		}
	}
	return sums[after] > sums[before]*(1+threshold)
}

// causeInRewrite is otherCause for a rewritten graph, where work moves between operators and the total
// decides. A slower type fails with the total, and warns if the model is slower within its threshold.
// An operator that the rewrite left alone is judged as usual, unless the model got faster or fails anyway.
func (c *comparison) causeInRewrite(r *row) result.Reason {
	switch {
	case isWeights(r) && !c.weightsGrew(r.rule.threshold):
	case r.Scope() == trace.Metric && !isActivations(r), r.Scope() == trace.Type && c.graph.overThreshold:
		return ""
	case r.Scope() == trace.Type && c.graph.slower:
		return result.MovedWork
	case r.IsPart() && !graphdiff.IsRewritten(r.Pair) && !c.total.estimate.BetterAsMeasured() && !c.graph.fails:
		return ""
	}
	return result.PartOfRewrite
}

// absorbedWork reports whether a row grew by no more than the time of the operators that were removed
// next to it or, for a type, next to its members.
func (c *comparison) absorbedWork(r *row, v estimate.View) bool {
	freed, slack := c.diffs[r.Scope()].RemovedNearby[r.Pair]*r.estimate.ModelSize*(1+r.rule.threshold), 0.0
	for _, p := range r.Members {
		if member := c.rowOf[p].estimate; member != nil {
			grew := max(0, member.Views[0].Current-member.Views[0].Baseline)
			freed += min(grew, c.diffs[trace.Operator].RemovedNearby[p]*member.ModelSize*(1+r.rule.threshold))
			slack = r.rule.threshold * v.Baseline
		}
	}
	return freed > 0 && v.Current-v.Baseline <= freed+slack
}
