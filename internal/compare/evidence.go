package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	// rounding keeps a change of exactly the threshold from passing it by the last bit of a logarithm.
	rounding = 1e-9
	// warningAlpha is how many times its alpha a row may use for a warning.
	warningAlpha = 6
	// A spread counts once it is this much of the row's own time, and has grown by this much of
	// min-share: jitter from 0.1% to 0.3% troubles no one.
	spreadOfRow   = 0.02
	spreadOfFloor = 0.2
)

// evidence is a row's estimate, held against its rule.
type evidence struct {
	overBudget  bool
	regression  result.Reason // OverThreshold or OverCeiling, if either holds
	overCeiling bool
	doubt       result.Reason // what else could explain a change that is over the threshold
	likely      bool          // the doubt is a small one
	reportsZero bool
	better      bool
	harmless    result.Reason // why the change does not count, if none of the above holds
	spread      result.Spread

	view estimate.View // the one to show
}

// weigh finds the strongest thing that any view of a row shows. A row that shows nothing of its own
// is given the view that matches whole, if that is set, so that its figures add up to the total's.
func (c *comparison) weigh(r *row, whole *evidence) evidence {
	e := evidence{overBudget: r.overBudget()}
	est := r.estimate
	if est == nil {
		return e
	}
	e.reportsZero, e.spread = est.Dropouts, c.weighSpread(r)
	e.overCeiling = c.hasCeiling(r) && est.Gross.Shift > r.ceiling(est.Gross)
	views := est.Views
	if whole != nil {
		views = likeFirst(views, whole.view)
	}
	find := func(test func(estimate.View) bool) bool {
		i := slices.IndexFunc(views, test)
		if i >= 0 {
			e.view = views[i]
		}
		return i >= 0
	}
	shows := func(weight estimate.Weight, alpha float64) func(estimate.View) bool {
		return func(v estimate.View) bool { return v.Weight == weight && v.Worse(r.limit(v), c.critical(r, alpha)) }
	}
	proves := shows(estimate.Proof, 1)
	// A typical time can be far milder than what users wait for, so the mean is shown where it is sure too.
	plainMean := func(v estimate.View) bool { return v.Statistic == result.Mean && v.Adjusted != result.Machine }
	grossMean := func(v estimate.View) bool { return plainMean(v) && e.overCeiling && v.Shift > r.ceiling(v) }
	provenMean := func(v estimate.View) bool { return plainMean(v) && whole == nil && proves(v) }
	switch {
	case slices.ContainsFunc(views, proves):
		e.regression = result.OverThreshold
		_ = find(grossMean) || find(provenMean) || find(proves)
	case e.overCeiling:
		e.regression, e.view = result.OverCeiling, est.Gross
		find(grossMean)
	case find(shows(estimate.Proof, warningAlpha)):
		e.doubt, e.likely = result.Noise, true
	case find(shows(estimate.Hint, 1)):
		e.doubt, e.likely = doubtAbout(e.view), true
	case r.exceeds(est.Surest):
		e.doubt, e.view = doubtAbout(est.Surest), est.Surest
	case find(func(v estimate.View) bool {
		return v.Weight == estimate.Hint && v.Statistic == result.Mean && r.exceeds(v)
	}) && est.Surest.Adjusted != result.Machine:
		e.doubt = doubtAbout(e.view)
	default:
		e.view, e.better, e.harmless = c.weighHarmless(r, views, whole)
	}
	return e
}

// weighHarmless is for a row whose surest view is not worse.
func (c *comparison) weighHarmless(r *row, views []estimate.View, whole *evidence) (v estimate.View, better bool, why result.Reason) {
	surest := r.estimate.Surest
	if v = views[0]; whole == nil && v.Weight != estimate.Proof && surest.Adjusted == result.Machine {
		v = surest
	}
	switch {
	case r.exceeds(v) && whole != nil && (whole.regression != "" || whole.doubt != ""):
		return v, false, result.Shared
	case r.exceeds(v):
		v = surest
	}
	// A part that gained with all the others is no better than they are, but is better all the same.
	gains := func(v estimate.View) bool { return v.Better(r.gainLimit(v), c.critical(r, 1)) }
	better = gains(v) && r.estimate.Views[0].Shift < 0 && (surest.Shift < 0 || whole != nil && whole.better)
	_, why = r.floor()
	switch moved := math.Abs(r.change(v.Shift)) > r.rule.threshold+rounding; {
	case !moved:
		why = result.WithinThreshold
	case v.Shift < -r.gainLimit(v):
		why = result.Noise
	}
	return v, better, why
}

