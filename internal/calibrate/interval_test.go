package calibrate

import (
	"math"
	"testing"
)

// The expected values are SciPy's: sqrt((n-1) / chi2.ppf([0.975, 0.025], n-1)).
func TestNoiseRange(t *testing.T) {
	for n, want := range map[int][2]float64{4: {0.5665, 3.7285}, 10: {0.6878, 1.8256}} {
		if low, high := noiseRange(n); math.Abs(low-want[0]) > 1e-4 || math.Abs(high-want[1]) > 1e-4 {
			t.Errorf("%d runs: got %.4f to %.4f, want %v", n, low, high, want)
		}
	}
}
