package benchmark

import (
	"testing"
)

func TestMusaBatches(t *testing.T) {
	for median, want := range map[float64]int{0: 15, 0.1: 15, 29.6: 10, 199: 7, 9000: 2, 10001: 1} {
		if got := musaBatches(median); got != want {
			t.Errorf("musaBatches(%v) = %d, want %d", median, got, want)
		}
	}
}
