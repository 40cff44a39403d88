package compare

import (
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// judgeBudgets holds each current mean against its absolute limit, whatever the baseline.
func (c *comparison) judgeBudgets() error {
	for _, p := range c.pairs {
		row, budget := p.row, p.settings.budget
		if budget == nil || p.settings.ignore || row.Current == nil {
			continue
		}
		value, ok := meanIn(p.columns[after], budget.Unit)
		if !ok {
			return &trace.Error{
				File:  c.runs[after][0].Source,
				Cause: fmt.Sprintf("the budget of %s is in %s, but the trace has it in %s", trace.Quote(row.Name), trace.Quote(budget.Unit), trace.Quote(row.Unit)),
				Cure:  "write the budget in the row's unit; --clock turns cycles into time",
			}
		}
		row.Budget, row.OverBudget = budget, value > budget.Limit
		why := "Its mean is over its budget."
		if row.Better == trace.Higher {
			row.OverBudget, why = value < budget.Limit, "Its mean is under the least that its budget allows."
		}
		if !row.OverBudget {
			continue
		}
		if row.Status == result.Regressed {
			why = row.Why + " " + why
		}
		row.Status, row.Why, row.MoreRuns = result.Regressed, why, 0
		if row.Level = result.Fail; p.settings.levelByRule {
			row.Level = p.settings.level
		}
	}
	return nil
}

// meanIn is a column's mean in a unit, or in its own for an empty one.
func meanIn(column *trace.Column, unit string) (float64, bool) {
	_, own := column.Shown()
	if unit != "" && unit != trace.Cycles && !strings.EqualFold(unit, own) {
		return 0, false
	}
	sum, ok := pooled(column, own == trace.Cycles || unit == trace.Cycles && !column.Cycles.Empty())
	return sum.Mean, ok && (unit != trace.Cycles || own == trace.Cycles || !column.Cycles.Empty())
}
