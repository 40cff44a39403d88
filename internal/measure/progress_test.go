package measure

import (
	"strings"
	"testing"
)

func TestProgress(t *testing.T) {
	for width, want := range map[int]struct{ first, last string }{
		0:  {"round 2 of 6: current\n", "current\n"},
		80: {"\rround 2 of 6: current (", "\r" + strings.Repeat(" ", 26) + "\r"},
		8:  {"\rround 2\r", "\r       \r"},
	} {
		var out strings.Builder
		Progress{Out: &out, Width: width}.during(Step{Side: Current, Round: 2, Rounds: 6}, "current")()
		if got := out.String(); !strings.HasPrefix(got, want.first) || !strings.HasSuffix(got, want.last) {
			t.Errorf("width %d: got %q, want %q … %q", width, got, want.first, want.last)
		}
	}
}
