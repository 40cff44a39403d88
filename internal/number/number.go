// Package number writes numbers for people to read, so that every message and report rounds and
// punctuates them in the same way. The functions for percentages take a fraction: 0.12 is 12%.
package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Fixed writes a value with the given number of decimals and with thousands separators: "1,234.50".
// It uses an exponent where that would be too long. A value that rounds to zero has no sign.
func Fixed(value float64, places int) string {
	if math.Abs(value) >= 1e12 || places > 8 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	text := strconv.FormatFloat(math.Abs(value), 'f', places, 64)
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if value < 0 && !isZero(text) {
		return "-" + text
	}
	return text
}

// Signed is Fixed with a plus sign before a positive value, unless that rounds to zero.
func Signed(value float64, places int) string {
	text := Fixed(value, places)
	if value > 0 && !isZero(text) {
		return "+" + text
	}
	return text
}

func isZero(digits string) bool { return strings.Trim(digits, "0.") == "" }

// Places returns how many decimals it takes to show the given number of significant digits.
func Places(value float64, digits int) int {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(value)))))
}

// Brief writes a value with three significant digits, or its whole integer part, and without
// trailing zeros: "0.5", "12.3", "1,235".
func Brief(value float64) string {
	text := Fixed(value, Places(value, 3))
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Int writes an integer with thousands separators.
func Int(n int) string { return Fixed(float64(n), 0) }

// Count writes "1 operator" or "1,200 operators". The noun's plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

// Percent writes a measured fraction with one decimal, or with none from 100%: "12.0%", "1,250%".
func Percent(fraction float64) string { return Fixed(100*fraction, percentPlaces(fraction)) + "%" }

// SignedPercent is Percent for a change: "+12.0%", "-3.4%", "0.0%".
func SignedPercent(fraction float64) string {
	return Signed(100*fraction, percentPlaces(fraction)) + "%"
}

// PercentRange writes the interval of a change: "-3.4 to +12.0%".
func PercentRange(low, high float64) string {
	return Signed(100*low, percentPlaces(low)) + " to " + SignedPercent(high)
}

// SharePercent is Percent for a share of a whole, which is never shown as 0.0% unless it is 0.
func SharePercent(fraction float64) string {
	if fraction > 0 && RoundsToZeroPercent(fraction) {
		return "<0.1%"
	}
	return Percent(fraction)
}

// RoundsToZeroPercent reports whether Percent writes a fraction as 0.0%.
func RoundsToZeroPercent(fraction float64) bool { return math.Abs(fraction) < 0.0005 }

// EstimatedPercent writes an estimate with two significant digits and at most one decimal: "5.0%", "11%".
func EstimatedPercent(fraction float64) string {
	return Fixed(100*fraction, min(1, Places(100*fraction, 2))) + "%"
}

// PercentOf writes one count as a percentage of another, without decimals: "25%".
func PercentOf(part, whole int) string { return Fixed(100*float64(part)/float64(whole), 0) + "%" }

func percentPlaces(fraction float64) int {
	if math.Abs(fraction) >= 0.9995 {
		return 0
	}
	return 1
}

// RoughPercent writes the size of a fraction, without its sign, in no more digits than a sentence
// needs: "0.04%", "0.4%", "12%", "12.5%", "87%".
func RoughPercent(fraction float64) string {
	switch value := 100 * math.Abs(fraction); {
	case value < 0.1:
		return fmt.Sprintf("%.1g%%", value)
	case value < 20:
		return strings.TrimSuffix(Fixed(value, 1), ".0") + "%"
	default:
		return Fixed(value, 0) + "%"
	}
}

// Setting writes a configured fraction as the user would type it, and as the config file accepts
// it: "10%", "0.25%", "1500%".
func Setting(fraction float64) string {
	return strconv.FormatFloat(100*fraction, 'f', -1, 32) + "%" // 32 bits hide the rounding error of the product
}
