// Package stat is the arithmetic of a comparison. It sees only floats, and changes no argument.
//
// Descriptive statistics come from montanaflynn/stats. Its t-test is not used, because the p-value
// is wrong near t = 0; difference.go has our test, and critical.go takes Student's t from gonum.
package stat

import "github.com/montanaflynn/stats"

// orZero replaces the NaN that the library returns for too few values. A NaN would pass the gate,
// because it exceeds no threshold.
func orZero(value float64, err error) float64 {
	if err != nil {
		return 0
	}
	return value
}

// Mean returns the average, or 0 for no values.
func Mean(values []float64) float64 { return orZero(stats.Mean(values)) }

// Median returns the middle of values in any order, or 0 for none.
func Median(values []float64) float64 { return orZero(stats.Median(values)) }

// Percentile interpolates linearly in values of any order. percent is above 0, and at most 100.
func Percentile(values []float64, percent float64) float64 {
	return orZero(stats.Percentile(values, percent))
}

// Variance is the sample variance, or 0 for fewer than two values.
func Variance(values []float64) float64 { return orZero(stats.SampleVariance(values)) }

// StdDev is the sample standard deviation, or 0 for fewer than two values.
func StdDev(values []float64) float64 { return orZero(stats.StandardDeviationSample(values)) }

// MedianDeviation estimates a standard deviation from the median absolute deviation.
func MedianDeviation(values []float64) float64 {
	const madOfNormal = 0.6745
	return orZero(stats.MedianAbsoluteDeviation(values)) / madOfNormal
}
