package trace

import (
	"slices"
	"testing"
)

func TestStartsFollowTheKeptSamples(t *testing.T) {
	for _, c := range []struct {
		kept []int
		want []float64
		from int
	}{
		{[]int{0, 1, 2, 3, 4, 5}, []float64{20, 30, 40}, 2},
		{[]int{1, 3, 4, 5}, []float64{30, 40}, 1},
		{[]int{2}, []float64{20}, 0},
		{[]int{0, 1, 5}, nil, 0},
	} {
		row := &Row{Value: Series{Samples: make([]float64, 6)}, Starts: []float64{20, 30, 40}, StartsFrom: 2}
		if row.Keep(c.kept); !slices.Equal(row.Starts, c.want) || row.StartsFrom != c.from {
			t.Errorf("%v: got %v from sample %d, want %v from %d", c.kept, row.Starts, row.StartsFrom, c.want, c.from)
		}
	}
}
