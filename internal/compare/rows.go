package compare

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// describeRows gives every pair its Row with both sides' figures, and a measure if it can be judged.
func (c *comparison) describeRows() {
	inParallel(c.pairs, func(p *pair) {
		p.describe()
		switch {
		case p.columns[before] == nil:
			p.row.Status, p.row.Why = result.Added, "The baseline does not have it."
		case p.fusedIn != nil:
			p.row.Status, p.row.Why = result.Removed, fmt.Sprintf("It is now part of %s.", result.Code(p.fusedIn.latest().Name))
		case p.columns[after] == nil:
			p.row.Status, p.row.Why = result.Removed, "The current trace does not have it."
		case p.latest().Better == trace.Neither:
			p.row.Status, p.row.Why = result.Ignored, "It is neither better nor worse for being larger."
		case p.judged[before] == nil || p.judged[after] == nil:
			p.row.Status, p.row.Why = result.Ignored, "None of its operators is on both sides."
		default:
			cycles, whyNot := p.chooseUnit(c.sameBasis())
			if p.row.Status, p.row.Why, p.unlike = result.Ignored, whyNot, whyNot != ""; !p.unlike {
				p.row.Status, p.measure = result.OK, newMeasure(p.judged, cycles)
			}
		}
		if p.settings.ignore {
			p.row.Status, p.row.Why = result.Ignored, "A rule ignores it."
			if p.settings.reason != "" {
				p.row.Why = fmt.Sprintf("A rule ignores it: %s.", result.Code(p.settings.reason))
			}
		} else if c.policy.TotalsOnly && p != c.total && p.matched() {
			p.row.Status, p.row.Why = result.Ignored, "Only the totals are judged."
		}
	})
	ids := make(trace.IDs, len(c.pairs))
	for side := after; side >= before; side-- {
		for _, p := range c.pairs {
			if column := p.columns[side]; column != nil && column == p.latest() {
				p.row.ID = ids.Next(column.Kind, column.Name)
			}
		}
		c.setShares(side)
	}
}

// setShares relates each operator, kernel and type to the summed time of its side.
func (c *comparison) setShares(side int) {
	if !c.model {
		return
	}
	all, labels := make([]*result.Stats, 0, len(c.pairs)), make([]*result.Label, 0, len(c.pairs))
	for _, p := range c.pairs {
		if stats := p.stats(side); stats != nil {
			all, labels = append(all, stats), append(labels, &p.row.Label)
		}
	}
	setShares(labels, all)
}

func (p *pair) stats(side int) *result.Stats {
	return [2]*result.Stats{p.row.Baseline, p.row.Current}[side]
}

// describe shows both sides in one unit: time, unless a side has only cycles and the other has them too.
func (p *pair) describe() {
	p.row = &result.Row{Label: labelOf(p.latest())}
	var columns []*trace.Column
	for _, column := range p.columns {
		if column != nil {
			columns = append(columns, column)
		}
	}
	lacks := func(cycles bool) bool {
		return slices.ContainsFunc(columns, func(c *trace.Column) bool { return !has(c, cycles, true) })
	}
	cycles := p.row.Unit == trace.Cycles || lacks(false) && !lacks(true)
	if cycles {
		p.row.Unit = trace.Cycles
	}
	delta := 0.0
	if now := p.columns[after]; now != nil {
		p.row.Current = describe(now, cycles)
		delta = p.row.Current.Mean
	}
	if old := p.columns[before]; old != nil {
		if !has(old, cycles, true) || !cycles && old.Unit != p.row.Unit {
			return // its figures would stand under a unit that is not theirs
		}
		p.row.Baseline = describe(old, cycles)
		delta -= p.row.Baseline.Mean
		p.row.Type = cmp.Or(p.row.Type, old.Type)
		if old.Name != p.row.Name {
			p.row.Was = old.Name
		}
	}
	p.row.Delta = &delta
}

// inParallel calls work for every item, on all cores when there are enough items to pay for it.
func inParallel[T any](items []T, work func(T)) {
	const fewest = 32
	workers := max(1, min(runtime.GOMAXPROCS(0), len(items)/fewest))
	var group sync.WaitGroup
	for part := range slices.Chunk(items, max(1, (len(items)+workers-1)/workers)) {
		group.Go(func() {
			for _, item := range part {
				work(item)
			}
		})
	}
	group.Wait()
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
		keys[i] = keyed{group: kindRank(r.Kind) - kinds*r.Level.Rank(), at: i, row: r}
		switch {
		case r.Kind == trace.Total:
			keys[i].group = math.MinInt
		case r.Kind == trace.Metric && r.Change != nil:
			keys[i].added = *r.Change // metrics share no unit
		case r.Kind != trace.Metric && r.Delta != nil:
			keys[i].added = *r.Delta
		}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(b.added, a.added), a.at-b.at)
	})
	for i, key := range keys {
		rows[i] = key.row
	}
}
