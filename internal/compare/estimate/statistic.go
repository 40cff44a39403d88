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
		return stat.Quantile(stat.Sorted(samples), q)
	case isQuantile && sum.Median != nil:
		return *sum.Median
	}
	return sum.Mean
}

// statisticViews compares the mean or the percentile that a rule asks for, over all samples of a side.
// The baseline's runs show its noise, if each has the samples for it.
func (l viewMaker) statisticViews() []View {
	var byRun, sides levels
	level := func(runs ...trace.Series) float64 { return l.log(l.cost(Value(runs, l.Statistic, l.Rate))) }
	for side, runs := range l.Runs {
		runs = slices.DeleteFunc(slices.Clone(runs), trace.Series.Empty)
		sides[side] = []float64{level(runs...)}
		if !slices.ContainsFunc(runs, func(s trace.Series) bool { return len(s.Samples) < SamplesFor(l.Statistic) }) {
			byRun[side], sides[side] = slice.Map(runs, func(s trace.Series) float64 { return level(s) }), slices.Repeat(sides[side], len(runs))
		}
	}
	between := lastingJitter * l.runs.variation(jitterOf)
	if l.Busy {
		between = tailNoise
	}
	variance := square(between) + square(l.samplingError())
	v := l.test(sides, stat.Prior{Floor: max(variance, stat.Variance(byRun[before]), l.varianceFloor())})
	if v.Statistic = l.Statistic; l.hasRounds() && byRun[before] != nil && byRun[after] != nil {
		return []View{v, l.byRound(v, byRun)}
	}
	return []View{v}
}

// samplingError is the relative error of the rule's statistic in a run of the baseline. For a
// percentile it is the distance to the one a standard error below, where one spike cannot reach.
func (l viewMaker) samplingError() float64 {
	n := l.runs.inferences()
	q, isQuantile := quantileOf[l.Statistic]
	if !isQuantile {
		return l.runs.variation(tailOf) / math.Sqrt(n)
	}
	costs := stat.Sorted(slice.Map(trace.Samples(l.Runs[before]), l.cost))
	if len(costs) == 0 {
		return 0
	}
	below := q - math.Sqrt(q*(1-q)/max(n, float64(SamplesFor(l.Statistic))))
	return l.log(stat.Quantile(costs, q)) - l.log(stat.Quantile(costs, below))
}
