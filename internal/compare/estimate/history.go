package estimate

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// learnSums gives each sum whose noise the history does not show that of its parts. What the parts share adds
// up in full, and their own noise partly cancels.
func learnSums(stats []*rowStats) {
	for _, m := range stats {
		if m.Kind != Sum || m.Known.Freedom > 0 {
			continue
		}
		var size, shared, squares, spikes float64
		var known trace.RunNoise
		for _, i := range m.Members {
			if part := stats[i]; part.Known.Freedom > 0 && part.onBothSides() {
				weight := part.size(false)
				size, spikes, known = size+weight, spikes+weight*math.Expm1(part.Known.Spike), part.Known
				shared, squares = shared+weight*math.Sqrt(max(0, square(part.Known.Raw)-square(part.Known.Own))), squares+square(weight*part.Known.Own)
			}
		}
		if size > 0 {
			known.Raw, known.Own = math.Sqrt(square(shared)+squares)/size, math.Sqrt(squares)/size
			known.Spike = math.Log1p(spikes / size)
			m.Known = known
		}
	}
}

// withinSpikes reports whether the history has shown a shift as large as this one in several spikes.
func (vm viewMaker) withinSpikes(shift float64) bool {
	const margin = 1.2
	return vm.Known.Spike > 0 && shift <= margin*vm.Known.Spike
}

// knownVariance is the variance between runs that the history has shown, or 0. On a busy machine a history's
// summaries are noisier than the views are, so there it counts only if the baseline's runs are too few to show it.
func (vm viewMaker) knownVariance(runs int) float64 {
	const enough = 6
	switch {
	case vm.Busy && runs >= enough && !vm.Known.OfJobs:
		return 0
	case vm.adjusted:
		return square(vm.Known.Own)
	}
	return square(vm.Known.Raw)
}
