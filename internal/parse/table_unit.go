package parse

import (
	"bytes"
	"unicode"
)

var microsecondsByUnit = map[string]float64{
	"ns": 1e-3, "nsec": 1e-3, "nsecs": 1e-3, "nanos": 1e-3, "nanosecond": 1e-3, "nanoseconds": 1e-3,
	"us": 1, "usec": 1, "usecs": 1, "micros": 1, "microsecond": 1, "microseconds": 1,
	"ms": 1e3, "msec": 1e3, "msecs": 1e3, "millis": 1e3, "millisecond": 1e3, "milliseconds": 1e3,
	"s": 1e6, "sec": 1e6, "secs": 1e6, "second": 1e6, "seconds": 1e6,
}

// microsecondsIn returns how many microseconds a unit of time is, however it is spelled:
// "ms", "(µs)", "Seconds". It reports false for anything else.
func microsecondsIn(unit string) (float64, bool) {
	factor, ok := microsecondsByUnit[headerKey(unit)]
	return factor, ok
}

// cutUnit splits "12.5 ms" into its number and its unit, either of which may be empty.
func cutUnit(text []byte) (number, unit []byte) {
	number = bytes.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '%' })
	return bytes.TrimSpace(number), text[len(number):]
}
