package estimate

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// minSpread is the smallest spread, as a share of the row's time. A ratio to a smaller one would
	// mean nothing.
	minSpread = 0.001
	// spreadEfficiency is the share of the samples' degrees of freedom that is left after trimming.
	spreadEfficiency = 0.7
	// busySpreadNoise is how much the logarithm of the spread differs between runs on a busy machine.
	busySpreadNoise = 1
)

// spread is the view of how much more a row varies within the runs of one side than of the other.
// Its figures are standard deviations in the row's unit. It is nil where a side has none.
func (vm viewMaker) spread(from, to int) *View {
	var sides logFigures
	var sizes, figures [2]float64
	for i, side := range [2]int{from, to} {
		level := stat.Median(vm.runs.each(side, medianOf))
		for _, r := range vm.runs[side] {
			if r.spread >= 0 && r.n >= minSpreadSamples {
				// A timer shows no spread below half a tick, whatever there is.
				sides[i] = append(sides[i], math.Log(max(r.spread, vm.tick/2, minSpread*math.Exp(level))))
			}
		}
		if len(sides[i]) == 0 || vm.value(level) == 0 {
			return nil
		}
		sizes[i], figures[i] = level, math.Exp(stat.Mean(sides[i])-level)*vm.value(level)
	}
	// A row that takes twice as long also varies twice as much, which does not make it noisier.
	sides[1] = slice.Map(sides[1], func(spread float64) float64 { return spread - max(0, sizes[1]-sizes[0]) })
	guess := 1 / (2 * spreadEfficiency * (vm.runs.inferences() - 1))
	if vm.Busy {
		guess += square(busySpreadNoise)
	}
	v := vm.test(sides, stat.Prior{Guess: guess, Floor: guess})
	v.Baseline, v.Current = figures[0], figures[1]
	return &v
}
