package compare

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

const (
	// driverAlpha is for each operator alone: the total has already carried the burden of proof.
	driverAlpha = 0.025
	// mostLesserDrivers bounds the operators that are named without passing their own tests.
	mostLesserDrivers = 10
)

// driver is an operator that got slower within a regressed total.
type driver struct {
	pair  *pair
	view  view
	added float64
}

// nameDrivers marks as regressed the operators behind a regressed total: those that pass their
// threshold and floors and then, until half of the added time has a name, the largest of the rest.
func (c *comparison) nameDrivers() {
	if c.total == nil || c.total.row.Status != result.Regressed {
		return
	}
	var lesser []driver
	var named, all float64
	name := func(d driver) {
		named += d.added
		c.settle(d.pair, result.Regressed, d.view)
		d.pair.row.Level, d.pair.row.Why = milder(d.pair.settings.level, c.total.row.Level), "It drives the regression of the total."
	}
	for _, d := range c.slowerOperators() {
		p := d.pair
		all += d.added
		switch {
		case p.row.Status == result.Regressed:
			named += d.added
		case *p.row.Delta <= 0 && *c.total.row.Delta > 0:
		case c.counts(p, d.view.shift) && d.view.significant():
			name(d)
		case (!p.settings.custom || c.counts(p, d.view.shift)) && c.total.exceeds(d.view.shift) && !p.belowMinDelta(d.added) && d.added > p.measure.tick:
			lesser = append(lesser, d)
		}
	}
	slices.SortStableFunc(lesser, func(a, b driver) int { return cmp.Compare(b.added, a.added) })
	for _, d := range lesser[:min(len(lesser), mostLesserDrivers)] {
		if named < all/2 {
			name(d)
		}
	}
}

// slowerOperators lists those that rose by more than the total's view puts down to the machine.
func (c *comparison) slowerOperators() []driver {
	machine := max(0, c.total.views[0].shift-c.total.chosen.shift)
	var slower []driver
	for _, p := range c.operators() {
		if p.measure == nil || p.views[0].shift <= machine {
			continue
		}
		v := p.views[0]
		v.shift, v.margin = v.shift-machine, c.criticals.T(v.estimate.DF, driverAlpha)*v.estimate.Error()
		slower = append(slower, driver{p, v, p.added(v.shift)})
	}
	return slower
}
