package compare

import (
	"cmp"
	"fmt"
	"math"
	"regexp"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (c *comparison) findLostFusions(g *graphChange) {
	var lost []*pair
	newAt := map[int]int{}
	for _, p := range g.added {
		newAt[p.place]++
	}
	for _, p := range g.matched {
		from, to := p.columns[before].Row, p.columns[after].Row
		// A fusion may also show only in a longer type, as with an Add inside a SkipLayerNorm.
		split := gainedFusion(to, from) || differ(from.Type, to.Type) && namesPart(from.Type, to.Type)
		if split && newAt[p.place]+newAt[p.place+1] > 0 {
			lost = append(lost, p)
		}
	}
	for _, p := range g.removed {
		if looksFused(p.columns[before].Row) && newAt[p.place] > 1 {
			lost = append(lost, p)
		}
	}
	if len(lost) > 0 {
		c.find(result.LostFusion, result.Warn, lost, "A fusion was lost in %s: %s. Check the optimization level, and what changed next to them.",
			result.Count(len(lost), string(g.kind)), names(lost))
	}
}

var conversion = regexp.MustCompile(`(?i)(^|[^a-z])(transpose|permute|(de|re)?quantiz|cast|convert|reformat|reorder|memcpy)[^/]*$`)

// converts reports whether a row only moves data into another layout, precision or memory.
func (p *pair) converts() bool { return conversion.MatchString(cmp.Or(p.row.Type, p.row.Name)) }

func (c *comparison) findConversions(g *graphChange) {
	added, removed := filter(g.added, (*pair).converts), filter(g.removed, (*pair).converts)
	if share := g.share(after, added...); len(added) > len(removed) && share > g.share(before, removed...) {
		c.find(result.NewConversions, result.Warn, added, "New transposes, casts or quantize steps take %s of the model: %s. Look for a changed layout or precision beside them.",
			percent(share), names(added))
	}
}

func (c *comparison) findChangedProperties(g *graphChange) {
	if !c.sameFormat() {
		return // two formats spell the same shapes differently
	}
	// Another type has other inputs.
	sameType := filter(g.matched, func(p *pair) bool { return !differ(p.columns[before].Type, p.columns[after].Type) })
	report := func(kind result.FindingKind, noun string, candidates []*pair, property func(*trace.Column) string) {
		pairs := filter(candidates, func(p *pair) bool { return differ(property(p.columns[before]), property(p.columns[after])) })
		if len(pairs) > 0 {
			c.find(kind, result.Warn, pairs, "The %s of %s changed: %s.", noun, result.Count(len(pairs), string(g.kind)), list(pairs, func(p *pair) string {
				return fmt.Sprintf("%s from %s to %s", result.Code(p.row.Name), result.Code(property(p.columns[before])), result.Code(property(p.columns[after])))
			}))
		}
	}
	report(result.ShapeChanged, "shape", sameType, func(c *trace.Column) string { return greatest(c, func(r *trace.Row) string { return r.Shape }) })
	report(result.PrecisionDiff, "precision", sameType, func(c *trace.Column) string { return greatest(c, func(r *trace.Row) string { return r.Precision }) })
	calls := func(c *trace.Column) float64 { return greatest(c, func(r *trace.Row) float64 { return r.Calls }) }
	// A loop that depends on its data has an average count, which wavers.
	recounted := filter(sameType, func(p *pair) bool {
		a, b := calls(p.columns[before]), calls(p.columns[after])
		return a > 0 && b > 0 && math.Abs(a-b) > max(0.5, 0.02*a)
	})
	report(result.CallsChanged, "call count", recounted, func(c *trace.Column) string { return fmt.Sprintf("%.4g", calls(c)) })
}

// greatest picks a property's value from a column's runs, whatever their order.
func greatest[T cmp.Ordered](c *trace.Column, property func(*trace.Row) T) (value T) {
	for _, row := range c.Runs {
		if row != nil {
			value = max(value, property(row))
		}
	}
	return value
}
