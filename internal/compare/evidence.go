package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

const (
	// rounding keeps a change of exactly the threshold from exceeding it through floating-point error.
	rounding = 1e-9
	// warningAlpha is the factor by which a row's alpha is relaxed for a warning.
	warningAlpha = 6
	// A spread counts only if it is at least spreadOfRow of the row's time, and has grown by
	// spreadOfFloor of min-share. Jitter that goes from 0.1% to 0.3% is not worth reporting.
	spreadOfRow   = 0.02
	spreadOfFloor = 0.2
)

// evidence is the result of testing a row's estimate against its rule.
type evidence struct {
	overBudget  bool
	regression  result.Reason // OverThreshold or OverCeiling, if either holds
	overCeiling bool
	doubt       result.Reason // what else could explain a change that is over the threshold
	likely      bool          // despite the doubt, the change is probably real
	reportsZero bool
	better      bool
	okReason    result.Reason // why the change does not count, if none of the above holds
	spread      result.Spread

	view estimate.View // the one to show
}

// gatherEvidence finds the strongest thing that any view of a row shows. ofTotal is the total's
// evidence if the row is a part of the total, else nil. A part with no evidence of its own is shown in
// the same view as the total, so that their figures add up.
func (c *comparison) gatherEvidence(r *row, ofTotal *evidence) evidence {
	e := evidence{overBudget: r.overBudget()}
	est := r.estimate
	if est == nil {
		return e
	}
	e.reportsZero, e.spread = est.Dropouts, c.spreadEvidence(r)
	e.overCeiling = c.hasCeiling(r) && est.LeastGrowth.Worse(r.ceiling(*est.LeastGrowth), nil)
	views := est.Views
	if ofTotal != nil {
		views = similarFirst(views, ofTotal.view)
	}
	find := func(test func(estimate.View) bool) (found bool) {
		e.view, found = firstOf(views, test)
		return found
	}
	slowMean := func(v estimate.View) bool { return v.Weight == estimate.CanWarn && isPlainMean(v) && r.exceeds(v) }
	switch {
	case slices.ContainsFunc(views, c.worseTest(r, estimate.CanFail, 1)):
		e.regression, e.view = result.OverThreshold, c.viewOfRegression(r, views, e.overCeiling, ofTotal)
	case e.overCeiling:
		e.regression, e.view = result.OverCeiling, c.viewOfRegression(r, views, true, ofTotal)
	case find(c.worseTest(r, estimate.CanFail, warningAlpha)), find(c.worseTest(r, estimate.CanWarn, 1)):
		e.doubt, e.likely = doubtReason(e.view), true
	case c.hasCeiling(r) && est.MedianRun.Worse(r.ceiling(*est.MedianRun), nil):
		e.doubt, e.likely, e.view = result.MachineDoubt, true, *est.MedianRun
	case r.exceeds(est.Steadiest):
		e.doubt, e.view = doubtReason(est.Steadiest), est.Steadiest
	case est.Steadiest.Adjusted != result.Machine && find(slowMean):
		e.doubt = doubtReason(e.view)
	default:
		e.view = c.viewOfOK(r, views, ofTotal)
		e.better, e.okReason = c.okEvidence(r, e.view, ofTotal)
	}
	return e
}

// worseTest returns a function that reports whether a view of the given weight is significantly worse,
// with the row's alpha multiplied by alphaFactor.
func (c *comparison) worseTest(r *row, weight estimate.Weight, alphaFactor float64) func(estimate.View) bool {
	return func(v estimate.View) bool {
		return v.Weight == weight && v.Worse(r.limit(v), c.critical(r, alphaFactor))
	}
}

func (c *comparison) isBetter(r *row, v estimate.View) bool {
	return v.Better(r.gainLimit(v), c.critical(r, 1))
}

// okEvidence is for a row that is not worse. It says whether the row improved, and otherwise why its
// change does not count.
func (c *comparison) okEvidence(r *row, v estimate.View, ofTotal *evidence) (better bool, why result.Reason) {
	// An operator that got faster along with all the others gains nothing against its peers, but has
	// still improved.
	better = c.isBetter(r, v) && r.estimate.BetterAsMeasured() && (r.estimate.Steadiest.Shift < 0 || ofTotal != nil && ofTotal.better)
	switch {
	case r.exceeds(v):
		return better, result.Shared
	case math.Abs(r.change(v.Shift)) <= r.rule.threshold+rounding:
		return better, result.WithinThreshold
	case v.Shift < -r.gainLimit(v):
		return better, result.Noise
	}
	_, why = r.floor()
	return better, why
}

func doubtReason(v estimate.View) result.Reason {
	switch {
	case v.Adjusted == result.SlowestRun:
		return result.SlowRun
	case !v.Tested() || v.Bound < v.Shift/2:
		return result.MachineDoubt
	}
	return result.Noise
}

// spreadEvidence compares how much a row varies from one inference to the next.
func (c *comparison) spreadEvidence(r *row) result.Spread {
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
	case est.Steadier != nil && grew(est.Steadier, est.Views[0].Baseline):
		return result.Steadier
	}
	return result.Steady
}
