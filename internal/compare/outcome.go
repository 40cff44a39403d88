package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// decideRows makes the result's rows. The total comes first, as its parts are shown in its statistic.
func (c *comparison) decideRows(graph graphChanges) []outcome {
	var total *evidence
	outcomes := make([]outcome, len(c.rows))
	judgedMetrics := map[string]bool{}
	for _, r := range c.ofKind(trace.Metric) {
		judgedMetrics[r.facts.Name] = r.estimate != nil
	}
	for i, r := range c.rows {
		var whole *evidence
		if c.Model() && partKind(r.Kind()) == trace.Operator {
			whole = total
		}
		e := c.weigh(r, whole)
		if r == c.total && r.estimate != nil {
			total = &e
		}
		ch := change{uncompared: r.uncompared(e), newLevel: graph.newLevels[r], hiddenWork: r == c.total && graph.hiddenWork}
		ch.excuse = c.excuse(r, e, graph, judgedMetrics)
		outcomes[i] = outcome{r, c.resultRow(r, e, Decide(e, ch, r.rule))}
	}
	markContributors(outcomes)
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
	case r.Scaling == match.AtMost && e.regression == "" && e.doubt == "":
		return result.OtherWorkload
	}
	return reasonOfObstacle[r.Obstacle]
}

// excuse says what, other than a slower model, could have made a row slower.
func (c *comparison) excuse(r *row, e evidence, graph graphChanges, judgedMetrics map[string]bool) result.Reason {
	diff := c.diffs[partKind(r.Kind())]
	switch {
	case r.estimate == nil:
	case r.Kind() == trace.Metric && judgedMetrics[r.Latest().Restates] && r.Latest().Restates != "" && !r.rule.levelByRule:
		return result.Restated
	case !c.SameBasis() && c.Sides[after][0].Basis != "": // a special way of measuring adds cost
		return result.Instrumented
	case r == c.total || !diff.Rewritten:
	case graph.clearlyFaster:
		return result.ModelFaster
	case e.regression != "" && c.tookOnWork(r, e.view):
		return result.MovedWork
	}
	return ""
}

// tookOnWork reports whether a row grew by no more than the operators that were removed beside it,
// or beside its members.
func (c *comparison) tookOnWork(r *row, v estimate.View) bool {
	freed, slack := c.diffs[r.Kind()].Freed[r.Pair]*r.estimate.ModelSize*(1+r.rule.threshold), 0.0
	for _, p := range r.Members {
		if member := c.rowOf[p].estimate; member != nil {
			grew := max(0, member.Views[0].Current-member.Views[0].Baseline)
			freed += min(grew, c.diffs[trace.Operator].Freed[p]*member.ModelSize*(1+r.rule.threshold))
			slack = r.rule.threshold * v.Baseline
		}
	}
	return freed > 0 && v.Current-v.Baseline <= freed+slack
}

// resultRow puts a decision and the figures behind it into a row of the result.
func (c *comparison) resultRow(r *row, e evidence, d Decision) *result.Row {
	out := r.facts
	out.Status, out.Level, out.Reason, out.About = d.status, d.level, d.reason, c.about(r, d.reason)
	out.Budget, out.OverBudget = r.budget(), e.overBudget
	if r.estimate == nil || d.status == result.Ignored {
		return &out
	}
	v := e.view
	out.JudgedIn, out.Threshold, out.Spread = r.Unit(), &r.rule.threshold, e.spread
	out.Judged = &result.Judged{Statistic: v.Statistic, Adjusted: v.Adjusted, Baseline: v.Baseline * r.scale(), Current: v.Current * r.scale()}
	if r.Scaling != match.Unscaled {
		out.Judged.Adjusted = result.Workload
	}
	if e.overBudget { // the row shows the figure that missed the budget
		figure := func(side int) float64 {
			return estimate.Figure(r.Columns[side].EachRun(out.Unit == trace.Cycles), out.Budget.Statistic, r.isRate())
		}
		v = estimate.View{Baseline: figure(before), Current: figure(after)}
		out.JudgedIn, out.Judged = out.Unit, &result.Judged{Statistic: out.Budget.Statistic, Baseline: v.Baseline, Current: v.Current}
	}
	if v.Baseline > 0 {
		if out.Change = new(v.Current/v.Baseline - 1); r.isRate() {
			out.Change = new(1 - v.Current/v.Baseline)
		}
		out.Interval = c.interval(r, v)
	}
	if spread := r.estimate.Noisier; e.spread != "" {
		out.SpreadChange = new(spread.Current / spread.Baseline)
	}
	if d.status == result.Unsure && d.reason == result.Noise {
		out.MoreRuns = c.moreRuns(r, v)
	}
	return &out
}