// likeFirst moves the views that are made like another to the front.
func likeFirst(views []estimate.View, other estimate.View) []estimate.View {
	distance := func(v estimate.View) (n int) {
		if (v.Adjusted == result.Machine) != (other.Adjusted == result.Machine) {
			n += 2
		}
		if v.Statistic != other.Statistic {
			n++
		}
		if v.Adjusted == result.Peers || v.Adjusted == result.SlowestRun {
			n += 4
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(views), func(a, b estimate.View) int { return distance(a) - distance(b) })
}

func doubtAbout(v estimate.View) result.Reason {
	switch {
	case v.Adjusted == result.SlowestRun:
		return result.SlowRun
	case !v.Tested() || v.Bound < v.Shift/2:
		return result.MachineDoubt
	}
	return result.Noise
}

// hasCeiling reports whether a row is a whole thing that users wait for, and not a part of one.
func (c *comparison) hasCeiling(r *row) bool {
	return !c.Model() || r.Kind() == trace.Total || r.Kind() == trace.Metric && r.Latest().Of == ""
}

// floor is the least difference that counts, in the unit that the row is judged in, and what sets it.
func (r *row) floor() (float64, result.Reason) {
	floor, reason := r.estimate.Resolution, result.BelowResolution
	if minDelta := r.minDelta(); minDelta > floor {
		floor, reason = minDelta, result.BelowMinDelta
	}
	if minShare := r.rule.minShare * r.estimate.ModelSize; minShare > floor {
		floor, reason = minShare, result.BelowMinShare
	}
	return floor, reason
}

// minDelta is 0 for a row that has no time to hold against the setting.
func (r *row) minDelta() float64 {
	if r.facts.Unit != trace.Microseconds {
		return 0
	}
	return r.rule.minDelta / r.scale()
}

// limit is the shift above which a view is over both the threshold and the floor.
func (r *row) limit(v estimate.View) float64 { return r.limitOf(v, !r.isRate()) }

// gainLimit is the same for a shift the other way.
func (r *row) gainLimit(v estimate.View) float64 { return r.limitOf(v, r.isRate()) }

func (r *row) limitOf(v estimate.View, rises bool) float64 {
	fraction := r.rule.threshold
	if floor, _ := r.floor(); v.Baseline > 0 {
		fraction = max(fraction, floor/v.Baseline)
	} else if v.Current <= floor {
		return math.Inf(1)
	}
	if rises {
		return math.Log1p(fraction) + rounding
	}
	return -math.Log1p(-min(1, fraction)) + rounding
}

func (r *row) exceeds(v estimate.View) bool { return v.Shift > r.limit(v) }

func (r *row) ceiling(v estimate.View) float64 {
	return max(r.limit(v), math.Log1p(r.rule.ceiling)+rounding)
}

// weighSpread compares how much a row varies from one inference to the next.
func (c *comparison) weighSpread(r *row) result.Spread {
	est := r.estimate
	if r.rule.variance == result.Off || est.Noisier == nil {
		return ""
	}
	grew := func(v *estimate.View, size float64) bool {
		least := r.rule.minShare * est.ModelSize
		return v.Current >= spreadOfRow*size && size+v.Current >= least &&
			v.Current-v.Baseline > max(est.Resolution, spreadOfFloor*least, r.minDelta()) &&
			v.Worse(math.Log(r.rule.varianceThreshold)+rounding, c.critical(r, 1))
	}
	switch {
	case grew(est.Noisier, est.Views[0].Current):
		return result.Noisier
	case grew(est.Steadier, est.Views[0].Baseline):
		return result.Steadier
	}
	return result.Steady
}
