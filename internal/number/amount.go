package number

import (
	"math"
	"strings"
)

// A Scale is a multiple of a unit, such as ms for microseconds.
type Scale struct {
	Size float64 // in the unit
	Name string
}

// scales lists the scales of the units of package trace, smallest first. Other units are not scaled.
var scales = map[string][]Scale{
	"us":     {{1e-3, "ns"}, {1, "µs"}, {1e3, "ms"}, {1e6, "s"}},
	"cycles": {{1, "cycles"}, {1e3, "kcycles"}, {1e6, "Mcycles"}, {1e9, "Gcycles"}},
	"bytes":  {{1, "bytes"}, {1 << 10, "KiB"}, {1 << 20, "MiB"}, {1 << 30, "GiB"}},
}

// ScaleFor returns the largest scale of a unit in which a value is still at least 1.
func ScaleFor(unit string, value float64) Scale {
	best := Scale{1, unit}
	if value == 0 {
		value = 1
	}
	for i, step := range scales[unit] {
		if i == 0 || math.Abs(value) >= step.Size {
			best = step
		}
	}
	return best
}

// Amount writes a value in the scale that suits it: "1.5 ms", "22 MiB".
func Amount(value float64, unit string) string {
	s := ScaleFor(unit, value)
	return strings.TrimSpace(Brief(value/s.Size) + " " + s.Name)
}

// SignedAmount is Amount with a plus sign before a positive value.
func SignedAmount(value float64, unit string) string {
	if value > 0 {
		return "+" + Amount(value, unit)
	}
	return Amount(value, unit)
}

// Pair writes two values in one scale, with a word between them: "9.9 → 18.5 ms", "22 to 88 MiB".
// Close values get a third digit, so that rounding does not distort their ratio.
func Pair(before float64, word string, after float64, unit string) string {
	smaller, larger := min(math.Abs(before), math.Abs(after)), max(math.Abs(before), math.Abs(after))
	if smaller < larger/1000 {
		return Amount(before, unit) + " " + word + " " + Amount(after, unit)
	}
	s, digits := ScaleFor(unit, larger), 2
	if larger < 1.25*smaller || larger < 2*smaller && smaller >= 10*s.Size {
		digits = 3
	}
	places := Places(smaller/s.Size, digits)
	return strings.TrimSpace(Fixed(before/s.Size, places) + " " + word + " " + Fixed(after/s.Size, places) + " " + s.Name)
}

// Times writes a ratio of 1 or more: "3.5×", "12×".
func Times(ratio float64) string { return Fixed(ratio, min(1, Places(ratio, 2))) + "×" }
