package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// describeRows gives every row its label, both sides' figures and its budget.
func (c *comparison) describeRows() {
	for i, described := range parallel.Map(pairsOf(c.rows), c.describePair) {
		described.Budget = c.rows[i].budget()
		c.rows[i].described = described
	}
	shortenKernels(slice.Map(c.rows, func(r *row) *result.Label { return &r.described.Label }))
	ids := make(trace.IDs, len(c.rows))
	for side := after; side >= before; side-- {
		for _, r := range c.rows {
			if column := r.Columns[side]; column != nil && column == r.Latest() {
				r.described.ID = ids.Next(column.Scope, column.Name)
				if r.past = c.policy.past[r.described.ID]; r.past != nil && r.IsTotal() && r.Comparable() {
					r.described.Trend = r.past.Recent
				}
			}
		}
		if present := slice.Where(c.rows, func(r *row) bool { return r.stats(side) != nil }); c.IsModel() {
			setShares(c.layout, pairsOf(present), slice.Map(present, func(r *row) *result.Label { return &r.described.Label }), slice.Map(present, func(r *row) *result.Stats { return r.stats(side) }))
		}
	}
}

// describePair describes both sides in one unit. That is time, unless one side has only cycles and the
// other has cycles too.
func (c *comparison) describePair(p *match.Pair) result.Row {
	row := result.Row{Label: labelOf(p, c.layout)}
	lacks := func(cycles bool) bool {
		return slices.ContainsFunc(p.Columns[:], func(c *trace.Column) bool { return c != nil && !c.Has(cycles) })
	}
	cycles := row.Unit == trace.Cycles || lacks(false) && !lacks(true)
	if cycles {
		row.Unit = trace.Cycles
	}
	delta := 0.0
	if now := p.Columns[after]; now != nil {
		row.Current = describe(now, cycles)
		delta = row.Current.Mean
	}
	if old := p.Columns[before]; old != nil {
		if !old.Has(cycles) || !cycles && old.Unit != row.Unit {
			return row // the baseline is in another unit, so its figures are left out
		}
		row.Baseline = describe(old, cycles)
		delta -= row.Baseline.Mean
		row.Type = cmp.Or(row.Type, old.Type)
		if old.Name != row.Name && !p.IsLeaf() { // a leaf's module says that
			row.Was = old.Name
		}
	}
	if row.Delta = &delta; p.OwnWork && !p.Matched() {
		row.OwnDelta = new(math.Copysign(cmp.Or(p.Compared[after], p.Compared[before]).Mean(cycles), delta))
	}
	return row
}
