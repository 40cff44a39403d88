package compare

import (
	"cmp"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// budget returns the row's absolute limit and its current figure, or nil if it has no budget. The
// figure is nil if the trace does not measure the row in the budget's unit.
func (r *row) budget() *result.Budget {
	column := r.Columns[after]
	if r.rule.budget == nil || r.rule.ignore || column == nil {
		return nil
	}
	budget := *r.rule.budget
	budget.Statistic = cmp.Or(r.rule.statistic, result.Mean)
	_, own := column.Shown()
	if scale, isSize := number.BytesIn(own); isSize && budget.Unit == trace.SizeUnit { // a metric may be in MB
		budget.Limit, budget.Unit = budget.Limit/scale, own
	}
	cycles := cmp.Or(budget.Unit, own) == trace.Cycles
	if cycles && column.Has(true) || budget.Unit == "" || strings.EqualFold(budget.Unit, own) {
		budget.Current = new(estimate.Value(column.EachRun(cycles && column.Has(true)), budget.Statistic, r.isRate()))
	}
	return &budget
}

func (r *row) overBudget() bool {
	budget := r.described.Budget
	switch {
	case budget == nil:
		return false
	case r.isRate():
		return *budget.Current < budget.Limit
	}
	return *budget.Current > budget.Limit
}
