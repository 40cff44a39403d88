package trace

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"
)

// Series is what a run knows of one row in one unit: samples, a summary, or after Thin both.
type Series struct {
	// Samples are in run order, one for each inference (0 where the row did not run in it), so
	// sort a copy. Once rows, and independent benchmarks, may have any number.
	Samples []float64
	// Summary describes all the samples there were. When it is nil, Samples is complete.
	Summary *Summary
}

// Summary is a series without its samples. A nil field is unknown.
type Summary struct {
	Mean   float64  `json:"mean"`             // or the only figure that the format gives
	N      int      `json:"n,omitempty"`      // 0 if unknown
	StdDev *float64 `json:"stddev,omitempty"` // of a sample: divided by N-1
	Min    *float64 `json:"min,omitempty"`
	Q1     *float64 `json:"q1,omitempty"`
	Median *float64 `json:"median,omitempty"`
	Q3     *float64 `json:"q3,omitempty"`
	Max    *float64 `json:"max,omitempty"`
}

// Empty reports whether nothing was measured.
func (s Series) Empty() bool { return len(s.Samples) == 0 && s.Summary == nil }

// Describe returns the summary, computing all but the quartiles from the samples if there is none.
func (s Series) Describe() Summary {
	if s.Summary != nil {
		return *s.Summary
	}
	if len(s.Samples) == 0 {
		return Summary{}
	}
	// These fail only for too few samples.
	low, _ := stats.Min(s.Samples)
	high, _ := stats.Max(s.Samples)
	sum := Summary{Mean: s.Mean(), N: len(s.Samples), Min: &low, Max: &high}
	if deviation, err := stats.StandardDeviationSample(s.Samples); err == nil {
		sum.StdDev = &deviation
	}
	return sum
}

// Mean returns the mean, or 0 for an empty series. It is quicker than Describe.
func (s Series) Mean() float64 {
	switch {
	case s.Summary != nil:
		return s.Summary.Mean
	case len(s.Samples) == 0:
		return 0
	}
	mean, _ := stats.Mean(s.Samples) // fails only without samples
	return mean
}

// Count returns how many samples the series describes, or 0 if that is unknown.
func (s Series) Count() int {
	if s.Summary != nil {
		return s.Summary.N
	}
	return len(s.Samples)
}

// Scale returns a copy with every figure multiplied by factor.
func (s Series) Scale(factor float64) Series {
	out := Series{Samples: scaled(s.Samples, factor)}
	if s.Summary != nil {
		sum := *s.Summary
		sum.Mean *= factor
		for _, field := range sum.optional() {
			if *field != nil {
				*field = new(**field * factor)
			}
		}
		out.Summary = &sum
	}
	return out
}

func (s *Summary) optional() [6]**float64 {
	return [6]**float64{&s.StdDev, &s.Min, &s.Q1, &s.Median, &s.Q3, &s.Max}
}

func scaled(values []float64, factor float64) []float64 {
	if values == nil {
		return nil
	}
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = v * factor
	}
	return out
}

// Pool returns the mean, standard deviation, extremes and count of several summaries' samples taken
// together. If any summary lacks its count, each one counts as a single sample. The count is then the
// number of summaries, or unknown if there is only one.
func Pool(parts []Summary) Summary {
	if len(parts) == 1 {
		return parts[0]
	}
	var all Summary
	counted := true
	for _, p := range parts {
		counted = counted && p.N > 0
	}
	weight := func(p Summary) int {
		if counted {
			return p.N
		}
		return 1
	}
	for _, p := range parts {
		all.N += weight(p)
		all.Mean += float64(weight(p)) * p.Mean
	}
	if all.N == 0 {
		return all
	}
	all.Mean /= float64(all.N)
	squares, low, high := 0.0, math.Inf(1), math.Inf(-1)
	spread, extremes := true, true
	for _, p := range parts {
		n := float64(weight(p))
		squares += n * (p.Mean - all.Mean) * (p.Mean - all.Mean)
		if p.StdDev != nil {
			squares += (n - 1) * *p.StdDev * *p.StdDev
		} else if n > 1 {
			spread = false
		}
		if extremes = extremes && p.Min != nil && p.Max != nil; extremes {
			low, high = min(low, *p.Min), max(high, *p.Max)
		}
	}
	if spread {
		all.StdDev = new(math.Sqrt(squares / float64(all.N-1)))
	}
	if extremes {
		all.Min, all.Max = &low, &high
	}
	return all
}

// PoolSeries summarises series taken together; ok is false if all are empty.
func PoolSeries(parts []Series) (sum Summary, ok bool) {
	summaries := make([]Summary, 0, len(parts))
	for _, part := range parts {
		if !part.Empty() {
			summaries = append(summaries, part.Describe())
		}
	}
	return Pool(summaries), len(summaries) > 0
}

// Samples lists the samples of all series together, in a new slice.
func Samples(parts []Series) []float64 {
	lists := make([][]float64, len(parts))
	for i, part := range parts {
		lists[i] = part.Samples
	}
	return slices.Concat(lists...)
}

// MaxValue bounds every figure, so that sums of squares stay finite. As a time it is 30,000 years.
const MaxValue = 1e18

// Figures lists the numbers that a summary knows. A nil summary has none.
func (s *Summary) Figures() []float64 {
	if s == nil {
		return nil
	}
	figures := []float64{s.Mean}
	for _, field := range s.optional() {
		if *field != nil {
			figures = append(figures, **field)
		}
	}
	return figures
}
