package estimate

import (
	"math"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func runs(samples ...[]float64) []trace.Series {
	return slice.Map(samples, func(s []float64) trace.Series { return trace.Series{Samples: s} })
}

// steady is n samples of one value, with others in its first places.
func steady(n int, value float64, others ...float64) []float64 {
	samples := slices.Repeat([]float64{value}, n)
	copy(samples, others)
	return samples
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-6*want }

func TestViews(t *testing.T) {
	for _, c := range []struct {
		name              string
		row               Row
		statistic         result.Statistic
		baseline, current float64
	}{
		{"one spike is left out", Row{Runs: [2][]trace.Series{runs(steady(11, 10.5)), runs(steady(11, 10.5, 900))}}, result.Mean, 10.5, 10.5},
		{"the second counts", Row{Runs: [2][]trace.Series{runs(steady(11, 10.5)), runs(steady(11, 10.5, 900, 110.5))}}, result.Mean, 10.5, 20.5},
		{"but not in the typical time", Row{Runs: [2][]trace.Series{runs(steady(11, 10.5)), runs(steady(11, 10.5, 900, 110.5))}}, result.Typical, 10.5, 10.5},
		{"runs are averaged as ratios", Row{Runs: [2][]trace.Series{runs(steady(5, 1.5)), runs(steady(5, 2), steady(5, 8))}}, result.Mean, 1.5, 4},
		{"an odd baseline run is left out", Row{Runs: [2][]trace.Series{runs(steady(5, 1.5), steady(5, 9), steady(5, 1.5)), runs(steady(5, 2))}}, result.Mean, 1.5, 2},
		{"a rule's mean has every sample", Row{Runs: [2][]trace.Series{runs(steady(10, 10.5)), runs(steady(10, 10.5, 110.5))}, Statistic: result.Mean}, result.Mean, 10.5, 20.5},
		{"a rate's percentile is at its slow end", Row{Runs: [2][]trace.Series{runs(steady(21, 50)), runs(steady(21, 50, 10, 20))}, Statistic: result.P95, Rate: true}, result.P95, 50, 20},
	} {
		views := Metrics([]Row{c.row}, false)[0].Views
		v := views[slices.IndexFunc(views, func(v View) bool { return v.Statistic == c.statistic })]
		if !near(v.Baseline, c.baseline) || !near(v.Current, c.current) || (v.Shift > 1e-9) != (c.baseline != c.current) {
			t.Errorf("%s: from %v to %v, a shift of %v", c.name, v.Baseline, v.Current, v.Shift)
		}
	}
}

func TestPreemptionIsToldFromSlowCode(t *testing.T) {
	const parts, inferences = 6, 12
	for name, c := range map[string]struct {
		hit           func(part int) []int
		preemptedPart int
	}{
		"each part once":        {func(part int) []int { return []int{2 * part} }, parts},
		"one part again":        {func(part int) []int { return map[int][]int{2: {1, 4, 7, 10}}[part] }, 0},
		"two parts at one time": {func(part int) []int { return map[int][]int{2: {1, 4}, 3: {1, 4}}[part] }, 0},
	} {
		samples := make([][]float64, parts)
		for part := range samples {
			samples[part] = steady(inferences, 100)
			for _, i := range c.hit(part) {
				samples[part][i] = 4000
			}
		}
		lost := slices.Concat(preemption(samples, make([]float64, inferences))...)
		if preemptedPart := len(lost) - zeros(lost); preemptedPart != c.preemptedPart {
			t.Errorf("%s: %d spikes were preemptedPart, want %d", name, preemptedPart, c.preemptedPart)
		}
	}
}
