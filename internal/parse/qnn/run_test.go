package qnn

import (
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestCyclesMayDifferFromTheTotalOnlyByRounding(t *testing.T) {
	seq := &sequence{events: slices.Repeat([]*event{{unit: trace.Cycles}}, 3), operators: []int{0, 1}, cycles: 2}
	for _, test := range []struct {
		values []float64
		want   bool
	}{
		{[]float64{600_000, 400_000, 1_000_000}, true},
		{[]float64{600_000, 400_000, 1_000_002}, true}, // one cycle for each operator
		{[]float64{600_000, 400_000, 1_000_003}, false},
		{[]float64{600, 400, 1_001}, false}, // over 0.01% of the total
	} {
		if got := seq.cyclesAddUp(test.values); got != test.want {
			t.Errorf("%v: got %v", test.values, got)
		}
	}
}
