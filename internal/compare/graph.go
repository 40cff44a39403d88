package compare

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// graphChange is how the operators, or the kernels, of two builds differ.
type graphChange struct {
	kind                    trace.Kind
	all                     []*pair
	matched, added, removed []*pair // without ignored rows, and those that a fusion took in
	cycles                  bool    // the unit of size and of every weight
	size                    float64 // the baseline's summed time
}

func (c *comparison) graphChangeOf(kind trace.Kind) *graphChange {
	g := &graphChange{kind: kind, all: c.ofKind(kind)}
	g.cycles = !slices.ContainsFunc(g.all, func(p *pair) bool {
		return slices.ContainsFunc(p.columns[:], func(c *trace.Column) bool { return c != nil && !has(c, true, true) })
	})
	g.size = c.sizes[sizeKey{kind, g.cycles}]
	g.matched = filter(g.all, func(p *pair) bool { return p.matched() && !p.settings.ignore })
	g.added = filter(g.all, func(p *pair) bool { return p.row.Status == Added })
	g.removed = filter(g.all, func(p *pair) bool { return p.row.Status == Removed && p.fusedIn == nil })
	return g
}

// share is the time of the rows on one side, over the baseline's summed time.
func (g *graphChange) share(side int, pairs ...*pair) float64 {
	sum := 0.0
	for _, p := range pairs {
		sum += p.sizeIn(side, g.cycles)
	}
	return sum / g.size
}

// judgeGraph reports how the model's graph changed.
func (c *comparison) judgeGraph() {
	if !c.model || c.policy.TotalsOnly {
		return
	}
	c.findPartitions()
	for _, kind := range [2]trace.Kind{trace.Operator, trace.Kernel} {
		g := c.graphChangeOf(kind)
		if g.size == 0 || len(g.matched)+len(g.added) == 0 {
			continue
		}
		c.findFallback(g)
		c.findVanished(g)
		c.excuseMovedWork(g)
		c.findNewOperators(g)
		if c.ordered() {
			c.findLostFusions(g)
		}
		c.findConversions(g)
		c.findChangedProperties(g)
	}
}

// clearlyFaster reports whether the whole model gained more than noise, and more than a trifle.
func (c *comparison) clearlyFaster() bool {
	const trifle = 0.05
	if c.total == nil || c.total.measure == nil || c.hiddenWork {
		return false
	}
	v := c.total.views[0]
	return v.significant() && c.total.change(v.shift) < -trifle
}

// excuseMovedWork lowers to a warning the regressions that a changed graph explains: all of them
// if the model is clearly faster, else those no larger than the operators removed beside them.
func (c *comparison) excuseMovedWork(g *graphChange) {
	if !slices.ContainsFunc(g.all, func(p *pair) bool { return !p.matched() || p.absorbed > 0 }) {
		return
	}
	excuse := func(p *pair, why string) {
		if p.row.Status == Regressed && p.row.Level == Fail && !p.settings.levelByRule {
			p.row.Level, p.row.Why = Warn, why
		}
	}
	if c.clearlyFaster() {
		for _, p := range filter(c.pairs, func(p *pair) bool { return p != c.total && partKind(p.kind()) == g.kind }) {
			excuse(p, "It is slower, but the graph changed and the whole model is clearly faster.")
		}
		return
	}
	tookOn := map[string]float64{} // by type
	for i, p := range g.all {
		if p.row.Status != Regressed || !c.ordered() {
			continue
		}
		freed := g.share(before, filter(slices.Collect(neighbours(g.all, i, before)), func(p *pair) bool { return p.fusedIn == nil })...)
		freed -= g.share(after, slices.Collect(neighbours(g.all, i, after))...)
		if added := p.added(p.chosen.shift); added <= freed*c.modelSize(p)*(1+p.settings.threshold) {
			excuse(p, "It is slower, but by no more than the operators removed beside it, whose work it may have taken on.")
			tookOn[p.row.Type] += added
		}
	}
	for _, p := range c.ofKind(trace.Type) {
		if taken := tookOn[p.row.Name]; taken > 0 && p.row.Status == Regressed && p.added(p.chosen.shift)-taken <= p.settings.threshold*p.measure.size(before) {
			excuse(p, "It is slower, but only in operators that may have taken on the work of removed ones.")
		}
	}
}

