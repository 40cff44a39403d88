package trace

import (
	"slices"
	"testing"
)

func TestShapesAreMergedAndCompared(t *testing.T) {
	for _, test := range []struct {
		a, b, merged string
		differ       bool
	}{
		{"1x8 -> 1x4", "1x8 -> 1x4", "1x8 -> 1x4", false},
		{"1x8, 8 -> 1x4", "1x16, 16 -> 1x4", "1x*, * -> 1x4", true},
		{"1x*x32", "1x257x32", "1x*x32", false},
		{"1x*x32", "4x9x32", "*x*x32", true},
		{"1x12", "1x123", "1x*", true},
		{"1x8", "1x8x2", "*", true},
		{"scalar", "1", "*", true},
		{"*", "1x8", "*", false},
		{"", "1x8", "1x8", false},
	} {
		for _, pair := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			if merged, differ := MergeShapes(pair[0], pair[1]), ShapesDiffer(pair[0], pair[1]); merged != test.merged || differ != test.differ {
				t.Errorf("%q: merged %q and differ %v, want %q and %v", pair, merged, differ, test.merged, test.differ)
			}
		}
	}
}

func TestAnInputsSizeIsWhatVariesInIt(t *testing.T) {
	for template, test := range map[string]struct {
		inputs []string
		want   []float64
	}{
		"1x1, 1x6x*x32, 1x*": {[]string{"1x1, 1x6x0x32, 1x1", "1x1, 1x6x256x32, 1x257"}, []float64{0, 256}},
		"1x3x*x*":            {[]string{"1x3x8x4", "1x3x2x2"}, []float64{32, 4}},
	} {
		if got := (&Run{Inputs: test.inputs}).InputSizes(template); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", template, got, test.want)
		}
	}
}
