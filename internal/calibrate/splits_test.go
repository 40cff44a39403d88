package calibrate

import (
	"fmt"
	"slices"
	"testing"
)

func TestDrawSplits(t *testing.T) {
	for _, test := range []struct{ runs, size, want int }{{4, 1, 12}, {4, 2, 6}, {7, 3, 100}, {6, 3, 20}, {5, 2, 30}, {500, 10, 100}} {
		seen := map[string]bool{}
		for _, s := range drawSplits(test.runs, test.size, 100) {
			seen[fmt.Sprint(s)] = true
			if used := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.baseline, s.current)))); len(used) != 2*test.size {
				t.Errorf("%v is not a split into two sides of %d", s, test.size)
			}
		}
		if len(seen) != test.want {
			t.Errorf("%d of %d runs a side: %d different splits, want %d", test.size, test.runs, len(seen), test.want)
		}
	}
}
