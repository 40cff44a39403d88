// Package units recognises units of time and cycles, however they are spelled: alone, after a number
// or inside a column's name.
package units

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var microsecondsByUnit = map[string]float64{
	"ns": 1e-3, "nsec": 1e-3, "nsecs": 1e-3, "nanos": 1e-3, "nanosecond": 1e-3, "nanoseconds": 1e-3,
	"us": 1, "usec": 1, "usecs": 1, "micros": 1, "microsecond": 1, "microseconds": 1,
	"ms": 1e3, "msec": 1e3, "msecs": 1e3, "millis": 1e3, "millisecond": 1e3, "milliseconds": 1e3,
	"s": 1e6, "sec": 1e6, "secs": 1e6, "second": 1e6, "seconds": 1e6,
}

// MicrosecondsIn returns how many microseconds a unit of time is, however it is spelled:
// "ms", "(µs)", "Seconds". It reports false for anything else.
func MicrosecondsIn(unit string) (float64, bool) {
	factor, ok := microsecondsByUnit[textscan.Key(unit)]
	return factor, ok
}

// Cut splits "12.5 ms" into its number and its unit, either of which may be empty. A byte that
// is not UTF-8 counts as a letter of the unit, since Windows writes µ as one.
func Cut(text []byte) (number, unit []byte) {
	number = bytes.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '%' || r == utf8.RuneError })
	return bytes.TrimSpace(number), text[len(number):]
}

// Unit is a unit that a table's times may have. The zero value is an unknown one.
type Unit struct {
	Base  string  // trace.Microseconds or trace.Cycles
	Scale float64 // to that unit
}

// The two base units.
var (
	Microsecond = Unit{trace.Microseconds, 1}
	Cycle       = Unit{trace.Cycles, 1}
)

// Named returns the unit that text names, or the zero Unit.
func Named(text string) Unit {
	if scale, ok := MicrosecondsIn(text); ok {
		return Unit{trace.Microseconds, scale}
	}
	if key := textscan.Key(text); key == "cycles" || key == "cycle" {
		return Cycle
	}
	return Unit{}
}

// CutFromHeader splits "Avg Time (ms)", "avg_ms_time" or "AvgTimeMs" into the key "avgtime" and its
// unit. An "s" is seconds only where it stands apart, as "times" is a count.
func CutFromHeader(name string) (string, Unit) {
	name = squaredUnit().ReplaceAllString(textscan.SpellSymbols(name), "$1")
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range slices.Backward(words) {
		if m := Named(word); m.Base != "" {
			return textscan.Key(strings.Join(slices.Delete(words, i, i+1), "")), m
		}
	}
	key := textscan.Key(name)
	if before, after, ok := strings.Cut(key, "cycles"); ok {
		return before + after, Cycle
	}
	if match := unitWithoutSeparator().FindStringSubmatch(key); match != nil && Named(match[2]).Base != "" {
		return match[1], Named(match[2])
	}
	return key, Unit{}
}

var (
	unitWithoutSeparator = lazy.Regexp(`^(.*(?:duration|time|latency|elapsed|mean|avg|average|stddev|variance|min|max))(..+)$`)
	// squaredUnit is the unit of a variance: "variance_ms2", "Variance (us^2)", "var_us_sq".
	squaredUnit = lazy.Regexp(`(?i)^(.*var.*s)[ _^*]*(?:2|sq|squared)\W*$`)
)
