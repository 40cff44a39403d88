package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A digest is a result with each row put in the one place where a report shows it.
type groupedResult struct {
	*result.Result
	total *result.Row
	totals []*result.Row // the total, and the host-side call beside it
	// flagged has the other rows that fail or warn, and noted those that got worse to no effect.
	flagged, notGated []*result.Row
	// contributing has a part in a regressed total, and unsure a doubt too weak for a warning.
	contributing, unsure []*result.Row

	// unfolded has the remaining rows of a result that has no total and is too small to fold.
	unfolded []*result.Row
	// mostAdded is the flagged operator that added the most time, where there are several.
	mostAdded *result.Row

	improved, added, removed, ignored, types, unchanged []*result.Row
}

func groupRows(res *result.Result) *groupedResult {
	d := &groupedResult{Result: res, total: res.Total()}
	repeated := redundantTypes(res.Rows)
	for _, row := range res.Rows {
		switch {
		case row == d.total || row.Host && d.total != nil && len(d.totals) == 1:
			d.totals = append(d.totals, row)
		case row.Level.Counts() && !repeated[row]:
			d.flagged = append(d.flagged, row)
		case row.Contributes && len(d.contributing) < maxMainRows:
			d.contributing = append(d.contributing, row)
		case d.total == nil && len(res.Rows) <= maxMainRows && row.Kind != trace.Type:
			d.unfolded = append(d.unfolded, row)
		case row.Status == result.Added:
			d.added = append(d.added, row)
		case row.Status == result.Removed:
			d.removed = append(d.removed, row)
		case row.Status == result.Ignored:
			d.ignored = append(d.ignored, row)
		case row.Kind == trace.Type:
			d.types = append(d.types, row)
		case row.Level == result.Note:
			d.notGated = append(d.notGated, row)
		case row.Status == result.Unsure:
			d.unsure = append(d.unsure, row)
		case row.Status == result.Improved:
			d.improved = append(d.improved, row)
		default:
			d.unchanged = append(d.unchanged, row)
		}
	}
	// A type repeats its operators' time, and a metric's unit is its own, so kinds are kept apart.
	slices.SortStableFunc(d.flagged, func(a, b *result.Row) int {
		return cmp.Or(cmp.Compare(b.Level.Rank(), a.Level.Rank()), compareKinds(a, b))
	})
	if operators := slice.Where(d.flagged, func(row *result.Row) bool { return row.Kind == trace.Operator }); len(operators) > 1 {
		d.mostAdded = slices.MaxFunc(operators, func(a, b *result.Row) int { return cmp.Compare(a.Added(), b.Added()) })
	}
	for _, rows := range [][]*result.Row{d.improved, d.added, d.removed, d.ignored} {
		sortLargestFirst(rows, func(row *result.Row) float64 { return math.Abs(row.Added()) })
	}
	sortLargestFirst(d.types, (*result.Row).Added)
	// Metrics keep their order, since their sizes are in unlike units.
	sortLargestFirst(d.unchanged, func(row *result.Row) float64 { return ifElse(row.Kind == trace.Metric, 0, magnitude(row)) })
	return d
}

// redundantTypes finds the types that only repeat a flagged operator, which is the one of its type.
func redundantTypes(rows []*result.Row) map[*result.Row]bool {
	members, last := map[string]int{}, map[string]*result.Row{}
	for _, row := range rows {
		if row.Kind == trace.Operator {
			members[row.Type]++
			last[row.Type] = row
		}
	}
	found := map[*result.Row]bool{}
	for _, row := range rows {
		if row.Kind == trace.Type && members[row.Name] == 1 && last[row.Name].Level.Rank() >= row.Level.Rank() && !row.OverBudget {
			found[row] = true
		}
	}
	return found
}

func compareKinds(a, b *result.Row) int {
	return cmp.Compare(a.Kind.Rank(), b.Kind.Rank())
}

// sortLargestFirst puts the largest first within each kind.
func sortLargestFirst(rows []*result.Row, size func(*result.Row) float64) {
	slices.SortStableFunc(rows, func(a, b *result.Row) int {
		if a.Kind != b.Kind {
			return compareKinds(a, b)
		}
		return cmp.Compare(size(b), size(a))
	})
}

func (d *groupedResult) areBenchmarks() bool { return d.Current != nil && d.Current.Independent }

// noun is what to call one row of a kind.
func noun(kind trace.Scope, independent bool) string {
	switch {
	case kind == trace.Operator && independent:
		return "benchmark"
	case kind == trace.Type:
		return "operator type"
	}
	return string(kind)
}

// nounFor is what to call one of these rows, of which there is at least one.
func (d *groupedResult) nounFor(rows []*result.Row) string {
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Kind != rows[0].Kind }) {
		return "row"
	}
	return noun(rows[0].Kind, d.areBenchmarks())
}
