package graphdiff

import (
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestFindChosenDifference(t *testing.T) {
	for _, test := range []struct {
		name, own, other string
		want             string // the own input, or empty
		fits             bool
	}{
		{"the same defaults", "x=(1)x(64)", "x=(1)x(64)", "", false},
		{"a default that equals the fixed size", "x=(1)x(64)", "x=1x64", "", false},
		{"a fixed size became dynamic", "x=(1)x(64)", "x=1x256", "x", true},
		{"the default is another input's shape", "enc=(1)x(64), dec=(1)x(64)", "enc=1x512, dec=1x64", "enc", true},
		{"a cache became dynamic", "ids=(1)x(64), past=(1)x(0)x8", "ids=(1)x(64), past=(1)x1024x8", "past", true},
		{"a size is borrowed from another input", "enc=1x(32), dec=1x32", "enc=1x512, dec=1x32", "enc", true},
		{"a batch was added too", "image=(1)x3x(224)x(224)", "image=3x448x448", "image", false},
		{"only a batch was added", "image=(1)x3x(224)x(224)", "image=3x224x224", "", false},
		{"another layout", "image=(1)x(224)x(224)x3", "image=1x3x224x224", "", false},
		{"another layout and size", "image=(1)x(224)x(224)x3", "image=1x3x448x448", "image", false},
		{"the model changed its own size", "image=(1)x3x256x256", "image=(1)x3x224x224", "", false},
		{"a mask follows the user's size", "ids=1x128, mask=(1)x(192)", "ids=1x16, mask=(1)x(80)", "", false},
		{"another input shrank by as much", "x=1x(64), cond=1x64", "x=1x128, cond=1x128", "x", true},
		{"a mask got more dimensions", "mask=(1)x1x(64)x(64)", "mask=(1)x(64)", "", false},
		{"a default beside the user's change", "ids=4x(64)", "ids=1x256", "ids", false},
		{"a renamed input", "input_ids=(1)x(64), mask=(1)x(64)", "ids=1x128", "input_ids", true},
		{"renamed inputs in another order", "a=(1)x(64), b=1x8", "d=1x8, c=1x64", "", false},
		{"renamed inputs and one shared shape", "a=(1)x(64), b=(1)x(64)", "c=1x512, d=1x64", "b", true},
		{"a renamed input of another rank", "pixels=(1)x3x(224)x(224)", "image=3x448x448", "pixels", false},
		{"one input replaces another", "ids=1x8, mask=(1)x(8)", "ids=1x8, scale=1", "", false},
		{"a new input", "ids=1x8, extra=(1)x(64)", "ids=1x8", "", false},
		{"a case was added", "ids=1x16, mask=(1)x(16); ids=1x32, mask=(1)x(32)", "ids=1x16, mask=(1)x(16)", "", false},
		{"the default is one of the other's cases", "ids=(1)x(64)", "ids=(1)x16; ids=(1)x64", "", false},
		{"every case got the default", "ids=1x(64); ids=4x(64)", "ids=1x256; ids=4x256", "ids", true},
	} {
		pair, found := FindChosenDifference(trace.ParseFeeds(test.own), trace.ParseFeeds(test.other))
		if found != (test.want != "") || pair.Own.Name != test.want || found && pair.Fits() != test.fits {
			t.Errorf("%s: got %v, %v; want %q, which fits: %v", test.name, pair, found, test.want, test.fits)
		}
	}
}
