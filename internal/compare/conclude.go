package compare

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// conclude gathers the rows and findings into a result.
func (c *comparison) conclude(outcomes []outcome, findings []result.Finding) *result.Result {
	res := result.New(decideVerdict(outcomes, findings))
	res.Rows, res.Findings = slice.Map(outcomes, func(o outcome) *result.Row { return o.Row }), findings
	sortRows(res.Rows)
	res.Baseline, res.Current, res.Settings = c.sideInfo[before], c.sideInfo[after], &c.policy.Settings
	if res.Warnings = append(res.Warnings, c.warnings...); c.identicalSamples() {
		res.Warnings = append(res.Warnings, "both sides hold identical measurements; check that the current trace is a new one")
	}
	res.Evidence, res.Account = c.sensitivity(outcomes), c.account()
	res.Advice = c.advice(res, outcomes)
	return res
}

// sortRows puts the total first, then the rest by level, by kind, by what they added, and in
// execution order.
func sortRows(rows []*result.Row) {
	type keyed struct {
		group, at int
		added     float64
		row       *result.Row
	}
	keys := make([]keyed, len(rows))
	for i, r := range rows {
		const kinds = 8
		keys[i] = keyed{group: r.Kind.Rank() - kinds*r.Level.Rank(), at: i, row: r}
		switch {
		case r.Kind == trace.Total:
			keys[i].group = math.MinInt
		case r.Kind == trace.Metric && r.Change != nil:
			keys[i].added = *r.Change // metrics share no unit
		case r.Kind != trace.Metric:
			keys[i].added = r.Added()
		}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(b.added, a.added), a.at-b.at)
	})
	for i, key := range keys {
		rows[i] = key.row
	}
}

// identicalSamples reports whether both sides hold the same samples, which two real measurements never do.
func (c *comparison) identicalSamples() bool {
	varies := false
	for _, r := range c.rows {
		if !r.Matched() || !reflect.DeepEqual(r.Columns[before].EachRun(r.Cycles), r.Columns[after].EachRun(r.Cycles)) {
			return false
		}
		varies = varies || r.described.Current.StdDev != nil && *r.described.Current.StdDev > 0
	}
	return varies
}

// account splits the change of the total's mean into matched, new and removed operators and the rest.
// It is nil unless the operators have the total's unit and ran one after another.
func (c *comparison) account() *result.Account {
	operators := c.ofScope(trace.Operator)
	if c.total == nil || !c.total.Comparable() || c.total.described.Delta == nil || len(operators) == 0 || !c.Ordered() {
		return nil
	}
	a := &result.Account{Unit: c.total.described.Unit, Total: *c.total.described.Delta}
	var present [2]bool
	for _, r := range operators {
		if r.described.Unit != a.Unit || r.described.Delta == nil {
			return nil
		}
		present = [2]bool{present[before] || r.Columns[before] != nil, present[after] || r.Columns[after] != nil}
		switch {
		case r.Matched():
			a.Matched += *r.described.Delta
		case r.Columns[after] != nil:
			a.Added += *r.described.Delta
		default:
			a.Removed += *r.described.Delta
		}
	}
	if !present[before] || !present[after] {
		return nil
	}
	a.Remainder = a.Total - a.Matched - a.Added - a.Removed
	return a
}
