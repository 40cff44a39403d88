package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A groupedResult is a result with each row assigned to the one section that shows it.
type groupedResult struct {
	*result.Result
	total *result.Row // nil if there is none
	// mostAdded is the flagged operator that added the most time; nil unless several are flagged.
	mostAdded *result.Row

	// The rows of the main table.
	totals       []*result.Row // the total and the host-side call
	flagged      []*result.Row // the other rows that fail or warn, worst first
	contributing []*result.Row // operators that did not regress, but have a large part in a total that did
	unfolded     []*result.Row // all other rows, if there is no total and they are too few to need folds

	// The rows of the folds.
	notGated []*result.Row // they got worse, but do not affect the verdict
	unsure   []*result.Row // they may have got worse, with too little evidence for a warning

	improved, added, removed, ignored, types, unchanged []*result.Row
}

func groupRows(res *result.Result) *groupedResult {
	g := &groupedResult{Result: res, total: res.Total()}
	redundant := redundantTypes(res.Rows)
	for _, row := range res.Rows {
		switch {
		case row == g.total || row.Host && g.total != nil && len(g.totals) == 1:
			g.totals = append(g.totals, row)
		case row.Level.Counts() && !redundant[row]:
			g.flagged = append(g.flagged, row)
		case row.Contributes && len(g.contributing) < maxMainRows:
			g.contributing = append(g.contributing, row)
		case g.total == nil && len(res.Rows) <= maxMainRows && row.Kind != trace.Type:
			g.unfolded = append(g.unfolded, row)
		case row.Status == result.Added:
			g.added = append(g.added, row)
		case row.Status == result.Removed:
			g.removed = append(g.removed, row)
		case row.Status == result.Ignored:
			g.ignored = append(g.ignored, row)
		case row.Kind == trace.Type:
			g.types = append(g.types, row)
		case row.Level == result.Note:
			g.notGated = append(g.notGated, row)
		case row.Status == result.Unsure:
			g.unsure = append(g.unsure, row)
		case row.Status == result.Improved:
			g.improved = append(g.improved, row)
		default:
			g.unchanged = append(g.unchanged, row)
		}
	}
	// Sort by level and then by kind. Kinds cannot be ranked against each other: a type repeats its
	// operators' time, and a metric has its own unit.
	slices.SortStableFunc(g.flagged, func(a, b *result.Row) int {
		return cmp.Or(cmp.Compare(b.Level.Rank(), a.Level.Rank()), compareKinds(a, b))
	})
	if operators := slice.Where(g.flagged, func(row *result.Row) bool { return row.Kind == trace.Operator }); len(operators) > 1 {
		g.mostAdded = slices.MaxFunc(operators, func(a, b *result.Row) int { return cmp.Compare(a.Added(), b.Added()) })
	}
	for _, rows := range [][]*result.Row{g.improved, g.added, g.removed, g.ignored} {
		sortLargestFirst(rows, func(row *result.Row) float64 { return math.Abs(row.Added()) })
	}
	sortLargestFirst(g.types, (*result.Row).Added)
	// Metrics keep their order, since their values are in different units.
	sortLargestFirst(g.unchanged, func(row *result.Row) float64 { return ifElse(row.Kind == trace.Metric, 0, magnitude(row)) })
	return g
}

// redundantTypes finds the type rows that add nothing to a report: the type has a single operator,
// and that operator is flagged at least as severely.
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

// sortLargestFirst sorts rows by kind, and by descending size within a kind.
func sortLargestFirst(rows []*result.Row, size func(*result.Row) float64) {
	slice.SortLargestFirst(rows, func(row *result.Row) (int, float64) { return row.Kind.Rank(), size(row) })
}

// areBenchmarks reports whether the operator rows are independent benchmarks, and not parts of a model.
func areBenchmarks(res *result.Result) bool { return res.Current != nil && res.Current.Independent }

// noun returns what to call one row of a kind.
func noun(kind trace.Scope, independent bool) string {
	switch {
	case kind == trace.Operator && independent:
		return "benchmark"
	case kind == trace.Type:
		return "operator type"
	}
	return string(kind)
}

// commonKind returns the kind that all the rows have, or "" if they differ. There must be at least one.
func commonKind(rows []*result.Row) trace.Scope {
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Kind != rows[0].Kind }) {
		return ""
	}
	return rows[0].Kind
}

// nounFor returns what to call one of the rows. There must be at least one.
func (g *groupedResult) nounFor(rows []*result.Row) string {
	return cmp.Or(noun(commonKind(rows), areBenchmarks(g.Result)), "row")
}
