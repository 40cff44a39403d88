package compare

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// decideRows makes the result's rows. The total is decided first, because its operators are shown in
// the same statistic.
func (c *comparison) decideRows() []outcome {
	var total *evidence
	outcomes := make([]outcome, len(c.rows))
	newLevels := c.newRowLevels()
	judgedMetrics := map[string]bool{}
	for _, r := range c.ofScope(trace.Metric) {
		judgedMetrics[r.described.Name] = r.estimate != nil
	}
	for i, r := range c.rows {
		var ofTotal *evidence
		if c.IsModel() && partScope(r.Scope()) == trace.Operator {
			ofTotal = total
		}
		e := c.gatherEvidence(r, ofTotal)
		if r == c.total && r.estimate != nil {
			total = &e
		}
		context := rowContext{uncompared: r.uncompared(e), newLevel: newLevels[r], hiddenWork: r == c.total && c.graph.hiddenWork}
		context.otherCause = c.otherCause(r, e, judgedMetrics)
		outcomes[i] = outcome{r, c.resultRow(r, e, Decide(e, context, r.rule))}
	}
	markContributors(outcomes)
	markExplained(outcomes)
	return outcomes
}

var reasonOfObstacle = map[match.Obstacle]result.Reason{
	match.NoMembers: result.NoMembers, match.OtherWorkload: result.OtherWorkload,
	match.OtherBasis: result.OtherBasis, match.OtherUnit: result.OtherUnit,
}

// uncompared says why a row's time is not judged, or is empty.
func (r *row) uncompared(e evidence) result.Reason {
	switch {
	case r.Columns[before] == nil:
		return result.OnlyCurrent
	case r.FusedIn != nil:
		return result.Fused
	case r.Columns[after] == nil:
		return result.OnlyBaseline
	case r.rule.skipped:
		return result.TotalsOnly
	case r.Latest().Better == trace.Neither:
		return result.NoDirection
	case r.ScaleMode == match.AtMost && e.regression == "" && e.doubt == "":
		return result.OtherWorkload
	}
	return reasonOfObstacle[r.Obstacle]
}

// markContributors marks the operators that added most to a regressed total without regressing
// themselves. It stops once half of the total's added time is accounted for.
func markContributors(outcomes []outcome) {
	const most = 5
	total := outcomes[0]
	if total.Kind != trace.Total || total.Status != result.Regressed || total.Judged == nil || total.Reason == result.OverBudget {
		return
	}
	unexplained := total.Added() / 2
	var others []*result.Row
	for _, o := range outcomes {
		switch {
		case o.Kind != trace.Operator || o.Row.Unit != total.Row.Unit || o.Added() <= 0:
		case o.Status == result.Regressed || o.Status == result.Added:
			unexplained -= o.Added()
		case o.Change != nil && total.Change != nil && *o.Change > *total.Change/2 && o.Added() > total.Added()/500:
			others = append(others, o.Row)
		}
	}
	slices.SortStableFunc(others, func(a, b *result.Row) int { return cmp.Compare(b.Added(), a.Added()) })
	for _, row := range others[:min(most, len(others))] {
		row.Contributes = unexplained > 0
		unexplained -= row.Added()
	}
}
