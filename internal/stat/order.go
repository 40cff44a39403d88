package stat

import (
	"math"
	"slices"
)

// Sorted returns the values in ascending order.
func Sorted(values []float64) []float64 {
	out := slices.Clone(values)
	slices.Sort(out)
	return out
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
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = math.Abs(values[i+1] - values[i])
	}
	slices.Sort(steps)
	const lowerThirdOfNormalSteps = 0.6091
	return Quantile(steps, 1.0/3) / lowerThirdOfNormalSteps
}

// TrimmedDeviation is the standard deviation of four or more sorted values. So that no single value
// can move it, it leaves out the highest fifteenth and, from ten values on, the lowest value.
func TrimmedDeviation(sorted []float64) float64 {
	n := len(sorted)
	return StdDev(sorted[min(1, n/10) : n-max(1, (n+5)/15)])
}
