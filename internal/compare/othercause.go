package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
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
	case c.graph.coldStart && r.Measure().IsTime() && !diff.WorkChanged[r.Pair]:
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

// isColdStart reports whether a cold first inference, which only the current side has, can explain the
// case's time. It may take twice as long as the baseline's own first inference, or three warm ones.
func (c *comparison) isColdStart() bool {
	if c.onlyWarmup || c.coldSide != [2]bool{after: true} {
		return c.onlyWarmup
	}
	first := stat.Median(slice.Map(c.Sides[before], func(run *trace.Run) float64 { return slices.Max(append([]float64{0}, run.Dropped...)) }))
	v := c.total.estimate.Views[0]
	return v.Current <= max(2*first, cases.ColdFactor*v.Baseline)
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
