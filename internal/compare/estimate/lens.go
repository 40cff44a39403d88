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
	fewestRounds = 5
	// Pairing is not trusted to remove this share of the baseline's deviation, up to mostUnshared.
	// Otherwise six rounds that were all slower by a hair would be proof, and chance does that once in 64.
	unshared, mostUnshared = 0.4, 0.04
	// floorDF is the degrees of freedom that the variance of like rows adds to a test by rounds.
	floorDF = 4
)

// lens makes the views of one row.
type lens struct {
	*measure
	*machine
	paired bool
}

// views lists the views that the row's data allows.
func (l lens) views(calm readings) (views []View, surest View) {
	if l.Statistic != "" && l.Statistic != result.Typical {
		views = l.ofStatistic()
		return views, views[0]
	}
	plain := l.plain(calm)
	views, surest = plain, plain[0]
	if l.speed[before] != nil && l.linesUpWith(l.peers[0]) {
		adjusted := l.atUsualSpeed(plain)
		views, surest = slices.Concat(l.leftToTheMachine(plain), adjusted), adjusted[0]
	}
	if !l.Busy { // the mean is as steady there as the median, and is what users look for
		slices.Reverse(views)
	}
	if l.inRounds() {
		views = slices.Insert(views, len(plain), l.byRound(plain[0], calm.levels(typical(l.Busy))))
	}
	if l.Role != Total && len(l.peers) >= fewestPeers && l.linesUpWith(l.peers[0]) {
		surest = l.againstPeers(max(plain[0].Shift, surest.Shift))
		views = append(views, surest)
	}
	if !l.Busy && len(calm[after]) > 1 {
		views = append(views, l.slowestRun(calm, result.Typical, medianOf, noiseOf))
		if len(plain) > 1 {
			views = append(views, l.slowestRun(calm, result.Mean, meanOf, tailOf))
		}
	}
	if l.Role == Total && l.speed[before] == nil && len(plain) > 1 && !math.IsInf(plain[1].Bound, 1) {
		views = append(views, hint(plain[1], usualWander))
	}
	return slices.DeleteFunc(views, func(v View) bool { return l.Statistic != "" && v.Statistic != l.Statistic }), surest
}

// plain compares the figures as they were measured.
func (l lens) plain(rs readings) []View {
	between := carryOver * rs.variation(jitterOf)
	switch {
	case l.Busy && l.speed[before] != nil:
		between = loadNoise
	case l.Busy && l.isPart():
		between = partNoise
	case l.Busy:
		between = aloneNoise
	}
	views, bound := l.typicalAndMean(rs, between), beyondSlowClock(rs)
	for i := range views {
		views[i].Bound = bound
	}
	return views
}

func (l lens) isPart() bool { return l.Role != Total && len(l.peers) > 0 }

// typicalAndMean compares the typical figure and, where the data tells them apart, the mean.
func (l lens) typicalAndMean(rs readings, between float64) []View {
	const quantileCost = 2 // the variance of a quantile, in that of a mean
	n := rs.inferences()
	rounding := square(l.tick/max(l.size(l.Busy), l.tick, l.zero)) / 12
	usual := l.compare(rs.levels(typical(l.Busy)), square(between)+quantileCost*square(rs.variation(noiseOf))/n+rounding)
	usual.Statistic = result.Typical
	if n < 4 || !rs.any(func(r reading) bool { return r.samples != nil || r.mean != r.median }) {
		return []View{usual}
	}
	if l.Busy && l.isPart() {
		between *= partMeanNoise
	}
	mean := l.compare(rs.levels(meanOf), square(between)+square(rs.variation(tailOf))/n)
	mean.Statistic, mean.Adjusted = result.Mean, result.Spikes
	if slices.ContainsFunc(rs[after], func(r reading) bool { return !r.trimmed }) {
		mean.Adjusted, mean.Weight = "", Hint // one spike could have done it
	}
	return []View{usual, mean}
}

// compare tests two sides' levels, given a guess at the variance of one.
func (l lens) compare(sides levels, guess float64) View {
	sides = sides.withoutOddRuns(l.Busy)
	floor := l.floorOfRow()
	if l.speed[before] != nil && l.isPart() {
		floor = max(floor, guess/4) // a few runs under one load agree better than the sides will
	}
	return l.test(sides, stat.Prior{Guess: guess, Floor: floor})
}

// floorOfRow leaves out the total, in which the operators' own noises mostly cancel.
func (l lens) floorOfRow() float64 {
	if l.Role == Total {
		return 0
	}
	return l.floor
}

func (l lens) test(sides levels, prior stat.Prior) View {
	v := l.figures(stat.Mean(sides[before]), stat.Mean(sides[after]))
	v.scatter = deviation(sides[before])
	if len(sides[before])+len(sides[after]) > 2 || l.known() || prior.Floor > 0 {
		v.test = stat.Unpaired(sides[before], sides[after], prior)
		v.df = v.test.DF + trust(prior, sides[before], l.fewestRuns())
	}
	return v
}

// figures is a view without a test.
func (l lens) figures(baseline, current float64) View {
	return View{Baseline: l.figure(baseline), Current: l.figure(current), Shift: current - baseline, Bound: math.Inf(1)}
}

// beyondSlowClock allows for a device with two clock levels. Where the baseline shows both, more
// time at the slow level is no regression, and only a shift of that level is. A baseline that is
// seldom slow may just have spikes, so there the fast level must stay as it was too.
func beyondSlowClock(rs readings) float64 {
	usual := slices.SortedFunc(slices.Values(rs[before]), func(a, b reading) int { return cmp.Compare(a.slowClock, b.slowClock) })[len(rs[before])/2]
	beyond := stat.Mean(rs.each(after, func(r reading) float64 { return r.slowEnd })) - usual.slowClock
	if usual.seldomSlow {
		return max(beyond, rs.levels(typical(true)).shift())
	}
	return beyond
}

func (l lens) inRounds() bool { return l.paired && l.complete && l.fewestRuns() >= fewestRounds }

// byRound tests a view's levels again, by the differences within rounds.
func (l lens) byRound(plain View, sides levels) View {
	floor := max(2*l.floorOfRow(), square(min(unshared*deviation(sides[before]), mostUnshared)))
	test := stat.Paired(sides[before], sides[after], stat.Prior{Guess: 2 * square(carryOver*l.runs.variation(jitterOf)), Floor: floor})
	baseline := stat.Mean(sides[before])
	v := l.figures(baseline, baseline+test.Value)
	v.Statistic, v.test, v.df = plain.Statistic, test, test.DF
	if l.floorOfRow() > 0 {
		v.df += floorDF
	}
	return v
}
