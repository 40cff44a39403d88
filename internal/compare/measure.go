package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	// lowEnd is the quantile that stands for a run. Interference and a low clock only add time, so
	// the fast end of the samples is the steadiest.
	lowEnd = 0.05
	// typicalRun is the quantile of a side's runs that stands for it: a little on the quick side.
	typicalRun = 0.4
	// enoughForNoise is how many samples in order are read for a run's noise.
	enoughForNoise = 128
	// assumedCount stands in for the count of a summary that gives a deviation without one.
	assumedCount = 10
)

// reading is one run of one row, reduced to what the tests need. Logarithms make every figure a
// relative one, and turn a slower machine into a shift.
type reading struct {
	samples []float64 // in order; nil for a summary
	n       int
	level   float64 // log of the run's typical value
	lowest  float64 // the same at half the quantile
	middle  float64 // log of its median, or level for a summary
	bulk    float64 // its mean without the slowest sample, in the row's unit; 0 for a summary
	known   bool    // the run says something about its variation
	noise   float64 // relative deviation of one undisturbed inference
	jitter  float64 // the same from the quartiles, so with disturbances
	spread  float64 // deviation in the row's unit without the outliers; negative if unknown
}

// measure is a matched row's readings in the unit that it is judged in.
type measure struct {
	cycles   bool
	unit     string
	sides    [2][]reading
	typical  [2]float64 // each side's level
	complete bool       // every run has the row
	quantile float64    // the quantile behind level; 0 where it is a mean or a summary's median
	tick     float64    // the timer's resolution where it shows; else 0
	excess   *measure   // kept by machine.excess
	zero     float64    // what stands in for 0 under a logarithm
}

func newMeasure(columns [2]*trace.Column, cycles bool) *measure {
	m := &measure{cycles: cycles, unit: columns[after].Unit, complete: true}
	if cycles {
		m.unit = trace.Cycles
	}
	var series [2][]trace.Series
	for side, column := range columns {
		for _, row := range column.Runs {
			if s := seriesOf(row, cycles); s.Empty() {
				m.complete = false
			} else {
				series[side] = append(series[side], s)
			}
		}
	}
	all := slices.Concat(series[before], series[after])
	m.findResolution(all)
	m.quantile = levelQuantile(all)
	byMedian := m.quantile == 0 && !slices.ContainsFunc(all, func(s trace.Series) bool { return s.Summary == nil || s.Summary.Median == nil })
	for side := range series {
		for _, s := range series[side] {
			if m.quantile > 0 {
				m.sides[side] = append(m.sides[side], m.readSamples(s.Samples))
			} else {
				m.sides[side] = append(m.sides[side], m.readSummary(s, byMedian))
			}
		}
		m.typical[side] = typical(m.levels(side))
	}
	if columns[after].Better == trace.Higher {
		m.useMedians() // the low end of a rate is its disturbed one
	}
	return m
}

// findResolution takes figures that are all whole microseconds or cycles to come from such a timer.
func (m *measure) findResolution(all []trace.Series) {
	whole, largest := m.unit == trace.Microseconds || m.cycles, 0.0
	for _, s := range all {
		values := s.Samples
		if len(values) == 0 {
			values = []float64{s.Summary.Mean}
		}
		for _, v := range values[:min(len(values), enoughForNoise)] {
			whole, largest = whole && math.Abs(v-math.Round(v)) < 1e-6, max(largest, v)
		}
	}
	if m.zero = max(largest*1e-9, 1e-100); whole {
		m.tick, m.zero = 1, 0.01
	}
}

// levelQuantile is lowEnd, or higher for short runs so that it never rests on the one fastest
// sample. It is 0 where only a mean will do: for a summary, and for a row that does not run in
// every inference.
func levelQuantile(all []trace.Series) float64 {
	q := lowEnd
	for _, s := range all {
		if len(s.Samples) == 0 {
			return 0
		}
		q = max(q, min(0.5, 2/float64(len(s.Samples)+1)))
	}
	for _, s := range all {
		zeros := 0
		for _, v := range s.Samples {
			if v == 0 {
				zeros++
			}
		}
		if float64(zeros+1) > q*float64(len(s.Samples)+1)+1e-9 {
			return 0
		}
	}
	return q
}

func (m *measure) log(value float64) float64 { return math.Log(max(value, m.zero)) }

