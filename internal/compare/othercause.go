package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// otherCause says what, other than a slower model, could have made a row slower.
func (c *comparison) otherCause(r *row, e evidence, judgedMetrics map[string]bool) result.Reason {
	diff := c.diffs[partScope(r.Scope())]
	switch {
	case r.estimate == nil:
	case r.Scope() == trace.Metric && judgedMetrics[r.Latest().Restates] && r.Latest().Restates != "" && !r.rule.levelByRule:
		return result.Restated
	case !c.SameBasis() && c.Sides[after][0].Basis != trace.Repeated: // a special way of measuring adds cost
		return result.Instrumented
	case r == c.total || !diff.Rewritten:
	case c.graph.clearlyFaster:
		return result.ModelFaster
	case e.regression != "" && c.absorbedWork(r, e.view):
		return result.MovedWork
	}
	return ""
}

// absorbedWork reports whether a row grew by no more than the operators that were removed beside it,
// or beside its members.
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
