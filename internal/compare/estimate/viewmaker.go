package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// minRounds is the number of rounds from which all of them being slower is unlikely to be chance.
	minRounds = 5
	// Pairing is assumed to leave unpairedShare of the baseline's deviation, up to maxUnpaired.
	// Otherwise six rounds that were all very slightly slower would count as proof, and chance does
	// that once in 64.
	unpairedShare, maxUnpaired = 0.4, 0.04
	// floorDF is the degrees of freedom that the variance of similar rows adds to a paired test.
	floorDF = 4
)

// viewMaker makes the views of one row.
type viewMaker struct {
	*rowStats
	*noiseModel
	paired bool
	// adjusted means that the figures being compared have the machine's speed taken out.
	adjusted bool
}

// views lists the views that the row's data allows, and picks the steadiest.
func (vm viewMaker) views(clean sideRuns) (views []View, surest View) {
	if vm.Statistic != "" && vm.Statistic != result.Typical {
		views = vm.statisticViews()
		return views, views[0]
	}
	plain := vm.rawViews(clean)
	views, surest = plain, plain[0]
	if vm.machineSlowdown[before] != nil && vm.linesUpWith(vm.peers[0]) {
		adjusted := vm.atUsualSpeed(plain)
		views, surest = slices.Concat(vm.demoteRaw(plain), adjusted), adjusted[0]
	}
	if !vm.Busy { // on a quiet device the mean is as steady as the median, and users expect it
		slices.Reverse(views)
	}
	if vm.hasRounds() {
		views = slices.Insert(views, len(plain), vm.byRound(plain[0], clean.logFigures(typical(vm.Busy))))
	}
	if vm.Kind != Total && len(vm.peers) >= minPeers && vm.linesUpWith(vm.peers[0]) {
		surest = vm.againstPeers(max(plain[0].Shift, surest.Shift))
		views = append(views, surest)
	}
	if !vm.Busy && len(clean[after]) > 1 {
		views = append(views, vm.slowestRun(clean, result.Typical, medianOf, noiseOf))
		if len(plain) > 1 {
			views = append(views, vm.slowestRun(clean, result.Mean, meanOf, tailOf))
		}
	}
	if vm.Kind == Total && vm.machineSlowdown[before] == nil && len(plain) > 1 && !math.IsInf(plain[1].Bound, 1) {
		views = append(views, asHint(plain[1], usualLoadShift))
	}
	return slices.DeleteFunc(views, func(v View) bool { return vm.Statistic != "" && v.Statistic != vm.Statistic }), surest
}

// rawViews compares the figures as they were measured.
func (vm viewMaker) rawViews(rs sideRuns) []View {
	between := lastingJitter * rs.variation(jitterOf)
	switch {
	case vm.Busy && vm.machineSlowdown[before] != nil:
		between = loadNoise
	case vm.Busy && vm.isPart():
		between = partNoise
	case vm.Busy:
		between = standaloneNoise
	}
	views, bound := vm.typicalAndMean(rs, between), beyondSlowClock(rs)
	for i := range views {
		views[i].Bound = bound
	}
	return views
}

func (vm viewMaker) isPart() bool { return vm.Kind != Total && len(vm.peers) > 0 }

// typicalAndMean compares the typical figure, and also the mean if there are enough samples for the two
// to differ. between is the expected deviation from one run to the next.
func (vm viewMaker) typicalAndMean(rs sideRuns, between float64) []View {
	const quantileCost = 2 // the variance of a quantile, relative to that of a mean
	n := rs.inferences()
	rounding := square(vm.tick/max(vm.size(vm.Busy), vm.tick, vm.epsilon)) / 12
	usual := vm.compare(rs.logFigures(typical(vm.Busy)), square(between)+quantileCost*square(rs.variation(noiseOf))/n+rounding)
	usual.Statistic = result.Typical
	if n < 4 || !rs.any(func(r runStats) bool { return r.samples != nil || r.mean != r.median }) {
		return []View{usual}
	}
	if vm.Busy && vm.isPart() {
		between *= partMeanNoise
	}
	mean := vm.compare(rs.logFigures(meanOf), square(between)+square(rs.variation(tailOf))/n)
	mean.Statistic, mean.Adjusted = result.Mean, result.Spikes
	if slices.ContainsFunc(rs[after], func(r runStats) bool { return !r.trimmed }) {
		mean.Adjusted, mean.Weight = "", CanWarn // a single spike could have caused the shift
	}
	return []View{usual, mean}
}

