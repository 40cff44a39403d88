package estimate

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// fastEnd is the quantile that represents a run on a busy machine. Interference only adds time, so the
// fast end of the samples is the steadiest. adjustedFastEnd is used in its place once the machine's
// speed is taken out.
const fastEnd, adjustedFastEnd = 0.05, 0.2

// rowStats is a row with the statistics of each of its runs. They are costs: a rate is inverted, so a
// larger value is always worse.
type rowStats struct {
	Row
	runs     sideRuns
	complete bool    // every run of both sides has the row
	quantile float64 // the quantile used for the fast end; 0 if the runs are treated as summaries
	tick     float64 // the timer's resolution if the samples show one, else 0
	epsilon  float64 // replaces 0 under a logarithm
}

func newRowStats(row Row) *rowStats {
	m := &rowStats{Row: row, complete: row.Runs[before] != nil && row.Runs[after] != nil}
	all := slices.DeleteFunc(slices.Concat(row.Runs[:]...), trace.Series.Empty)
	m.findResolution(all)
	m.quantile = fastQuantile(all)
	byMedian := !slices.ContainsFunc(all, func(s trace.Series) bool { return s.Summary == nil || s.Summary.Median == nil })
	for side, runs := range row.Runs {
		for index, series := range runs {
			var r runStats
			switch {
			case series.Empty():
				m.complete = false
				continue
			case m.quantile > 0:
				r = m.readSamples(series)
			default:
				r = m.readSummary(series, byMedian)
			}
			r.index = index
			m.runs[side] = append(m.runs[side], r)
		}
	}
	return m
}

// findResolution sets tick and epsilon. If all figures are whole microseconds or cycles, it assumes a
// timer of that resolution.
func (m *rowStats) findResolution(all []trace.Series) {
	whole, largest := m.Measure.IsDuration(), 0.0
	for _, s := range all {
		values := s.Samples
		if len(values) == 0 {
			values = []float64{s.Summary.Mean}
		}
		for _, v := range values[:min(len(values), noiseSamples)] {
			whole, largest = whole && math.Abs(v-math.Round(v)) < 1e-6, max(largest, v)
		}
	}
	if m.epsilon = max(largest*1e-9, 1e-100); whole {
		m.tick, m.epsilon = 1, 0.01
	}
}

// fastQuantile returns fastEnd, or a higher quantile for short runs, so that it does not depend on the
// single fastest of three or more samples. It returns 0 if only a mean is usable: for a summary, and
// for a row that does not run in every inference.
func fastQuantile(all []trace.Series) float64 {
	q := fastEnd
	for _, s := range all {
		n := float64(len(s.Samples))
		if n == 0 {
			return 0
		}
		q = max(q, min(2, math.Ceil(n/2))/(n+1))
	}
	for _, s := range all {
		if float64(zeros(s.Samples)+1) > q*float64(len(s.Samples)+1)+1e-9 {
			return 0
		}
	}
	return q
}

func zeros(samples []float64) (n int) {
	for _, v := range samples {
		if v == 0 {
			n++
		}
	}
	return n
}

// cost turns a figure of the row into a cost.
func (m *rowStats) cost(value float64) float64 {
	if m.Rate {
		return 1 / max(value, m.epsilon)
	}
	return value
}

// log is the logarithm of a cost. Logarithms make every figure a relative one, and turn a slower
// machine into a shift.
func (m *rowStats) log(cost float64) float64 {
	if m.Rate {
		return math.Log(cost)
	}
	return math.Log(max(cost, m.epsilon))
}

// value is the inverse of log and cost: it returns a figure in the row's unit.
func (m *rowStats) value(level float64) float64 {
	if m.Rate {
		level = -level
	}
	if value := math.Exp(level); value > m.epsilon*1.001 {
		return value
	}
	return 0
}

func (m *rowStats) onBothSides() bool { return m.minRuns() > 0 }

func (m *rowStats) minRuns() int { return min(len(m.runs[before]), len(m.runs[after])) }

// size is the baseline's typical figure.
func (m *rowStats) size(busy bool) float64 {
	return m.value(stat.Median(m.runs.each(before, typical(busy))))
}

// hasVariance reports whether any run says how much the row varies.
func (m *rowStats) hasVariance() bool {
	return m.runs.any(func(r runStats) bool { return r.hasVariance })
}

// resolution is the smallest change that the timer can show. A sum has the rounding errors of all its
// terms. They mostly cancel, unless a busy machine pushes them all one way.
func (m *rowStats) resolution(busy bool) float64 {
	terms := float64(max(1, len(m.Members)))
	if busy {
		return m.tick * terms
	}
	return m.tick * math.Sqrt(terms)
}

// hasDropouts reports whether a time is 0 in a tenth of a current run, and always well above 0 in
// the baseline.
func (m *rowStats) hasDropouts() bool {
	nearZero := func(s trace.Series) bool {
		sum := s.Describe()
		return !s.Empty() && (sum.Mean <= 2*m.tick || sum.Min != nil && *sum.Min <= 2*m.tick)
	}
	dropsOut := func(s trace.Series) bool {
		return s.Summary != nil && s.Summary.Mean == 0 || zeros(s.Samples) > 0 && 10*zeros(s.Samples) >= len(s.Samples)
	}
	return m.Measure.IsDuration() && slices.ContainsFunc(m.Runs[after], dropsOut) && !slices.ContainsFunc(m.Runs[before], nearZero)
}

// drift is how much slower the last third of a side's median run is than the first.
func (m *rowStats) drift(side int) float64 {
	const minSamples, minStdErrors = 6, 5
	drifts := m.runs.each(side, func(r runStats) float64 {
		if len(r.samples) < minSamples {
			return 0
		}
		third := len(r.samples) / 3
		drift := m.log(stat.Median(r.samples[len(r.samples)-third:])) - m.log(stat.Median(r.samples[:third]))
		if drift < minStdErrors*r.noise*math.Sqrt(math.Pi/float64(third)) {
			return 0
		}
		return drift
	})
	return lowerMedian(drifts)
}

// lowerMedian is the median or, for an even count, the lower of the two middle values.
func lowerMedian(values []float64) float64 { return stat.Sorted(values)[(len(values)-1)/2] }
