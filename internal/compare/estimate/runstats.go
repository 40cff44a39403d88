package estimate

import (
	"math"
	"slices"
	"sort"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	// noiseSamples is how many samples of a run are used to estimate its noise.
	noiseSamples = 128
	// assumedCount stands in for the count of a summary that gives a deviation without one.
	assumedCount = 10
	// minSpreadSamples is how many samples a run needs for its spread to be compared.
	minSpreadSamples = 5
	// clockRange is how far apart two clock levels of a device can be. Anything slower is a spike.
	clockRange = 2.5
)

// runStats is one run of one row, reduced to the statistics that the views need.
type runStats struct {
	index         int       // of the run in its side
	samples       []float64 // costs in order; nil for a summary
	n             int
	thinnedExcess float64 // how much the samples that thinning removed add to mean

	// Logarithms of costs.
	fast, median float64
	mean         float64 // without the slowest sample, if trimmed
	slowEnd      float64 // the mean of the slowest tenth, without the slowest sample
	slowClock    float64 // the same without spikes, if the run has two distinct speeds; else -Inf
	seldomSlow   bool    // under a third of the samples are at that speed
	trimmed      bool

	// Relative standard deviations, if known.
	hasVariance bool
	noise       float64 // of an undisturbed inference
	jitter      float64 // from the quartiles, so with frequent disturbances
	tail        float64 // of all the samples behind mean

	spread float64 // the standard deviation without outliers, as a cost; negative if unknown
}

// sideRuns has the statistics of every run, by side.
type sideRuns [2][]runStats

func (m *rowStats) readSamples(series trace.Series) runStats {
	costs := series.Samples
	if m.Rate {
		costs = slice.Map(costs, m.cost)
	}
	sorted := stat.Sorted(costs)
	r := m.read(costs, sorted)
	if r.spread = -1; !m.NoSpread {
		r.spread = spreadOf(costs, sorted)
	}
	// The kept samples of a long run can miss a rare, long stall that its summary includes.
	if all := series.Summary; all != nil && all.Max != nil && all.N > r.n && !m.Rate {
		r.thinnedExcess = m.log(meanWithoutMax(*all)) - r.mean
		r.mean += r.thinnedExcess
	}
	return r
}

// reread reads a run again from adjusted costs.
func (m *rowStats) reread(r runStats, costs, sorted []float64) runStats {
	again := m.read(costs, sorted)
	again.index, again.thinnedExcess, again.mean = r.index, r.thinnedExcess, again.mean+r.thinnedExcess
	return again
}

func (m *rowStats) read(costs, sorted []float64) runStats {
	n := len(costs)
	at := func(q float64) float64 { return m.log(stat.FairQuantile(sorted, q)) }
	kept := sorted[:max(1, n-1)]
	mean := stat.Mean(kept)
	r := runStats{
		samples: costs, n: n, fast: at(m.quantile), median: at(medianQuantile(n)), mean: m.log(mean), trimmed: true,
		slowEnd: m.log(slowestTenth(kept)), slowClock: math.Inf(-1), hasVariance: n > 1,
		jitter: stat.IQRDeviation(at(0.25), at(0.75)), tail: stat.StdDev(kept) / math.Exp(m.log(mean)),
	}
	r.noise = stat.StepDeviation(costs[max(0, n-noiseSamples):]) / math.Exp(r.median)
	if n < SeveralInferences && m.KnownJitter > 0 {
		r.hasVariance, r.jitter, r.tail, r.noise = true, m.KnownJitter, m.KnownJitter, m.KnownJitter
	}
	// The run has two distinct speeds if its slowest eighth is further from the fast end than noise
	// would explain.
	const apart, deviations = 0.1, 6
	level := kept[:sort.SearchFloat64s(kept, clockRange*math.Exp(r.fast))]
	isSlow := func(q float64) bool { return m.log(stat.Quantile(level, q))-r.fast > max(apart, deviations*r.noise) }
	if len(level) >= minSpreadSamples && isSlow(0.87) {
		r.slowClock, r.seldomSlow = m.log(slowestTenth(level)), !isSlow(0.67)
	}
	return r
}

// medianQuantile is the quantile that serves as the median of n samples. Of two samples it takes the
// faster, because their mean would include half of a spike.
func medianQuantile(n int) float64 {
	if n == 2 {
		return 0
	}
	return 0.5
}

