package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// fewestRounds is how many rounds it takes for all of them being slower to be unlikely by chance.
	minRounds = 5
	// Pairing is not trusted to remove this share of the baseline's deviation, up to mostUnshared.
	// Otherwise six rounds that were all slower by a hair would be proof, and chance does that once in 64.
	unpairedShare, maxUnpaired = 0.4, 0.04
	// floorDF is the degrees of freedom that the variance of like rows adds to a test by rounds.
	floorDF = 4
)

// viewMaker makes the views of one row.
type viewMaker struct {
	*rowStats
	*machine
	paired bool
}

// views lists the views that the row's data allows.
func (l viewMaker) views(calm sideRuns) (views []View, surest View) {
	if l.Statistic != "" && l.Statistic != result.Typical {
		views = l.statisticViews()
		return views, views[0]
	}
	plain := l.rawViews(calm)
	views, surest = plain, plain[0]
	if l.speed[before] != nil && l.linesUpWith(l.peers[0]) {
		adjusted := l.atUsualSpeed(plain)
		views, surest = slices.Concat(l.demoteRaw(plain), adjusted), adjusted[0]
	}
	if !l.Busy { // the mean is as steady there as the median, and is what users look for
		slices.Reverse(views)
	}
	if l.hasRounds() {
		views = slices.Insert(views, len(plain), l.byRound(plain[0], calm.levels(typical(l.Busy))))
	}
	if l.Kind != Total && len(l.peers) >= minPeers && l.linesUpWith(l.peers[0]) {
		surest = l.againstPeers(max(plain[0].Shift, surest.Shift))
		views = append(views, surest)
	}
	if !l.Busy && len(calm[after]) > 1 {
		views = append(views, l.slowestRun(calm, result.Typical, medianOf, noiseOf))
		if len(plain) > 1 {
			views = append(views, l.slowestRun(calm, result.Mean, meanOf, tailOf))
		}
	}
	if l.Kind == Total && l.speed[before] == nil && len(plain) > 1 && !math.IsInf(plain[1].Bound, 1) {
		views = append(views, asHint(plain[1], usualLoadShift))
	}
	return slices.DeleteFunc(views, func(v View) bool { return l.Statistic != "" && v.Statistic != l.Statistic }), surest
}

// rawViews compares the figures as they were measured.
func (l viewMaker) rawViews(rs sideRuns) []View {
	between := lastingJitter * rs.variation(jitterOf)
	switch {
	case l.Busy && l.speed[before] != nil:
		between = loadNoise
	case l.Busy && l.isPart():
		between = partNoise
	case l.Busy:
		between = standaloneNoise
	}
	views, bound := l.typicalAndMean(rs, between), beyondSlowClock(rs)
	for i := range views {
		views[i].Bound = bound
	}
	return views
}

func (l viewMaker) isPart() bool { return l.Kind != Total && len(l.peers) > 0 }

// typicalAndMean compares the typical figure and, where the data tells them apart, the mean.
func (l viewMaker) typicalAndMean(rs sideRuns, between float64) []View {
	const quantileCost = 2 // the variance of a quantile, in that of a mean
	n := rs.inferences()
	rounding := square(l.tick/max(l.size(l.Busy), l.tick, l.epsilon)) / 12
	usual := l.compare(rs.levels(typical(l.Busy)), square(between)+quantileCost*square(rs.variation(noiseOf))/n+rounding)
	usual.Statistic = result.Typical
	if n < 4 || !rs.any(func(r runStats) bool { return r.samples != nil || r.mean != r.median }) {
		return []View{usual}
	}
	if l.Busy && l.isPart() {
		between *= partMeanNoise
	}
	mean := l.compare(rs.levels(meanOf), square(between)+square(rs.variation(tailOf))/n)
	mean.Statistic, mean.Adjusted = result.Mean, result.Spikes
	if slices.ContainsFunc(rs[after], func(r runStats) bool { return !r.trimmed }) {
		mean.Adjusted, mean.Weight = "", Hint // one spike could have done it
	}
	return []View{usual, mean}
}

// compare tests two sides' levels, given a guess at the variance of one.
func (l viewMaker) compare(sides levels, guess float64) View {
	sides = sides.withoutOutlierRuns(l.Busy)
	floor := l.varianceFloor()
	if l.speed[before] != nil && l.isPart() {
		floor = max(floor, guess/4) // a few runs under one load agree better than the sides will
	}
	return l.test(sides, stat.Prior{Guess: guess, Floor: floor})
}

// varianceFloor leaves out the total, in which the operators' own noises mostly cancel.
func (l viewMaker) varianceFloor() float64 {
	if l.Kind == Total {
		return 0
	}
	return l.sharedVariance
}

func (l viewMaker) test(sides levels, prior stat.Prior) View {
	v := l.untested(stat.Mean(sides[before]), stat.Mean(sides[after]))
	v.scatter = deviation(sides[before])
	if len(sides[before])+len(sides[after]) > 2 || l.hasVariance() || prior.Floor > 0 {
		v.test = stat.Unpaired(sides[before], sides[after], prior)
		v.df = v.test.DF + priorDegrees(prior, sides[before], l.minRuns())
	}
	return v
}

// untested is a view without a test.
func (l viewMaker) untested(baseline, current float64) View {
	return View{Baseline: l.value(baseline), Current: l.value(current), Shift: current - baseline, Bound: math.Inf(1)}
}

// beyondSlowClock allows for a device with two clock levels. Where the baseline shows both, more
// time at the slow level is no regression, and only a shift of that level is. A baseline that is
// seldom slow may just have spikes, so there the fast level must stay as it was too.
func beyondSlowClock(rs sideRuns) float64 {
	usual := slices.SortedFunc(slices.Values(rs[before]), func(a, b runStats) int { return cmp.Compare(a.slowClock, b.slowClock) })[len(rs[before])/2]
	beyond := stat.Mean(rs.each(after, func(r runStats) float64 { return r.slowEnd })) - usual.slowClock
	if usual.seldomSlow {
		return max(beyond, rs.levels(typical(true)).shift())
	}
	return beyond
}

func (l viewMaker) hasRounds() bool { return l.paired && l.complete && l.minRuns() >= minRounds }

// byRound tests a view's levels again, by the differences within rounds.
func (l viewMaker) byRound(plain View, sides levels) View {
	floor := max(2*l.varianceFloor(), square(min(unpairedShare*deviation(sides[before]), maxUnpaired)))
	test := stat.Paired(sides[before], sides[after], stat.Prior{Guess: 2 * square(lastingJitter*l.runs.variation(jitterOf)), Floor: floor})
	baseline := stat.Mean(sides[before])
	v := l.untested(baseline, baseline+test.Value)
	v.Statistic, v.test, v.df = plain.Statistic, test, test.DF
	if l.varianceFloor() > 0 {
		v.df += floorDF
	}
	return v
}
