package parse

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/optrace-gate/optrace-gate/internal/trace"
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

// measure is a unit that a table's times may have. The zero value is an unknown one.
type measure struct {
	unit  string  // trace.Microseconds or trace.Cycles
	scale float64 // to that unit
}

var (
	microsecondMeasure = measure{trace.Microseconds, 1}
	cycleMeasure       = measure{trace.Cycles, 1}
)

func measureNamed(text string) measure {
	if scale, ok := microsecondsIn(text); ok {
		return measure{trace.Microseconds, scale}
	}
	if key := headerKey(text); key == "cycles" || key == "cycle" {
		return cycleMeasure
	}
	return measure{}
}

// cutHeaderUnit splits "Avg Time (ms)", "avg_ms_time" or "AvgTimeMs" into the key "avgtime" and its
// unit. An "s" is seconds only where it stands apart, as "times" is a count.
func cutHeaderUnit(name string) (string, measure) {
	name = squaredUnit().ReplaceAllString(microSigns.Replace(name), "$1")
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range slices.Backward(words) {
		if m := measureNamed(word); m.unit != "" {
			return headerKey(strings.Join(slices.Delete(words, i, i+1), "")), m
		}
	}
	key := headerKey(name)
	if before, after, ok := strings.Cut(key, "cycles"); ok {
		return before + after, cycleMeasure
	}
	if match := gluedUnit().FindStringSubmatch(key); match != nil && measureNamed(match[2]).unit != "" {
		return match[1], measureNamed(match[2])
	}
	return key, measure{}
}

var (
	gluedUnit = newPattern(`^(.*(?:duration|time|latency|elapsed|mean|avg|average|stddev|variance|min|max))(..+)$`)
	// squaredUnit is the unit of a variance: "variance_ms2", "Variance (us^2)", "var_us_sq".
	squaredUnit = newPattern(`(?i)^(.*var.*s)[ _^*]*(?:2|sq|squared)\W*$`)
)
