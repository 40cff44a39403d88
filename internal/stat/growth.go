package stat

import "math"

// Exponent estimates the power by which values grow with sizes: 0 for values that do not grow, and 1
// for values in proportion. It compares the medians of the smallest and the largest third of the
// sizes, so a few spikes do not move it.
func Exponent(sizes, values []float64) float64 {
	const fewest, steepest = 4, 3
	if len(sizes) < fewest {
		return 0
	}
	sorted := Sorted(sizes)
	limits := [2]float64{sorted[len(sorted)/3], sorted[len(sorted)-1-len(sorted)/3]}
	var x, y [2][]float64
	for i, size := range sizes {
		for end, inside := range [2]bool{size <= limits[0] && size < sorted[len(sorted)-1], size >= limits[1] && size > sorted[0]} {
			if inside {
				x[end], y[end] = append(x[end], size), append(y[end], values[i])
			}
		}
	}
	exponent := math.Log(Median(y[1])/Median(y[0])) / math.Log((Median(x[1])+1)/(Median(x[0])+1))
	if !(exponent > 0) || math.IsInf(exponent, 1) {
		return 0
	}
	return min(exponent, steepest)
}

// AtSize returns what each value would have been at the reference size, if it grows by the exponent.
func AtSize(reference, exponent float64, sizes, values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = v * math.Pow((reference+1)/(sizes[i]+1), exponent)
	}
	return out
}
