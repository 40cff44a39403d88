package textscan

import (
	"strings"
	"unicode"
)

// MicroSigns covers the micro sign, the Greek letter and their capital. They must go before letter
// case changes, which would turn them into each other. It also covers what another encoding makes
// of them, since a "µs" that lost its sign would be seconds.
var MicroSigns = strings.NewReplacer(
	"\u00b5", "u", "\u03bc", "u", "\u039c", "u", "\xb5", "u", "%", "pct",
	"Âµ", "u", "Î¼", "u", // UTF-8 read as Windows-1252
	"┬╡", "u", "╬╝", "u", "┬Á", "u", "╡", "u", // read in a Windows console's code page
	"??s", "us", "?s", "us", "??S", "us", "?S", "us", "\ufffd\ufffds", "us", "\ufffds", "us", "\ufffdS", "us", // lost
)

// Key reduces a column's name to lower-case letters and digits, with "u" for µ and "pct" for
// %: "Avg Time (µs)" and "avg_time_us" are both "avgtimeus".
func Key(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r == '%' || r == '?' || r > unicode.MaxASCII }) {
		name = MicroSigns.Replace(name)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
