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
	for i, facts := range parallel.Map(pairsOf(c.rows), describePair) {
		facts.Budget = c.rows[i].budget()
		c.rows[i].facts = facts
	}
	ids := make(trace.IDs, len(c.rows))
	for side := after; side >= before; side-- {
		for _, r := range c.rows {
			if column := r.Columns[side]; column != nil && column == r.Latest() {
				r.facts.ID = ids.Next(column.Scope, column.Name)
			}
		}
		if present := slice.Where(c.rows, func(r *row) bool { return r.stats(side) != nil }); c.Model() {
			setShares(slice.Map(present, func(r *row) *result.Label { return &r.facts.Label }), slice.Map(present, func(r *row) *result.Stats { return r.stats(side) }))
		}
	}
}

func (r *row) stats(side int) *result.Stats {
	return [2]*result.Stats{r.facts.Baseline, r.facts.Current}[side]
}

// describePair shows both sides in one unit: time, unless a side has only cycles and the other has them too.
func describePair(p *match.Pair) result.Row {
	row := result.Row{Label: labelOf(p.Latest())}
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
			return row // its figures would stand under a unit that is not theirs
		}
		row.Baseline = describe(old, cycles)
		delta -= row.Baseline.Mean
		row.Type = cmp.Or(row.Type, old.Type)
		if old.Name != row.Name {
			row.Was = old.Name
		}
	}
	row.Delta = &delta
	return row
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
