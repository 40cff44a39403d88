package estimate

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// The views in this file take the machine's speed out of a row.

const (
	// usualWander is the shift that a busy machine makes every other day. A hint must be that far
	// beyond its limit.
	usualLoadShift = 0.2
	// leastLoadScatter tells load, which hits operators unevenly, from a change that scales them all.
	minLoadScatter = 0.007
)

// atUsualSpeed compares the figures with the machine's speed taken out of each inference.
func (l viewMaker) atUsualSpeed(plain []View) []View {
	between := adjustedPartNoise
	if l.Kind == Total {
		between = adjustedNoise
	}
	views := l.typicalAndMean(l.withoutPreemption(l.rowStats, true), between)
	for i := range views {
		// The time between operators has noise of its own, so half of the shift must be there without it.
		views[i].Adjusted, views[i].Bound = result.Machine, 2*plain[i].Shift
	}
	return views
}

// demoteRaw lowers the plain views of a busy machine, which may have been slower for one
// whole side, unless both sides met it in the same rounds.
func (l viewMaker) demoteRaw(plain []View) []View {
	return slice.Map(plain, func(v View) View {
		switch {
		case l.paired:
		case l.Kind == Total && len(l.peers) >= minPeers && l.scatter < minLoadScatter:
			v = asHint(v, 0)
		case l.Kind == Total:
			v = asHint(v, usualLoadShift)
		default:
			v.Weight = Display
		}
		return v
	})
}

// asHint makes a view a sign of a shift that is too large to put down to the machine without a word.
func asHint(v View, wander float64) View {
	v.Weight, v.Bound, v.test = Hint, v.Shift-wander, nil
	return v
}

// againstPeers compares a row's time with each inference's pace taken out. absolute is how much the
// row slowed down by itself: on a busy machine, one that only suffers less from load than its peers
// stands out against them when the load goes.
func (l viewMaker) againstPeers(absolute float64) View {
	const medianCost = math.Pi / 2 // the variance of a median, in that of a mean
	own := l.relativeToPeers(l.rowStats)
	sides := own.levels(medianOf)
	sides[after] = slice.Map(sides[after], func(level float64) float64 { return level + l.sharedGain })
	guess := square(own.variation(jitterOf)) * (square(lastingJitter) + medianCost/own.inferences())
	// The scatter does not shrink with more runs, so it is a floor under the standard error.
	scatter := square(scatterShare*l.scatter) / (1/float64(len(sides[before])) + 1/float64(len(sides[after])))
	v := l.test(sides, stat.Prior{Guess: guess, Floor: max(l.sharedVariance, scatter)})
	if v.Statistic, v.Adjusted = result.Typical, result.Peers; l.Busy {
		v.Bound = absolute
	}
	return v
}
