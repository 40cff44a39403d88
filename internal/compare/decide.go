package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rounding keeps a change of exactly the threshold from passing it by the last bit of a logarithm.
const rounding = 1e-9

// change turns a difference of logarithms into a fraction that is above 0 when it is worse.
func (p *pair) change(shift float64) float64 {
	const most = 50 // keeps an interval finite
	change := math.Expm1(min(shift, most))
	if p.latest().Better == trace.Higher {
		return -change
	}
	return change
}

// added is what a shift adds to the row, in the unit that it is judged in.
func (p *pair) added(shift float64) float64 {
	if base := p.measure.size(before); base > 0 {
		return base * math.Expm1(shift)
	}
	if shift > 0 {
		return p.measure.size(after)
	}
	return 0
}

// exceeds reports whether a shift, in either direction, passes the row's threshold.
func (p *pair) exceeds(shift float64) bool {
	return math.Abs(p.change(shift)) > p.settings.threshold+rounding
}

// counts reports whether a shift passes the row's threshold and its floors.
func (c *comparison) counts(p *pair, shift float64) bool {
	return p.exceeds(shift) && c.belowFloor(p, shift) == ""
}

// belowFloor says why a shift is too small to count, whatever its percentage, or is empty.
func (c *comparison) belowFloor(p *pair, shift float64) string {
	added := math.Abs(p.added(shift))
	// Rounding errors of a sum mostly cancel, unless the machine pushes them all one way.
	ticks := float64(max(1, p.members))
	if !c.machineOf(p).busy {
		ticks = math.Sqrt(ticks)
	}
	switch {
	case added <= ticks*p.measure.tick+rounding:
		return "the timer's resolution"
	case p.belowMinDelta(added):
		return "min-delta"
	case added < p.settings.minShare*c.modelSize(p):
		return "min-share"
	}
	return ""
}

// belowMinDelta is false for a row that has no time to hold against the setting.
func (p *pair) belowMinDelta(added float64) bool {
	if p.row.Unit != trace.Microseconds || p.settings.minDelta == 0 {
		return false
	}
	if now := p.row.Current; p.measure.cycles && *now.MeanCycles > 0 {
		added *= now.Mean / *now.MeanCycles
	}
	return added < p.settings.minDelta
}

// decide gives a measured row its status: it is regressed or improved when one view shows a change
// that is over the threshold, over the floors and beyond the noise.
func (c *comparison) decide(p *pair) {
	p.views = c.viewsOf(p)
	counts := func(v view) bool { return c.counts(p, v.shift) }
	isWorse := func(v view) bool { return counts(v) && p.change(v.shift) > 0 }
	find := func(test func(view) bool) (view, bool) {
		i := slices.IndexFunc(p.views, test)
		return p.views[max(0, i)], i >= 0
	}
	plain := p.views[0]
	if v, found := find(func(v view) bool { return isWorse(v) && v.significant() }); found {
		c.settle(p, result.Regressed, v)
	} else if counts(plain) && plain.significant() {
		c.settle(p, result.Improved, plain)
	} else if v, found := find(func(v view) bool { return v.adjusted && !counts(v) }); found && isWorse(plain) && c.excused(p, v) {
		c.settle(p, result.OK, v)
	} else if v, found := find(isWorse); found {
		c.settle(p, result.Unsure, v)
	} else if v, found := c.slowTail(p); found && isWorse(v) {
		c.settle(p, result.Unsure, v)
		p.row.Why = "Its quick inferences are as quick as before, but so many are slow that its mean is over the threshold. Load on the device could explain that."
	} else {
		c.settle(p, result.OK, plain)
	}
}

// excused reports whether a row that looks slower, but not once the machine's speed is taken out,
// may pass. An operator may if the total answers for what they all share.
func (c *comparison) excused(p *pair, adjusted view) bool {
	if p == c.total {
		return c.designOf(p.measure) != fewRuns && !p.exceeds(max(0, adjusted.shift+adjusted.margin))
	}
	shared := c.machineOf(p).overPeers(0.5, (*measure).shift)
	return !p.exceeds(max(0, shared)) || c.total != nil && c.total.measure != nil && c.total.exceeds(max(0, c.total.views[0].shift))
}

// settle writes a decision into the row.
func (c *comparison) settle(p *pair, status result.Status, v view) {
	row := p.row
	p.chosen, row.Status, row.JudgedIn, row.Threshold = v, status, p.measure.unit, &p.settings.threshold
	row.Change, row.Interval, row.Level, row.MoreRuns = nil, nil, "", 0
	if p.measure.size(before) > 0 {
		row.Change = new(p.change(v.shift))
		if p.measure.size(after) == 0 {
			row.Change = new(p.change(math.Inf(-1)))
		} else if v.margin > 0 || p.measure.known() {
			a, b := p.change(v.shift-v.margin), p.change(v.shift+v.margin)
			row.Interval = &[2]float64{min(a, b), max(a, b)}
		}
	}
	switch status {
	case result.Regressed:
		row.Level = p.settings.level
	case result.Unsure:
		row.Level, row.MoreRuns = milder(result.Warn, p.settings.level), c.moreRuns(p)
	}
	if row.Why = c.why(p); status == result.Regressed && row.Better == trace.Lower && *row.Delta <= 0 && p.judged == p.columns {
		row.Why += " Its mean hides that: the baseline had more slow inferences, or a slower clock."
	}
}

func (c *comparison) why(p *pair) string {
	v, threshold := p.chosen, percent(p.settings.threshold)
	subject := "It"
	switch {
	case v.adjusted && p == c.total:
		subject = "With the machine's speed taken out, it"
	case v.adjusted:
		subject = "Against the other operators, it"
	case p.absorbed > 0:
		subject = fmt.Sprintf("Against the %d operators fused into it, it", p.absorbed+1)
	case p.kind() == trace.Type && p.judged != p.columns:
		subject = "In the operators that both sides have, it"
	}
	evidence := " and beyond the noise"
	if p.row.Interval == nil {
		evidence = "; the data has no variance to test"
	}
	switch floor := c.belowFloor(p, v.shift); {
	case p.row.Status == result.Regressed && p.row.Change == nil:
		return "It rose from 0."
	case p.row.Status == result.Regressed:
		return fmt.Sprintf("%s is worse by more than the %s threshold%s.", subject, threshold, evidence)
	case p.row.Status == result.Improved:
		return fmt.Sprintf("%s is better by more than the %s threshold%s.", subject, threshold, evidence)
	case p.row.Status == result.Unsure:
		return fmt.Sprintf("%s is over the %s threshold, but noise could explain that.", subject, threshold)
	case !p.exceeds(v.shift):
		return fmt.Sprintf("%s is within the %s threshold.", subject, threshold)
	case floor != "":
		return fmt.Sprintf("%s moved by more than %s, but by less than %s.", subject, threshold, floor)
	}
	return subject + " looks better, but noise could explain that."
}
