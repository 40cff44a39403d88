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

// ranAtCurrentSpeed detects a clock with two levels: the current side is slower than the
// baseline's fast end, but a quarter of the baseline's inferences took just as long.
func ranAtCurrentSpeed(total *measure) bool {
	const near = 0.05
	if total.quantile == 0 || total.shift() < 2*near {
		return false
	}
	speed := stat.Median(total.each(after, middleOf))
	alike, all := 0, 0
	for _, r := range total.sides[before] {
		for _, v := range total.logs(r) {
			if all++; math.Abs(v-speed) < near {
				alike++
			}
		}
	}
	return alike >= 3 && 4*alike >= all
}
