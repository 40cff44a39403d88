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

func TestStripTerminalCodes(t *testing.T) {
	for text, want := range map[string]string{
		"plain [1m":                    "plain [1m",
		"\x1b[1;31mred\x1b[m\x1b[K":    "red",
		"\x1b[2Aup":                    "up",
		"\x1b\x00[\x00m\x00o\x00k\x00": "ok",
	} {
		if got := StripTerminalCodes(text); got != want {
			t.Errorf("StripTerminalCodes(%q) = %q, want %q", text, got, want)
		}
	}
}
