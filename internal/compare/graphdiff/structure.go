package graphdiff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (g *graph) lostFusions() Change {
	if !g.Ordered() || len(g.added) == 0 {
		return Change{}
	}
	var lost []*match.Pair
	newAt := map[int]int{}
	for _, p := range g.added {
		newAt[p.Place]++
	}
	for _, p := range g.matched {
		from, to := p.Columns[before].Row, p.Columns[after].Row
		// A fusion may also show only in a longer type, as with an Add inside a SkipLayerNorm.
		split := match.GainedFusion(to, from) || match.Differ(from.Type, to.Type) && match.NamesPart(from.Type, to.Type)
		if split && newAt[p.Place]+newAt[p.Place+1] > 0 {
			lost = append(lost, p)
		}
	}
	// A fusion that came apart leaves more operators than there were, its own plain form among them.
	// Renamed or replaced operators do not.
	type placed struct {
		place  int
		family string
	}
	removedAt, plain := map[int]int{}, map[placed]bool{}
	for _, p := range g.removed {
		removedAt[p.Place]++
	}
	for _, p := range g.added {
		if row := p.Latest(); row.Type == row.Family || row.Family == "" {
			plain[placed{p.Place, row.Family}] = true
		}
	}
	for _, p := range g.removed {
		row := p.Latest()
		fused := row.Is(trace.Fusion) || row.Family != "" && row.Type != row.Family && !row.Is(trace.Quantized)
		if fused && newAt[p.Place] > removedAt[p.Place] && (row.Family == "" || plain[placed{p.Place, row.Family}]) {
			lost = append(lost, p)
		}
	}
	return Change{Kind: result.LostFusion, Rows: lost}
}

func converts(p *match.Pair) bool { return p.Is(trace.Conversion) }

func (g *graph) conversions() Change {
	added, removed := slice.Where(g.added, converts), slice.Where(g.removed, converts)
	if time := g.time(after, added); len(added) > len(removed) && time > g.time(before, removed) {
		return Change{Kind: result.NewConversions, Rows: added, Share: time / g.summedTime(after)}
	}
	return Change{}
}

// properties finds changed shapes, precision and call counts.
func (g *graph) properties() []Change {
	if !g.SameFormat() {
		return nil // two formats spell the same shapes differently
	}
	// An operator of another type has other inputs, so its shapes are not compared.
	sameType := slice.Where(g.matched, func(p *match.Pair) bool { return !match.Differ(p.Columns[before].Type, p.Columns[after].Type) })
	calls := func(c *trace.Column) float64 { return greatest(c, func(r *trace.Row) float64 { return r.Calls }) }
	recounted := slice.Where(sameType, func(p *match.Pair) bool { return countsDiffer(calls(p.Columns[before]), calls(p.Columns[after])) })
	// Where the inputs vary alike, a dimension that has begun to vary with them is a change too.
	shapesDiffer := trace.ShapesDiffer
	varies := func(run *trace.Run) bool { return len(slice.Distinct(run.Inputs)) > 1 }
	if slices.ContainsFunc(g.Sides[before], varies) && slices.ContainsFunc(g.Sides[after], varies) && trace.InputOf(g.Sides[before]) == trace.InputOf(g.Sides[after]) {
		shapesDiffer = match.Differ
	}
	return []Change{
		changeOf(result.ShapeChanged, sameType, shapesDiffer, ShapeOf),
		changeOf(result.PrecisionChanged, sameType, match.Differ, func(c *trace.Column) string { return greatest(c, func(r *trace.Row) string { return r.Precision }) }),
		changeOf(result.CallsChanged, recounted, match.Differ, func(c *trace.Column) string { return countText(calls(c)) }),
	}
}

// countsDiffer reports whether two counts are known and unequal. A loop that depends on its data has an
// average count, which varies a little.
func countsDiffer(a, b float64) bool { return a > 0 && b > 0 && math.Abs(a-b) > max(0.5, 0.02*a) }

func countText(count float64) string {
	if count >= 1000 {
		return fmt.Sprintf("%.0f", count)
	}
	return fmt.Sprintf("%.4g", count)
}

func changeOf(kind result.FindingKind, pairs []*match.Pair, differ func(a, b string) bool, property func(*trace.Column) string) Change {
	change := Change{Kind: kind, Values: map[*match.Pair][2]string{}}
	for _, p := range pairs {
		if from, to := property(p.Columns[before]), property(p.Columns[after]); differ(from, to) {
			change.Rows, change.Values[p] = append(change.Rows, p), [2]string{from, to}
		}
	}
	return change
}

// ShapeOf returns the shape that covers all of a column's runs.
func ShapeOf(c *trace.Column) (shape string) {
	for _, row := range c.Runs {
		if row != nil {
			shape = trace.MergeShapes(shape, row.Shape)
		}
	}
	return shape
}

// greatest returns the largest value of a property over a column's runs, so that their order does not
// matter.
func greatest[T cmp.Ordered](c *trace.Column, property func(*trace.Row) T) (value T) {
	for _, row := range c.Runs {
		if row != nil {
			value = max(value, property(row))
		}
	}
	return value
}
