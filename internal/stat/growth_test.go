package stat

import (
	"math"
	"testing"
)

func TestExponent(t *testing.T) {
	sizes := []float64{9, 19, 29, 39, 49, 59, 69, 79, 89, 99}
	for name, test := range map[string]struct {
		value func(size float64) float64
		want  float64
	}{
		"constant":     {func(float64) float64 { return 7 }, 0},
		"proportional": {func(size float64) float64 { return 3 * (size + 1) }, 1},
		"square":       {func(size float64) float64 { return (size + 1) * (size + 1) }, 2},
		"falling":      {func(size float64) float64 { return 100 - size }, 0},
		"zeros":        {func(size float64) float64 { return max(0, size-60) }, 0},
		"one spike":    {func(size float64) float64 { return 7 + 1000*math.Floor(size/99) }, 0},
	} {
		values := make([]float64, len(sizes))
		for i, size := range sizes {
			values[i] = test.value(size)
		}
		if got := Exponent(sizes, values); math.Abs(got-test.want) > 0.05 {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
	if got := AtSize(19, 2, []float64{9, 39}, []float64{1, 16}); got[0] != 4 || got[1] != 4 {
		t.Errorf("scaled to %v, want 4 and 4", got)
	}
}