func (c *comparison) findNewOperators(g *graphChange) {
	added, removed := g.share(after, g.added...), g.share(before, g.removed...)
	// The new operators ran on the current machine, and the removed ones on the baseline's.
	mc := c.machines[g.kind]
	if mc.busy {
		added /= math.Exp(max(0, mc.overPeers(0.25, (*measure).shift)))
	}
	net := added - removed
	if net <= c.policy.NewThreshold+rounding {
		return
	}
	level, but := Fail, ""
	switch {
	case !c.sameBasis():
		level, but = Warn, " The two kinds of trace may not list the same operators."
	case c.clearlyFaster():
		level, but = Warn, " The whole model is clearly faster all the same."
	case net < max(mc.scatter, mc.noise[before], mc.noise[after])*min(added, removed):
		level, but = Warn, " Noise could explain that."
	}
	netOf := ""
	if len(g.removed) > 0 {
		netOf = fmt.Sprintf(" net of %d removed", len(g.removed))
	}
	level = c.find(NewOperators, level, g.added, "New %ss add %s to the model%s, over the %s allowed: %s.%s",
		g.kind, percent(net), netOf, percent(c.policy.NewThreshold), names(g.added), but)
	for i, p := range heaviest(g.added) {
		if i == 0 || g.share(after, p) >= p.settings.minShare {
			p.row.Level = milder(level, p.settings.level)
		}
	}
}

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
		c.find(LostFusion, Warn, lost, "A fusion was lost in %s: %s. Check the optimization level, and what changed next to them.",
			count(len(lost), string(g.kind)), names(lost))
	}
}

var conversion = regexp.MustCompile(`(?i)(^|[^a-z])(transpose|permute|(de|re)?quantiz|cast|convert|reformat|reorder|memcpy)[^/]*$`)

// converts reports whether a row only moves data into another layout, precision or memory.
func (p *pair) converts() bool { return conversion.MatchString(cmp.Or(p.row.Type, p.row.Name)) }

func (c *comparison) findConversions(g *graphChange) {
	added, removed := filter(g.added, (*pair).converts), filter(g.removed, (*pair).converts)
	if share := g.share(after, added...); len(added) > len(removed) && share > g.share(before, removed...) {
		c.find(NewConversions, Warn, added, "New transposes, casts or quantize steps take %s of the model: %s. Look for a changed layout or precision beside them.",
			percent(share), names(added))
	}
}

func (c *comparison) findChangedProperties(g *graphChange) {
	report := func(kind FindingKind, noun string, property func(*trace.Row) string, changed func(a, b *trace.Row) bool) {
		pairs := filter(g.matched, func(p *pair) bool {
			a, b := p.columns[before].Row, p.columns[after].Row
			// Another type has other inputs, and two formats spell the same ones differently.
			return !differ(a.Type, b.Type) && c.result.Baseline.Format == c.result.Current.Format && differ(property(a), property(b)) && (changed == nil || changed(a, b))
		})
		if len(pairs) > 0 {
			c.find(kind, Warn, pairs, "The %s of %s changed: %s.", noun, count(len(pairs), string(g.kind)), list(pairs, func(p *pair) string {
				return fmt.Sprintf("%s from %s to %s", Code(p.row.Name), Code(property(p.columns[before].Row)), Code(property(p.columns[after].Row)))
			}))
		}
	}
	report(ShapeChanged, "shape", func(r *trace.Row) string { return r.Shape }, nil)
	report(PrecisionDiff, "precision", func(r *trace.Row) string { return r.Precision }, nil)
	calls := func(r *trace.Row) string {
		if r.Calls == 0 {
			return ""
		}
		return fmt.Sprintf("%.4g", r.Calls)
	}
	// A loop that depends on its data has an average count, which wavers.
	report(CallsChanged, "call count", calls, func(a, b *trace.Row) bool { return math.Abs(a.Calls-b.Calls) > max(0.5, 0.02*a.Calls) })
}
