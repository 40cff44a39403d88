package estimate

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var quantileOf = map[result.Statistic]float64{result.Typical: 0.5, result.P95: 0.95, result.P99: 0.99}

// SamplesFor is how many samples a statistic needs: for a percentile, enough that one lies beyond it.
func SamplesFor(statistic result.Statistic) int {
	return map[result.Statistic]int{result.P95: result.SamplesForP95, result.P99: result.SamplesForP99}[statistic]
}

// Value is a statistic of all runs together. A percentile of a rate is taken from its slow end, and
// the typical figure is the median wherever that is known.
func Value(runs []trace.Series, statistic result.Statistic, rate bool) float64 {
	sum, _ := trace.PoolSeries(runs)
	q, isQuantile := quantileOf[statistic]
	if rate {
		q = 1 - q
	}
	switch samples := trace.Samples(runs); {
	case isQuantile && len(samples) > 0:
		return stat.Percentile(samples, 100*q)
	case isQuantile && sum.Median != nil:
		return *sum.Median
	}
	return sum.Mean
}

// statisticViews compares the mean or the percentile that a rule asks for, over all samples of a side.
// Its noise comes from the baseline's runs, if each has enough samples for the statistic.
func (vm viewMaker) statisticViews() []View {
	var byRun, sides logFigures
	level := func(runs ...trace.Series) float64 { return vm.log(vm.cost(Value(runs, vm.Statistic, vm.Rate))) }
	for side, runs := range vm.Runs {
		runs = slices.DeleteFunc(slices.Clone(runs), trace.Series.Empty)
		sides[side] = []float64{level(runs...)}
		if !slices.ContainsFunc(runs, func(s trace.Series) bool { return len(s.Samples) < SamplesFor(vm.Statistic) }) {
			byRun[side], sides[side] = slice.Map(runs, func(s trace.Series) float64 { return level(s) }), slices.Repeat(sides[side], len(runs))
		}
	}
	between := lastingJitter * vm.runs.variation(jitterOf)
	if vm.Busy {
		between = tailNoise
	}
	variance := square(between) + square(vm.samplingError())
	v := vm.test(sides, stat.Prior{Floor: max(variance, stat.Variance(byRun[before]), vm.varianceFloor())})
	if v.Statistic = vm.Statistic; vm.hasRounds() && byRun[before] != nil && byRun[after] != nil {
		return []View{v, vm.byRound(v, byRun)}
	}
	return []View{v}
}

// samplingError is the relative error of the rule's statistic in one run of the baseline. For a
// percentile it is the distance to the quantile one standard error lower, which a single spike cannot
// move.
func (vm viewMaker) samplingError() float64 {
	n := vm.runs.inferences()
	q, isQuantile := quantileOf[vm.Statistic]
	if !isQuantile {
		return vm.runs.variation(tailOf) / math.Sqrt(n)
	}
	costs := stat.Sorted(slice.Map(trace.Samples(vm.Runs[before]), vm.cost))
	if len(costs) == 0 {
		return 0
	}
	below := q - math.Sqrt(q*(1-q)/max(n, float64(SamplesFor(vm.Statistic))))
	return vm.log(stat.Quantile(costs, q)) - vm.log(stat.Quantile(costs, below))
}
