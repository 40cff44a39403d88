package compare

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// viewOfRegression chooses the figures to show for a row that regressed. An operator in a regressed
// total uses the same statistic as the total, so that their figures add up. Other rows prefer the mean
// if it also proves the regression, because the typical time can understate what users wait for.
func (c *comparison) viewOfRegression(r *row, views []estimate.View, overCeiling bool, ofTotal *evidence) estimate.View {
	proves := c.worseTest(r, estimate.CanFail, 1)
	for _, wanted := range []func(estimate.View) bool{
		func(v estimate.View) bool { return overCeiling && isPlainMean(v) && v.Shift > r.ceiling(v) },
		func(v estimate.View) bool {
			return ofTotal != nil && ofTotal.regression != "" && distance(v, ofTotal.view) == 0 && r.exceeds(v)
		},
		func(v estimate.View) bool { return ofTotal == nil && isPlainMean(v) && proves(v) },
		proves,
	} {
		if v, found := firstOf(views, wanted); found {
			if !proves(v) {
				v.Weight = estimate.ShowOnly // the verdict does not rest on this view, so no interval is shown
			}
			return v
		}
	}
	return *r.estimate.LeastGrowth
}

// viewOfOK chooses the figures to show for a row whose steadiest view is not worse. An operator may
// show a change above its threshold only if the total does too.
func (c *comparison) viewOfOK(r *row, views []estimate.View, ofTotal *evidence) estimate.View {
	v, surest := views[0], r.estimate.Steadiest
	mean, found := firstOf(views, func(v estimate.View) bool {
		return isPlainMean(v) && v.Weight == estimate.CanFail && v.Shift < -r.gainLimit(v)
	})
	switch {
	case ofTotal != nil && (!r.exceeds(v) || ofTotal.regression != "" || ofTotal.doubt != ""):
		return v
	case ofTotal == nil && found && c.isBetter(r, v) && mean.Shift > v.Shift:
		return mean // report the smaller of the two gains
	case r.exceeds(v) || surest.Adjusted == result.Machine && v.Weight != estimate.CanFail:
		return surest
	}
	return v
}

func isPlainMean(v estimate.View) bool {
	return v.Statistic == result.Mean && (v.Adjusted == "" || v.Adjusted == result.Spikes)
}

func firstOf(views []estimate.View, test func(estimate.View) bool) (estimate.View, bool) {
	i := slices.IndexFunc(views, test)
	return views[max(0, i)], i >= 0
}

// similarFirst returns the views in order of their distance to another view.
func similarFirst(views []estimate.View, other estimate.View) []estimate.View {
	byDistance := func(a, b estimate.View) int { return distance(a, other) - distance(b, other) }
	if !slices.IsSortedFunc(views, byDistance) {
		views = slices.Clone(views)
		slices.SortStableFunc(views, byDistance)
	}
	return views
}

// distance is 0 for two views with the same statistic and adjustments, and grows with each difference.
func distance(v, other estimate.View) (n int) {
	if v.Statistic != other.Statistic {
		n++
	}
	if (v.Adjusted == result.Machine) != (other.Adjusted == result.Machine) {
		n += 2
	}
	if v.Adjusted == result.Peers || (v.Adjusted == result.SlowestRun) != (other.Adjusted == result.SlowestRun) {
		n += 4
	}
	return n
}
