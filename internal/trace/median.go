package trace

import (
	"cmp"
	"math"
	"slices"
)

// MedianIndex returns the index of the middle value, or 0 if there is none. Of two middle values it
// takes the lower, and of equal ones the first.
func MedianIndex(values []float64) int {
	if len(values) == 0 {
		return 0
	}
	return slices.Index(values, slices.Sorted(slices.Values(values))[(len(values)-1)/2])
}

// ClosestToMedian returns the first of the candidates whose value is closest to the middle one of all
// the values. The candidates are indices, and there must be at least one.
func ClosestToMedian(values []float64, candidates []int) int {
	median := MedianIndex(values)
	distance := func(i int) float64 {
		if i >= len(values) {
			return math.Inf(1)
		}
		return math.Abs(values[i] - values[median])
	}
	return slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}