// compare tests the difference between the sides' levels. guess is the expected variance of one run's
// level.
func (vm viewMaker) compare(sides logFigures, guess float64) View {
	sides = sides.withoutOutlierRuns(vm.Busy)
	floor := vm.varianceFloor()
	if vm.machineSlowdown[before] != nil && vm.isPart() {
		floor = max(floor, guess/4) // a few runs under the same load understate the noise between the sides
	}
	return vm.test(sides, stat.Prior{Guess: guess, Floor: floor})
}

// varianceFloor is the smallest variance that a test assumes. It is 0 for the total, where the noise of
// single operators mostly cancels.
func (vm viewMaker) varianceFloor() float64 {
	if vm.Kind == Total {
		return 0
	}
	return vm.sharedVariance
}

func (vm viewMaker) test(sides logFigures, prior stat.Prior) View {
	sides = vm.withoutSpike(sides)
	v := vm.untested(stat.Mean(sides[before]), stat.Mean(sides[after]))
	v.scatter = stat.StdDev(sides[before])
	if len(sides[before])+len(sides[after]) > 2 || vm.hasVariance() || prior.Floor > 0 {
		v.test = stat.Unpaired(sides[before], sides[after], prior)
		v.df = v.test.DF + priorDegrees(prior, sides[before], vm.minRuns())*vm.priorTrust()
	}
	// The history replaces a prior that it shows to be too low.
	if known, expected := vm.knownVariance(len(sides[before])), max(prior.Guess, prior.Floor); known > expected {
		v.test = stat.Unpaired(sides[before], sides[after], stat.Prior{Floor: known})
		v.df = max(v.test.DF, float64(vm.Known.Freedom)) + priorDF*expected/known
	}
	if vm.withinSpikes(v.Shift) {
		v.Weight = CanWarn
	}
	return v
}

// priorTrust is the share of its degrees of freedom that a prior keeps. With few runs it rests on the
// jitter within a run alone, which a short run shows poorly.
func (vm viewMaker) priorTrust() float64 {
	n := vm.runs.inferences()
	if !vm.AmongCases || vm.minRuns() >= SeveralRuns || n < SeveralInferences {
		return 1
	}
	return min(1, n/priorDF)
}

// withoutSpike lowers each side's slowest run to the next slowest, if a run has so few inferences that
// one spike decides its figure.
func (vm viewMaker) withoutSpike(sides logFigures) logFigures {
	if vm.KnownJitter == 0 || vm.runs.inferences() > 1 {
		return sides
	}
	for side, levels := range sides {
		if len(levels) >= SeveralRuns {
			limit := stat.Sorted(levels)[len(levels)-2]
			sides[side] = slice.Map(levels, func(level float64) float64 { return min(level, limit) })
		}
	}
	return sides
}

// untested makes a view that has no test.
func (vm viewMaker) untested(baseline, current float64) View {
	return View{Baseline: vm.value(baseline), Current: vm.value(current), Shift: current - baseline, Bound: math.Inf(1)}
}

// beyondSlowClock returns the part of a slowdown that a device with two clock levels cannot explain. If
// the baseline shows both levels, more time at the slow level is not a regression; only a shift of that
// level is. A baseline that is seldom slow may just have spikes, so then a shift of the fast level
// counts too.
func beyondSlowClock(rs sideRuns) float64 {
	usual := slices.SortedFunc(slices.Values(rs[before]), func(a, b runStats) int { return cmp.Compare(a.slowClock, b.slowClock) })[len(rs[before])/2]
	beyond := stat.Mean(rs.each(after, func(r runStats) float64 { return r.slowEnd })) - usual.slowClock
	if usual.seldomSlow {
		return max(beyond, rs.logFigures(typical(true)).shift())
	}
	return beyond
}

func (vm viewMaker) hasRounds() bool { return vm.paired && vm.complete && vm.minRuns() >= minRounds }

// byRound repeats a view's test as a paired test, on the differences within each round.
func (vm viewMaker) byRound(plain View, sides logFigures) View {
	sides = vm.withoutSpike(sides)
	floor := max(2*vm.varianceFloor(), square(min(unpairedShare*stat.StdDev(sides[before]), maxUnpaired)))
	test := stat.Paired(sides[before], sides[after], stat.Prior{Guess: 2 * square(lastingJitter*vm.runs.variation(jitterOf)), Floor: floor})
	baseline := stat.Mean(sides[before])
	v := vm.untested(baseline, baseline+test.Value)
	v.Statistic, v.test, v.df = plain.Statistic, test, test.DF
	if vm.varianceFloor() > 0 {
		v.df += floorDF
	}
	return v
}
