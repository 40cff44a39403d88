// Package stat is the arithmetic of a comparison. It sees only floats, and changes no argument.
package stat

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"
)

// Sorted returns the values in ascending order.
func Sorted(values []float64) []float64 {
	out := slices.Clone(values)
	slices.Sort(out)
	return out
}

// Quantile interpolates linearly in sorted values (type 7, as NumPy does by default).
// The statistics library would copy and sort them again for every quantile.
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

// Median returns the middle of values in any order, or 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return Quantile(Sorted(values), 0.5)
}

// Mean returns the average of one or more values.
func Mean(values []float64) float64 {
	mean, _ := stats.Mean(values) // fails only without values
	return mean
}

// IQRDeviation estimates a standard deviation from the quartiles.
func IQRDeviation(q1, q3 float64) float64 { return (q3 - q1) / 1.349 }

// StepDeviation estimates a standard deviation from the shorter steps between successive values.
// Spikes, drift and flips between two levels make few steps, and so do not count.
func StepDeviation(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = math.Abs(values[i+1] - values[i])
	}
	slices.Sort(steps)
	const lowerThirdOfNormalSteps = 0.6091
	return Quantile(steps, 1.0/3) / lowerThirdOfNormalSteps
}

// MedianDeviation estimates a standard deviation from the median distance to the median.
func MedianDeviation(values []float64) float64 {
	const medianOfNormalDistances = 0.6745
	distance, err := stats.MedianAbsoluteDeviation(values)
	if err != nil {
		return 0 // there are no values
	}
	return distance / medianOfNormalDistances
}

// Variance is the sample variance, or 0 for fewer than two values.
func Variance(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	_, squares := moments(values)
	return squares / float64(len(values)-1)
}

// TrimmedDeviation is the standard deviation of sorted values without the highest fifteenth, and from
// ten values on without the lowest, so that no single value can move it. It needs four values.
func TrimmedDeviation(sorted []float64) float64 {
	n := len(sorted)
	return math.Sqrt(Variance(sorted[min(1, n/10) : n-max(1, (n+5)/15)]))
}

// moments returns the mean and the sum of squared distances from it.
func moments(values []float64) (mean, squares float64) {
	mean = Mean(values)
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	return mean, squares
}
