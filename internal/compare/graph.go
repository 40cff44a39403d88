package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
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
	g.added = filter(g.all, func(p *pair) bool { return p.row.Status == result.Added })
	g.removed = filter(g.all, func(p *pair) bool { return p.row.Status == result.Removed && p.fusedIn == nil })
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

// trifle is the least gain of the whole model that is a clear one.
const trifle = 0.05

// clearlyFaster reports whether the whole model gained more than noise, and more than a trifle.
func (c *comparison) clearlyFaster() bool {
	if c.total == nil || c.total.measure == nil || c.hiddenWork {
		return false
	}
	v := c.total.views[0]
	return v.significant() && c.total.change(v.shift) < -trifle
}

// excuse lowers a regression to a warning, unless a rule gave the row its level.
func (p *pair) excuse(why string) {
	if p.row.Status == result.Regressed && p.row.Level == result.Fail && !p.settings.levelByRule {
		p.row.Level, p.row.Why = result.Warn, why
	}
}

// excuseMovedWork lowers to a warning the regressions that a changed graph explains: all of them
// if the model is clearly faster, else those no larger than the operators removed beside them.
func (c *comparison) excuseMovedWork(g *graphChange) {
	if !slices.ContainsFunc(g.all, func(p *pair) bool { return !p.matched() || p.absorbed > 0 }) {
		return
	}
	if c.clearlyFaster() {
		for _, p := range filter(c.pairs, func(p *pair) bool { return p != c.total && partKind(p.kind()) == g.kind }) {
			p.excuse("It is slower, but the graph changed and the whole model is clearly faster.")
		}
		return
	}
	tookOn := map[string]float64{} // by type
	for i, p := range g.all {
		if p.row.Status != result.Regressed || !c.ordered() {
			continue
		}
		freed := g.share(before, filter(slices.Collect(neighbours(g.all, i, before)), func(p *pair) bool { return p.fusedIn == nil })...)
		freed -= g.share(after, slices.Collect(neighbours(g.all, i, after))...)
		if added := p.added(p.chosen.shift); added <= freed*c.modelSize(p)*(1+p.settings.threshold) {
			p.excuse("It is slower, but by no more than the operators removed beside it, whose work it may have taken on.")
			tookOn[p.row.Type] += added
		}
	}
	for _, p := range c.ofKind(trace.Type) {
		if taken := tookOn[p.row.Name]; taken > 0 && p.row.Status == result.Regressed && p.added(p.chosen.shift)-taken <= p.settings.threshold*p.measure.size(before) {
			p.excuse("It is slower, but only in operators that may have taken on the work of removed ones.")
		}
	}
}

func (c *comparison) findNewOperators(g *graphChange) {
	// The new operators ran on the current machine, and the removed ones on the baseline's.
	mc, pace := c.machines[g.kind], 1.0
	if mc.busy {
		pace = math.Exp(max(0, mc.overPeers(0.5, (*measure).shift)))
	}
	added, removed := g.share(after, g.added...)/pace, g.share(before, g.removed...)
	// What a fused, split or retyped operator no longer does was removed too.
	remade := filter(g.matched, func(p *pair) bool {
		from, to := p.columns[before], p.columns[after]
		return p.absorbed > 0 || differ(from.Type, to.Type) || gainedFusion(to.Row, from.Row) || from.Opaque && c.partitionsGrew()
	})
	removed += max(0, g.share(before, remade...)-g.share(after, remade...)/pace)
	net := added - removed
	if net <= c.policy.NewThreshold+rounding {
		return
	}
	level, but := result.Fail, ""
	switch {
	case !c.sameBasis():
		level, but = result.Warn, " The two kinds of trace may not list the same operators."
	case c.clearlyFaster():
		level, but = result.Warn, " The whole model is clearly faster all the same."
	case net < max(mc.scatter, mc.noise[before], mc.noise[after])*min(added, removed):
		level, but = result.Warn, " Noise could explain that."
	}
	netOf := ""
	if removed > 0 {
		netOf = " net of what was removed"
	}
	level = c.find(result.NewOperators, level, g.added, "New %ss add %s to the model%s, over the %s allowed: %s.%s",
		g.kind, percent(net), netOf, percent(c.policy.NewThreshold), names(g.added), but)
	for i, p := range heaviest(g.added) {
		if i == 0 || g.share(after, p) >= p.settings.minShare {
			p.row.Level = milder(level, p.settings.level)
		}
	}
}
