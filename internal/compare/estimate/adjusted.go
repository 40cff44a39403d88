package estimate

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// The views in this file take the machine's speed out of a row.

const (
	// usualLoadShift is a shift that load on a busy machine often causes by itself. A hint must exceed
	// its limit by this much.
	usualLoadShift = 0.2
	// minLoadScatter separates load, which slows operators unevenly, from a change that scales them all
	// by the same factor.
	minLoadScatter = 0.007
)

// atUsualSpeed compares the figures with the machine's speed taken out of each inference.
func (vm viewMaker) atUsualSpeed(plain []View) []View {
	vm.adjusted = true
	between := adjustedPartNoise
	if vm.Kind == Total {
		between = adjustedNoise
	}
	views := vm.typicalAndMean(vm.withoutPreemption(vm.rowStats, true), between)
	for i := range views {
		// The time between operators has noise of its own, so at least half of the shift must also show
		// in the raw figures.
		views[i].Adjusted, views[i].Bound = result.Machine, 2*plain[i].Shift
	}
	return views
}

// demoteRaw lowers the weight of the raw views on a busy machine, because the machine may have been
// slower for one whole side. They keep their weight if both sides ran in the same rounds.
func (vm viewMaker) demoteRaw(plain []View) []View {
	return slice.Map(plain, func(v View) View {
		switch {
		case vm.paired:
		case vm.Kind == Total && len(vm.peers) >= minPeers && vm.scatter < minLoadScatter:
			v = asHint(v, 0)
		case vm.Kind == Total:
			v = asHint(v, usualLoadShift)
		default:
			v.Weight = ShowOnly
		}
		return v
	})
}

// asHint turns a view into a hint: it has no test, and it counts only by how far its shift exceeds what
// the machine may have caused.
func asHint(v View, loadShift float64) View {
	v.Weight, v.Bound, v.test = CanWarn, v.Shift-loadShift, nil
	return v
}

// againstPeers compares a row's time relative to the peers in the same inference. absolute is how much
// the row slowed down in absolute terms, and bounds the view on a busy machine. Without that bound, a
// row that suffers less from load than its peers would look slower when the load goes away.
func (vm viewMaker) againstPeers(absolute float64) View {
	const medianCost = math.Pi / 2 // the variance of a median, relative to that of a mean
	vm.adjusted = true
	own := vm.relativeToPeers(vm.rowStats)
	sides := own.logFigures(medianOf)
	sides[after] = slice.Map(sides[after], func(level float64) float64 { return level + vm.sharedGain })
	guess := square(own.variation(jitterOf)) * (square(lastingJitter) + medianCost/own.inferences())
	// The scatter does not shrink with more runs, so it is a floor under the standard error.
	scatter := square(scatterShare*vm.scatter) / (1/float64(len(sides[before])) + 1/float64(len(sides[after])))
	v := vm.test(sides, stat.Prior{Guess: guess, Floor: max(vm.sharedVariance, scatter)})
	if v.Statistic, v.Adjusted = result.Typical, result.Peers; vm.Busy {
		v.Bound = absolute
	}
	return v
}
