package stat

import (
	"math"
	"math/bits"
	"slices"
)

// Sorted returns a copy of the values in ascending order.
//
// Sorting every row's samples is the largest cost of judging a long run. So a long list is first
// dealt into as many buckets as it has values, which leaves the library's sort little to do.
func Sorted(values []float64) []float64 {
	const minForBuckets = 128
	sorted := slices.Clone(values)
	if len(values) < minForBuckets {
		slices.Sort(sorted)
		return sorted
	}
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, v := range values {
		low, high = min(low, orderKey(v)), max(high, orderKey(v))
	}
	shift := max(0, bits.Len64(high-low)-bits.Len(uint(len(values))))
	next := make([]int, (high-low)>>shift+2) // for each bucket, where its next value goes
	for _, v := range values {
		next[(orderKey(v)-low)>>shift+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	for _, v := range values {
		bucket := (orderKey(v) - low) >> shift
		sorted[next[bucket]] = v
		next[bucket]++
	}
	start := 0
	for _, end := range next {
		if end-start > 1 {
			slices.Sort(sorted[start:end])
		}
		start = end
	}
	return sorted
}

// orderKey maps floats to integers in the same order.
func orderKey(v float64) uint64 {
	key := math.Float64bits(v)
	return key ^ (uint64(int64(key)>>63) | 1<<63)
}

// Quantile interpolates linearly in sorted values (type 7, as NumPy does by default). It is for the
// inner loops, which take several quantiles of one sorted copy; Percentile would copy and sort again
// for each, and refuses the quantile 0.
func Quantile(sorted []float64, q float64) float64 {
	return interpolate(sorted, q*float64(len(sorted)-1))
}

// FairQuantile is the quantile of type 6: on average a share q of further samples falls below it,
// however many there are, so runs of different lengths can be compared.
func FairQuantile(sorted []float64, q float64) float64 {
	return interpolate(sorted, max(0, q*float64(len(sorted)+1)-1))
}

func interpolate(sorted []float64, at float64) float64 {
	i := int(at)
	if i+1 >= len(sorted) {
		return sorted[len(sorted)-1]
	}
	return sorted[i] + (at-float64(i))*(sorted[i+1]-sorted[i])
}

// IQRDeviation estimates a standard deviation from the quartiles.
func IQRDeviation(q1, q3 float64) float64 { return (q3 - q1) / 1.349 }

// StepDeviation estimates a standard deviation from the shorter steps between successive values.
// Spikes, drift and flips between two levels make few steps, and so do not count.
func StepDeviation(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	const lowerThirdOfNormalSteps = 0.6091
	return Quantile(SortedSteps(values), 1.0/3) / lowerThirdOfNormalSteps
}

// SortedSteps returns the sizes of the steps between successive values, of which there is at least one, in ascending order.
func SortedSteps(values []float64) []float64 {
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = math.Abs(values[i+1] - values[i])
	}
	slices.Sort(steps)
	return steps
}

// TrimmedDeviation is the standard deviation of four or more sorted values. So that no single value
// can move it, it leaves out the highest fifteenth and, from ten values on, the lowest value.
func TrimmedDeviation(sorted []float64) float64 {
	n := len(sorted)
	return StdDev(sorted[min(1, n/10) : n-max(1, (n+5)/15)])
}
