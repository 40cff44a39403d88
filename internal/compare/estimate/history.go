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
		var size, shared, squares float64
		freedom := 0
		for _, i := range m.Members {
			if part := stats[i]; part.Known.Freedom > 0 && part.onBothSides() {
				weight := part.size(false)
				size, freedom = size+weight, max(freedom, part.Known.Freedom)
				shared, squares = shared+weight*math.Sqrt(max(0, square(part.Known.Raw)-square(part.Known.Own))), squares+square(weight*part.Known.Own)
			}
		}
		if size > 0 {
			m.Known = trace.RunNoise{Raw: math.Sqrt(square(shared)+squares) / size, Own: math.Sqrt(squares) / size, Freedom: freedom}
		}
	}
}

// knownVariance is the variance between runs that the history has shown, or 0.
func (vm viewMaker) knownVariance() float64 {
	if vm.adjusted {
		return square(vm.Known.Own)
	}
	return square(vm.Known.Raw)
}
