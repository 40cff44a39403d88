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
	// enoughForNoise is how many samples of a run are read for its noise.
	enoughForNoise = 128
	// assumedCount stands in for the count of a summary that gives a deviation without one.
	assumedCount = 10
	// fewestForSpread is how many samples a run needs for its spread to be compared.
	fewestForSpread = 5
	// clockRange is how far apart two clock levels of a device can be. Anything slower is a spike.
	clockRange = 2.5
)

// reading is one run of one row, reduced to what the views need.
type reading struct {
	index   int       // of the run in its side
	samples []float64 // costs in order; nil for a summary
	n       int
	unseen  float64 // what the samples that thinning removed add to mean

	// Logarithms of costs.
	fast, median float64
	mean         float64 // without the slowest sample, if trimmed
	slowEnd      float64 // the mean of the slowest tenth, without the slowest sample
	slowClock    float64 // the same without spikes, if the run has two distinct speeds; else -Inf
	seldomSlow   bool    // under a third of the samples are at that speed
	trimmed      bool

	// Relative standard deviations, if known.
	known  bool
	noise  float64 // of an undisturbed inference
	jitter float64 // from the quartiles, so with frequent disturbances
	tail   float64 // of all the samples behind mean

	spread float64 // the deviation without outliers, as a cost; negative if unknown
}

// readings are the runs of both sides.
type readings [2][]reading

func (m *measure) readSamples(series trace.Series) reading {
	costs := series.Samples
	if m.Rate {
		costs = slice.Map(costs, m.cost)
	}
	r := m.read(costs)
	r.spread = spreadOf(costs)
	// A long run's samples can miss a rare, long stall that its summary has.
	if all := series.Summary; all != nil && all.Max != nil && all.N > r.n && !m.Rate {
		r.unseen = m.log(meanWithoutMax(*all)) - r.mean
		r.mean += r.unseen
	}
	return r
}

// reread reads a run again from adjusted costs.
func (m *measure) reread(r reading, costs []float64) reading {
	again := m.read(costs)
	again.index, again.unseen, again.mean = r.index, r.unseen, again.mean+r.unseen
	return again
}

func (m *measure) read(costs []float64) reading {
	sorted, n := stat.Sorted(costs), len(costs)
	at := func(q float64) float64 { return m.log(stat.FairQuantile(sorted, q)) }
	kept := sorted[:max(1, n-1)]
	mean := stat.Mean(kept)
	r := reading{
		samples: costs, n: n, fast: at(m.quantile), median: at(middle(n)), mean: m.log(mean), trimmed: true,
		slowEnd: m.log(slowestTenth(kept)), slowClock: math.Inf(-1), known: n > 1,
		jitter: stat.IQRDeviation(at(0.25), at(0.75)), tail: deviation(kept) / math.Exp(m.log(mean)),
	}
	r.noise = stat.StepDeviation(costs[max(0, n-enoughForNoise):]) / math.Exp(r.median)
	// The speeds are distinct if the slower sixth of the samples is further from the fast end than
	// noise would put it.
	const apart, deviations = 0.1, 6
	level := kept[:sort.SearchFloat64s(kept, clockRange*math.Exp(r.fast))]
	isSlow := func(q float64) bool { return m.log(stat.Quantile(level, q))-r.fast > max(apart, deviations*r.noise) }
	if len(level) >= fewestForSpread && isSlow(0.87) {
		r.slowClock, r.seldomSlow = m.log(slowestTenth(level)), !isSlow(0.67)
	}
	return r
}

// middle is the quantile that serves as the median of n samples. That of two would be half a spike.
func middle(n int) float64 {
	if n == 2 {
		return 0
	}
	return 0.5
}

func slowestTenth(sorted []float64) float64 { return stat.Mean(sorted[len(sorted)*9/10:]) }

// spreadOf is the smaller of the spreads of a run and of its last three quarters, as a slow start is
// not jitter. The time that it takes still counts in the mean.
func spreadOf(costs []float64) float64 {
	if len(costs) < fewestForSpread {
		return -1
	}
	spread := stat.TrimmedDeviation(stat.Sorted(costs))
	if rest := costs[len(costs)/4:]; len(rest) >= 2*fewestForSpread {
		return min(spread, stat.TrimmedDeviation(stat.Sorted(rest)))
	}
	return spread
}

func meanWithoutMax(sum trace.Summary) float64 {
	return (sum.Mean*float64(sum.N) - *sum.Max) / float64(sum.N-1)
}

// readSummary takes the median for the typical figure if byMedian is set, and else the mean.
func (m *measure) readSummary(series trace.Series, byMedian bool) reading {
	sum := series.Describe()
	r := reading{n: sum.N, mean: m.log(m.cost(sum.Mean)), slowClock: math.Inf(-1), spread: -1}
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
	size := max(centre, m.tick, m.zero) // a figure of about 0 must not make the noise look endless
	if sum.StdDev != nil {
		r.known, r.noise, r.tail, r.spread = true, *sum.StdDev/size, *sum.StdDev/size, *sum.StdDev
	}
	if sum.Q1 != nil && sum.Q3 != nil {
		r.spread = stat.IQRDeviation(*sum.Q1, *sum.Q3)
		if byMedian || !r.known {
			r.known, r.noise = true, r.spread/size
		}
	} else if len(series.Samples) > 0 {
		r.spread = spreadOf(series.Samples)
	}
	if m.Rate && r.spread > 0 {
		r.spread /= size * size
	}
	r.jitter, r.tail = r.noise, max(r.tail, r.noise)
	return r
}

// each returns one figure of every run of a side.
func (rs readings) each(side int, figure func(reading) float64) []float64 {
	return slice.Map(rs[side], figure)
}

func (rs readings) any(test func(reading) bool) bool {
	return slices.ContainsFunc(rs[before], test) || slices.ContainsFunc(rs[after], test)
}

func (rs readings) levels(figure func(reading) float64) levels {
	return levels{rs.each(before, figure), rs.each(after, figure)}
}

// variation is the median of a figure of variation over the baseline's runs. A baseline that knows
// none is taken to vary like the current side's undisturbed inferences.
func (rs readings) variation(figure func(reading) float64) float64 {
	for side, figure := range [2]func(reading) float64{figure, noiseOf} {
		var values []float64
		for _, r := range rs[side] {
			if r.known {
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
func (rs readings) inferences() float64 {
	counts := rs.levels(func(r reading) float64 { return float64(r.n) })
	return min(stat.Median(counts[before]), stat.Median(counts[after]))
}

// typical chooses the figure that stands for a run.
func typical(busy bool) func(reading) float64 {
	if busy {
		return func(r reading) float64 { return r.fast }
	}
	return medianOf
}

func medianOf(r reading) float64 { return r.median }
func meanOf(r reading) float64   { return r.mean }
func noiseOf(r reading) float64  { return r.noise }
func jitterOf(r reading) float64 { return r.jitter }
func tailOf(r reading) float64   { return r.tail }