// about lists the names that a reason's sentence needs.
func (c *comparison) about(r *row, reason result.Reason) []string {
	switch reason {
	case result.Instrumented:
		return []string{c.Sides[after][0].Basis}
	case result.Restated:
		return []string{r.Latest().Restates}
	case result.Fused:
		return []string{r.FusedIn.Latest().Name}
	case result.ByRule:
		return []string{r.rule.reason}
	case result.OtherWorkload:
		return r.Workloads()
	case result.OtherUnit:
		return r.units()
	}
	return nil
}

// scale turns the unit that a row is judged in into the one that it is shown in. Cycles become time
// at the baseline's clock.
func (r *row) scale() float64 {
	for _, stats := range []*result.Stats{r.facts.Baseline, r.facts.Current} {
		if r.Cycles && stats != nil && stats.MeanCycles != nil && *stats.MeanCycles > 0 && stats.Mean > 0 {
			return stats.Mean / *stats.MeanCycles
		}
	}
	return 1
}

// change turns a shift into a fraction that is above 0 when it is worse.
func (r *row) change(shift float64) float64 {
	if r.isRate() {
		return -math.Expm1(-shift)
	}
	return math.Expm1(shift)
}

// interval is nil unless a test produced one that is narrow enough to say something.
func (c *comparison) interval(r *row, v estimate.View) *[2]float64 {
	const widest = 5 // the ratio of its ends
	if !v.Tested() || v.Weight != estimate.Proof || v.Current == 0 {
		return nil
	}
	low, high := v.Interval(c.critical(r, 1))
	if high-low > math.Log(widest) {
		return nil
	}
	return &[2]float64{r.change(low - rounding), r.change(high + rounding)}
}

// moreRuns estimates how many further runs a side would prove a change that is real. It is 0 where
// that would take more than people record.
func (c *comparison) moreRuns(r *row, v estimate.View) int {
	for _, runs := range []int{3, 5, 7, 10} {
		if runs > r.estimate.Runs && v.Reach(0, runs, c.critical(r, 1)) < v.Shift {
			return runs - r.estimate.Runs
		}
	}
	return 0
}

// markContributors marks the operators that added most to a regressed total without regressing
// themselves, until half of its added time has a name.
func markContributors(outcomes []outcome) {
	const most = 5
	total := outcomes[0]
	if total.Row.Kind != trace.Total || total.Status != result.Regressed || total.Judged == nil || total.Reason == result.OverBudget {
		return
	}
	unnamed := total.Added() / 2
	var others []*result.Row
	for _, o := range outcomes {
		switch {
		case o.Row.Kind != trace.Operator || o.Row.Unit != total.Row.Unit || o.Added() <= 0:
		case o.Status == result.Regressed || o.Status == result.Added:
			unnamed -= o.Added()
		case o.Change != nil && total.Change != nil && *o.Change > *total.Change/2 && o.Added() > total.Added()/500:
			others = append(others, o.Row)
		}
	}
	slices.SortStableFunc(others, func(a, b *result.Row) int { return cmp.Compare(b.Added(), a.Added()) })
	for _, row := range others[:min(most, len(others))] {
		row.Contributes = unnamed > 0
		unnamed -= row.Added()
	}
}