func (m *measure) readSamples(samples []float64) reading {
	sorted := stat.Sorted(withoutSlowStart(samples))
	at := func(q float64) float64 { return m.log(stat.FairQuantile(sorted, q)) }
	r := reading{samples: samples, n: len(samples), level: at(m.quantile), lowest: at(m.quantile / 2), middle: at(0.5), known: len(samples) > 1, spread: spreadOf(sorted)}
	r.jitter = stat.IQRDeviation(at(0.25), at(0.75))
	r.bulk = stat.Mean(sorted[:max(1, len(sorted)-1)])
	r.noise = stat.StepDeviation(samples[max(0, r.n-enoughForNoise):]) / math.Exp(r.middle)
	return r
}

// withoutSlowStart drops the first samples while they are slower than all of the second half. The
// run's warmup is found in its total, and one operator can take longer to settle.
func withoutSlowStart(samples []float64) []float64 {
	half := len(samples) / 2
	if half < 3 {
		return samples
	}
	slowest, start := slices.Max(samples[half:]), 0
	for start < half && samples[start] > slowest {
		start++
	}
	return samples[start:]
}

// useMedians makes each run's median its level.
func (m *measure) useMedians() {
	if m.quantile == 0 {
		return
	}
	m.quantile = 0.5
	for side, readings := range m.sides {
		for i := range readings {
			r := &readings[i]
			// A median between two clusters of samples is as unsure as they are far apart.
			r.level, r.noise = r.middle, max(r.noise, r.jitter)
		}
		m.typical[side] = typical(m.levels(side))
	}
}

func (m *measure) readSummary(s trace.Series, byMedian bool) reading {
	sum := s.Describe()
	r := reading{samples: s.Samples, n: sum.N, level: m.log(sum.Mean), spread: -1}
	if r.n == 0 {
		r.n = assumedCount
	}
	if byMedian {
		r.level = m.log(*sum.Median)
	}
	r.lowest, r.middle = r.level, r.level
	if sum.StdDev != nil {
		r.known, r.noise, r.spread = true, *sum.StdDev/m.atLeastTick(sum.Mean), *sum.StdDev
	}
	if sum.Q1 != nil && sum.Q3 != nil {
		r.spread = stat.IQRDeviation(*sum.Q1, *sum.Q3)
		if byMedian || !r.known {
			r.known, r.noise = true, r.spread/m.atLeastTick(math.Exp(r.level))
		}
	} else if len(s.Samples) > 0 {
		r.spread = spreadOf(stat.Sorted(s.Samples))
	}
	r.jitter = r.noise
	return r
}

// atLeastTick keeps a value of about 0 from making its noise look endless.
func (m *measure) atLeastTick(value float64) float64 { return max(value, m.tick, m.zero) }

// each returns one figure of every run of a side.
func (m *measure) each(side int, figure func(reading) float64) []float64 {
	values := make([]float64, len(m.sides[side]))
	for i, r := range m.sides[side] {
		values[i] = figure(r)
	}
	return values
}

func (m *measure) levels(side int) []float64 {
	return m.each(side, func(r reading) float64 { return r.level })
}

// typical is a side's level: that of its quicker runs, for the same reason as lowEnd.
func typical(levels []float64) float64 { return stat.Quantile(stat.Sorted(levels), typicalRun) }

// size is a side's typical value in the row's unit.
func (m *measure) size(side int) float64 { return m.exp(m.typical[side]) }

// exp undoes log.
func (m *measure) exp(level float64) float64 {
	if value := math.Exp(level); value > m.zero*1.001 {
		return value
	}
	return 0
}

// shift is the plain difference of the sides' levels.
func (m *measure) shift() float64 { return m.typical[after] - m.typical[before] }

// middleShift is the difference of the sides' medians.
func (m *measure) middleShift() float64 {
	return typical(m.each(after, middleOf)) - typical(m.each(before, middleOf))
}

// fewestRuns counts the runs of the side that has fewer.
func (m *measure) fewestRuns() int { return min(len(m.sides[before]), len(m.sides[after])) }

// known reports whether any run says how much the row varies.
func (m *measure) known() bool {
	isKnown := func(r reading) bool { return r.known }
	return slices.ContainsFunc(m.sides[before], isKnown) || slices.ContainsFunc(m.sides[after], isKnown)
}

// variation is the median of a figure of variation over a side's runs.
// A side that knows none is taken to vary like the other.
func (m *measure) variation(side int, figure func(reading) float64) float64 {
	for _, from := range [2]int{side, 1 - side} {
		var values []float64
		for _, r := range m.sides[from] {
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

// inferences is how many samples a side's median run has.
func (m *measure) inferences(side int) float64 {
	return stat.Median(m.each(side, func(r reading) float64 { return float64(r.n) }))
}

func middleOf(r reading) float64 { return r.middle }
func noiseOf(r reading) float64  { return r.noise }
func jitterOf(r reading) float64 { return r.jitter }
