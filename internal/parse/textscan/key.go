package textscan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// symbols lists the micro sign, the Greek letter mu and their capital, and what other encodings
// make of them. It must be complete, since a "µs" that lost its first letter would be seconds.
var symbols = strings.NewReplacer(
	"\u00b5", "u", "\u03bc", "u", "\u039c", "u", "%", "pct",
	"Âµ", "u", "Î¼", "u", // UTF-8 read as Windows-1252
	"┬╡", "u", "╬╝", "u", "┬Á", "u", "╡", "u", // UTF-8 read in a Windows console's code page
	"??s", "us", "?s", "us", "??S", "us", "?S", "us", "\ufffd\ufffds", "us", "\ufffds", "us", "\ufffdS", "us", // replaced by a converter
)

// windowsBytes are the single bytes that Windows code pages have for µ and for a no-break space.
var windowsBytes = strings.NewReplacer("\xb5", "u", "\xa0", " ")

// SpellSymbols writes "u" for µ and "pct" for %. Call it before changing letter case, which would
// turn the micro sign into a Greek capital.
func SpellSymbols(text string) string {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(windowsBytes.Replace(text), "\ufffd")
	}
	return symbols.Replace(text)
}

// Key reduces a name to lower-case letters and digits, with "u" for µ and "pct" for %:
// "Avg Time (µs)" and "avg_time_us" are both "avgtimeus".
func Key(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r == '%' || r == '?' || r > unicode.MaxASCII }) {
		name = SpellSymbols(name)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// ContainsAny reports whether text contains any of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
