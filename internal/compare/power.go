package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// settlingRuns are the numbers of runs a side that are worth proposing.
var settlingRuns = [...]int{5, 6, 8, 10, 12, 16, 20}

// moreRuns estimates how many further runs a side would show an unsure change, if it is real.
func (c *comparison) moreRuns(p *pair) int {
	const manyRuns = 30 // beyond this, a quieter machine is the cure
	have := p.measure.fewestRuns()
	if !slices.ContainsFunc(p.views, func(v view) bool { return p.exceeds(v.shift) }) {
		return max(2, settlingRuns[0]-have) // a slow tail: see whether it comes back
	}
	for _, need := range settlingRuns {
		settles := func(v view) bool {
			return p.change(v.shift) > 0 && c.reach(v, have, need) < math.Abs(v.shift)
		}
		if need > have && slices.ContainsFunc(p.views, settles) {
			return need - have
		}
	}
	return max(have, manyRuns-have)
}

// power is how many standard errors beyond a limit a change must lie to pass it four times in five.
const power = 0.84

// reach is the least shift that a view which has so many runs would usually show with n.
func (c *comparison) reach(v view, have, n int) float64 {
	scale := float64(n) / float64(have)
	e := v.estimate
	if e.Weight /= scale; math.IsInf(e.DF, 1) {
		e = stat.Estimate{Variance: e.Variance, Weight: 2 / float64(n), DF: float64(n - 1)}
	} else {
		e.DF = math.Floor(e.DF * scale)
	}
	return (c.criticals.T(e.DF, v.alpha) + power) * e.Error()
}

// detectable is the least worsening that the row's keenest view would fail four times in five.
// An adjusted view needs the plain change over the threshold as well.
func (p *pair) detectable() float64 {
	least := math.Inf(1)
	for _, v := range p.views {
		least = min(least, v.margin+power*v.estimate.Error())
	}
	return p.atLeastThreshold(least, p.views[0].estimate.Error())
}

// atLeastThreshold turns the shift that noise allows to be seen into a change, raised to what it
// takes for an estimate with the given error to pass the threshold.
func (p *pair) atLeastThreshold(shift, stdError float64) float64 {
	limit, sign := math.Log1p(p.settings.threshold), 1.0
	if p.latest().Better == trace.Higher {
		limit, sign = -math.Log1p(-min(p.settings.threshold, 1-rounding)), -1
	}
	return p.change(sign * max(shift, limit+power*stdError))
}
