package estimate

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// The views in this file look at one run of the current side, and not at their average.

// slowestRun shows a slowdown that only some of a quiet device's runs have.
func (vm viewMaker) slowestRun(rs sideRuns, statistic result.Statistic, figure, noise func(runStats) float64) View {
	sides := rs.logFigures(figure)
	sides[after] = []float64{slices.Max(sides[after])}
	v := vm.compare(sides, square(lastingJitter*rs.variation(jitterOf))+square(rs.variation(noise))/rs.inferences())
	v.Statistic, v.Adjusted, v.Weight, v.Bound = statistic, result.SlowestRun, CanWarn, beyondSlowClock(rs)
	return v
}

// medianRun compares the means of the median runs.
func (vm viewMaker) medianRun(means logFigures) View {
	v := vm.untested(stat.Median(means[before]), lowerMedian(means[after]))
	v.Statistic, v.Adjusted, v.Weight = result.Mean, result.Spikes, CanWarn
	return v
}

// leastGrowth returns a lower bound on how much the mean grew. On a quiet device that is the view of
// the median runs. A busy machine can make most runs of a side up to twice as slow, so there it
// compares the fastest current run with a fast baseline run: the lower quartile, or nearer the median
// if there are few current runs.
func (vm viewMaker) leastGrowth(means logFigures, median View) View {
	n := float64(len(means[after]))
	if n == 1 || !vm.Busy && vm.hasVariance() {
		return median
	}
	v := vm.untested(stat.Quantile(stat.Sorted(means[before]), 0.25+0.5/(n+1)), slices.Min(means[after]))
	if v.Statistic, v.Adjusted = result.Mean, result.FastestRun; v.Shift < median.Shift-math.Ln2 {
		median.Bound = median.Shift - math.Ln2
		return median
	}
	return v
}
