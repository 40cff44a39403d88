package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// sharesOnlySlowClock detects a clock with two levels, of which one side hardly saw the fast one.
// The fast ends then differ by far more than the medians, and only the medians are alike.
func sharesOnlySlowClock(total *measure) bool {
	const far = 0.15
	return total.quantile > 0 && math.Abs(total.shift()) > math.Abs(total.middleShift())+far
}

// ranAtCurrentSpeed detects a clock with two levels where the current side is slower than the
// baseline's fast end, but no slower than the baseline often was. Fewer such inferences will do if
// they stand well apart from its noise, and fewer still if the current side had the fast clock too.
func ranAtCurrentSpeed(total *measure) bool {
	const apart = 10 // deviations
	if total.quantile == 0 || total.shift() < 2*nearSpeed {
		return false
	}
	slow, share := total.inferencesNear(before, stat.Median(total.each(after, middleOf)))
	if slow >= 3 && share >= 0.25 {
		return true
	}
	fast, _ := total.inferencesNear(after, stat.Median(total.each(before, middleOf)))
	return total.shift() > max(4*nearSpeed, apart*total.variation(before, noiseOf)) && (slow >= 3 && share >= 0.1 || slow > 0 && fast > 0)
}

// nearSpeed is how far apart, as logarithms, two inferences at one clock level may be.
const nearSpeed = 0.05

func (m *measure) inferencesNear(side int, speed float64) (n int, share float64) {
	all := 0
	for _, r := range m.sides[side] {
		for _, v := range m.logs(r) {
			if all++; math.Abs(v-speed) < nearSpeed {
				n++
			}
		}
	}
	return n, float64(n) / float64(all)
}
