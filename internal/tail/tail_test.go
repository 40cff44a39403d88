package tail

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTailLines(t *testing.T) {
	long := strings.Repeat("é", maxLineRunes/2)
	tests := []struct {
		name, output string
		want         []string
	}{
		{"nothing", " \n\r\n", nil},
		{"line ends", "a\r\n\nb\rc", []string{"a", "b", "c"}},
		{"workflow commands", "x\r::error::y\nsee ##[add-mask]z", []string{"x", ": :error::y", "see ## [add-mask]z"}},
		{"escapes", "\x1b[1;31mred\x1b[m \x1b[2J\x1b[?25l", []string{"red \uFFFD[?25l"}},
		{"UTF-16", "n\x00o\x00\n\x00", []string{"no"}},
		{"a long line", long + "middle" + long, []string{long + "…" + long}},
	}
	for _, test := range tests {
		var output Writer
		fmt.Fprint(&output, test.output)
		if got := output.Lines(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestTailIsBounded(t *testing.T) {
	var output Writer
	for i := range 10000 {
		fmt.Fprintln(&output, "line", i)
	}
	lines := output.Lines()
	if len(output.text) > maxBytes || len(lines) != maxLines || lines[maxLines-1] != "line 9999" {
		t.Errorf("kept %d bytes, and the lines %q", len(output.text), lines)
	}
}
