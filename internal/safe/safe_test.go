package safe

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"aten::add <µs>":      "aten::add <µs>",
		"a\n::error::b":       "a ::error::b",
		"  ::stop-commands::": "  : :stop-commands::",
		"x ##[error]y":        "x ## [error]y",
		"\x1b[31mred\u202e":   "\ufffd[31mred\ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
