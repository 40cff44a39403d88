// Package graphdiff finds the changes to a model that have no noise: devices, partitions, fusions,
// shapes, precision and calls, and operators that came or went. It knows no threshold and no level.
package graphdiff

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The indices of the baseline and the current side.
const before, after = 0, 1

// Change is one way in which some operators differ between the sides.
type Change struct {
	Kind   result.FindingKind
	Rows   []*match.Pair
	Share  float64                   // of vanished operators or new conversions, in the summed time of their own side
	Values map[*match.Pair][2]string // of a property, on each side
}

// Diff is how the operators, or the kernels, of a model changed. A share is a fraction of their
// summed time in the baseline.
type Diff struct {
	Changes       []Change
	Rewritten     bool                    // operators came, went or were fused
	WorkChanged   map[*match.Pair]bool    // the operator's work has changed, or it runs on another provider
	RemovedNearby map[*match.Pair]float64 // for each operator, the share of those removed next to it, net of new ones
	New           map[*match.Pair]float64 // the share of each new operator
	Exchange      *Exchange               // set only by FindAmongLaunches

	added, removed float64
	restructured   [2]float64 // the share of the fused, split and retyped operators, on each side
}

// Balance returns the shares that the change of graph added and removed. The current side's times are
// divided by slowdown, which is how much slower its machine was.
func (d Diff) Balance(slowdown float64) (added, removed float64) {
	return d.added / slowdown, d.removed + max(0, d.restructured[before]-d.restructured[after]/slowdown)
}

// graph is the rows of one scope.
type graph struct {
	match.Sides
	all                     []*match.Pair
	matched, added, removed []*match.Pair // without ignored rows
	cycles                  bool          // the unit of size
	size                    float64       // the baseline's summed time; 0 until it is needed
}

// Find compares the pairs of one scope. It reports no change in a pair for which ignored is true.
func Find(sides match.Sides, pairs []*match.Pair, ignored func(*match.Pair) bool) Diff {
	g := &graph{Sides: sides, all: pairs, cycles: true}
	var d Diff
	for _, p := range pairs {
		g.cycles = g.cycles && !slices.ContainsFunc(p.Columns[:], func(c *trace.Column) bool { return c != nil && !c.Has(true) })
		d.Rewritten = d.Rewritten || !p.Matched()
		switch {
		case ignored(p) || p.FusedIn != nil:
		case p.Matched():
			g.matched = append(g.matched, p)
		case p.Columns[before] == nil:
			g.added = append(g.added, p)
		default:
			g.removed = append(g.removed, p)
		}
	}
	hasTime := func(p *match.Pair) bool { return p.Columns[before] != nil && p.Columns[before].Mean(g.cycles) > 0 }
	if len(g.matched)+len(g.added) == 0 || !slices.ContainsFunc(pairs, hasTime) {
		return Diff{}
	}
	changes := slices.Concat([]Change{g.fallback(), g.vanished(), g.lostFusions(), g.conversions()}, g.properties())
	d.Changes = slices.DeleteFunc(changes, func(c Change) bool { return len(c.Rows) == 0 })
	d.WorkChanged = g.workChanged(d.Changes)
	if d.Rewritten || MorePartitions(sides) {
		restructured := slice.Where(g.matched, g.isRestructured)
		d.added, d.removed = g.share(after, g.added...), g.share(before, g.removed...)
		d.restructured = [2]float64{g.share(before, restructured...), g.share(after, restructured...)}
		d.RemovedNearby, d.New = g.removedNearby(), map[*match.Pair]float64{}
		for _, p := range g.added {
			d.New[p] = g.share(after, p)
		}
	}
	return d
}

func (g *graph) workChanged(changes []Change) map[*match.Pair]bool {
	found := map[*match.Pair]bool{}
	for _, change := range changes {
		for _, p := range change.Rows {
			found[p] = true
		}
	}
	for _, p := range g.matched {
		if g.SameFormat() && match.Differ(p.Columns[before].Provider, p.Columns[after].Provider) {
			found[p] = true
		}
	}
	return found
}

// isRestructured reports whether an operator may have handed some of its work to new ones.
func (g *graph) isRestructured(p *match.Pair) bool {
	from, to := p.Columns[before], p.Columns[after]
	return p.Absorbed > 0 || match.Differ(from.Type, to.Type) || match.GainedFusion(to.Row, from.Row) || from.Is(trace.Opaque) && MorePartitions(g.Sides)
}

func (g *graph) removedNearby() map[*match.Pair]float64 {
	freed := map[*match.Pair]float64{}
	for i, p := range g.all {
		if !p.Matched() || !g.Ordered() {
			continue
		}
		removed := slice.Where(slices.Collect(match.Neighbours(g.all, i, before)), func(p *match.Pair) bool { return p.FusedIn == nil })
		if len(removed) > 0 {
			freed[p] = max(0, g.share(before, removed...)-g.share(after, slices.Collect(match.Neighbours(g.all, i, after))...))
		}
	}
	return freed
}

// share is the time of some rows on one side, over the baseline's summed time.
func (g *graph) share(side int, pairs ...*match.Pair) float64 {
	if len(pairs) == 0 {
		return 0
	}
	if g.size == 0 {
		g.size = g.summedTime(before)
	}
	return g.time(side, pairs) / max(g.size, 1e-9)
}

// summedTime is the time of all rows on one side.
func (g *graph) summedTime(side int) float64 {
	return g.time(side, slice.Where(g.all, func(p *match.Pair) bool { return p.FusedIn == nil }))
}

// time sums the usual times of some rows.
func (g *graph) time(side int, pairs []*match.Pair) (sum float64) {
	for _, p := range pairs {
		if p.Compared[side] != nil {
			measured := slices.DeleteFunc(p.Compared[side].EachRun(g.cycles), trace.Series.Empty)
			sum += stat.Median(slice.Map(measured, usualTime))
		}
	}
	return sum
}

// usualTime is the median, or the mean for a row that some inferences skip.
func usualTime(series trace.Series) float64 {
	if len(series.Samples) > 0 && !slices.Contains(series.Samples, 0) {
		return stat.Median(series.Samples)
	}
	return series.Mean()
}