func slowestTenth(sorted []float64) float64 { return stat.Mean(sorted[len(sorted)*9/10:]) }

// spreadOf is the smaller of two spreads: of the whole run, and of its last three quarters. A slow
// start is not jitter, though its time still counts in the mean.
func spreadOf(costs, sorted []float64) float64 {
	if len(costs) < minSpreadSamples {
		return -1
	}
	spread := stat.TrimmedDeviation(sorted)
	if rest := costs[len(costs)/4:]; len(rest) >= 2*minSpreadSamples {
		return min(spread, stat.TrimmedDeviation(stat.Sorted(rest)))
	}
	return spread
}

func meanWithoutMax(sum trace.Summary) float64 {
	return (sum.Mean*float64(sum.N) - *sum.Max) / float64(sum.N-1)
}

// readSummary takes the median for the typical figure if byMedian is set, and else the mean.
func (m *rowStats) readSummary(series trace.Series, byMedian bool) runStats {
	sum := series.Describe()
	r := runStats{n: sum.N, mean: m.log(m.cost(sum.Mean)), slowClock: math.Inf(-1), spread: -1}
	if r.n == 0 {
		r.n = assumedCount
	}
	centre := sum.Mean
	if byMedian {
		centre = *sum.Median
	}
	r.median = m.log(m.cost(centre))
	r.fast = r.median
	if byMedian && sum.Max != nil && sum.N > 1 && !m.Rate {
		// Rounded figures can put this below the least sample.
		r.mean, r.trimmed = m.log(max(meanWithoutMax(sum), centre/2)), true
	}
	size := max(centre, m.tick, m.epsilon) // a figure near 0 must not make the relative noise infinite
	if sum.StdDev != nil {
		r.hasVariance, r.noise, r.tail, r.spread = true, *sum.StdDev/size, *sum.StdDev/size, *sum.StdDev
	}
	if sum.Q1 != nil && sum.Q3 != nil {
		r.spread = stat.IQRDeviation(*sum.Q1, *sum.Q3)
		if byMedian || !r.hasVariance {
			r.hasVariance, r.noise = true, r.spread/size
		}
	} else if len(series.Samples) > 0 {
		r.spread = spreadOf(series.Samples, stat.Sorted(series.Samples))
	}
	if m.Rate && r.spread > 0 {
		r.spread /= size * size
	}
	r.jitter, r.tail = r.noise, max(r.tail, r.noise)
	return r
}

// each returns one figure of every run of a side.
func (rs sideRuns) each(side int, figure func(runStats) float64) []float64 {
	return slice.Map(rs[side], figure)
}

func (rs sideRuns) any(test func(runStats) bool) bool {
	return slices.ContainsFunc(rs[before], test) || slices.ContainsFunc(rs[after], test)
}

func (rs sideRuns) logFigures(figure func(runStats) float64) logFigures {
	return logFigures{rs.each(before, figure), rs.each(after, figure)}
}

// variation is the median of a measure of noise over the baseline's runs. If the baseline has no
// variance, it is assumed to vary like the current side's undisturbed inferences.
func (rs sideRuns) variation(figure func(runStats) float64) float64 {
	for side, figure := range [2]func(runStats) float64{figure, noiseOf} {
		var values []float64
		for _, r := range rs[side] {
			if r.hasVariance {
				values = append(values, figure(r))
			}
		}
		if len(values) > 0 {
			return stat.Median(values)
		}
	}
	return 0
}

// inferences is how many samples the median run has, on the side with fewer.
func (rs sideRuns) inferences() float64 {
	counts := rs.logFigures(func(r runStats) float64 { return float64(r.n) })
	return min(stat.Median(counts[before]), stat.Median(counts[after]))
}

// typical chooses the statistic that represents a run: the fast end on a busy machine, else the median.
func typical(busy bool) func(runStats) float64 {
	if busy {
		return func(r runStats) float64 { return r.fast }
	}
	return medianOf
}

func medianOf(r runStats) float64 { return r.median }
func meanOf(r runStats) float64   { return r.mean }
func noiseOf(r runStats) float64  { return r.noise }
func jitterOf(r runStats) float64 { return r.jitter }
func tailOf(r runStats) float64   { return r.tail }
