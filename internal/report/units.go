package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A scale is the unit in which figures that are to be compared are written.
type scale struct {
	size float64 // in the row's own unit
	name string
}

var unitScales = map[string][]scale{
	trace.Microseconds: {{1e-3, "ns"}, {1, "µs"}, {1e3, "ms"}, {1e6, "s"}},
	trace.Cycles:       {{1, "cycles"}, {1e3, "kcycles"}, {1e6, "Mcycles"}, {1e9, "Gcycles"}},
	"bytes":            {{1, "bytes"}, {1 << 10, "KiB"}, {1 << 20, "MiB"}, {1 << 30, "GiB"}},
}

func isTime(unit string) bool { return unit == trace.Microseconds || unit == trace.Cycles }

// scaleFor returns the largest scale of a unit in which a value is still at least 1.
func scaleFor(unit string, value float64) scale {
	best := scale{1, elide(unit, 20)}
	if value == 0 && unit == trace.Microseconds {
		value = 1
	}
	for i, step := range unitScales[unit] {
		if i == 0 || math.Abs(value) >= step.size {
			best = step
		}
	}
	return best
}

// tableScales gives the rows of a table one scale for each unit, where one suits them all.
type tableScales map[string][]float64

func (s tableScales) add(unit string, mean float64) {
	if mean != 0 {
		s[unit] = append(s[unit], math.Abs(mean))
	}
}

func (s tableScales) of(unit string, mean float64) scale {
	if means := s[unit]; len(means) > 0 {
		least, most := slices.Min(means), slices.Max(means)
		// The smallest should read at least 1 and may read 0.01; the largest may read 99,999.
		for _, size := range []float64{max(least, min(most, 1)), 100 * least} {
			if shared := scaleFor(unit, size); most < 1e5*shared.size && least >= 0.01*shared.size {
				return shared
			}
		}
	}
	return scaleFor(unit, mean)
}

// decimals returns how many decimals give a value the wanted significant digits.
func decimals(value float64, digits int) int {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(value)))))
}

// fixed writes a value with thousands separators, or with an exponent if it would be too long.
func fixed(value float64, places int) string {
	if math.Abs(value) >= 1e12 || places > 8 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	text := strconv.FormatFloat(math.Abs(value), 'f', places, 64)
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if value < 0 && strings.Trim(text, "0.") != "" {
		return "-" + text
	}
	return text
}

func grouped(n int) string { return fixed(float64(n), 0) }

// signed puts a plus before a figure that is neither negative nor zero.
func signed(figure string) string {
	if strings.HasPrefix(figure, "-") || strings.Trim(figure, "0.") == "" {
		return figure
	}
	return "+" + figure
}

// brief writes a value to three digits, without zeros at the end.
func brief(value float64) string {
	text := fixed(value, decimals(value, 3))
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// A measure writes the figures of one row, all in one scale and to the same decimal place.
type figureFormat struct {
	scale
	places int
}

// formatFor returns the measure that suits values of about the given size.
func (s scale) formatFor(value float64) figureFormat {
	if s.name == "" && value == math.Trunc(value) {
		return figureFormat{s, 0} // a count
	}
	return figureFormat{s, decimals(value/s.size, ifElse(value < s.size, 3, 4))}
}

func (m figureFormat) figure(value float64) string { return fixed(value/m.size, m.places) }

func (m figureFormat) delta(value float64) string {
	return strings.TrimSpace(signed(m.figure(value)) + " " + m.name)
}

// statsCell is "197.9 ± 1.6 µs" over "n=27".
func (m figureFormat) statsCell(stats *result.Stats) cell {
	if stats == nil {
		return cell{}
	}
	c := cell{figure: m.figure(stats.Mean), unit: m.name}
	if stats.StdDev != nil {
		c.figure += " ± " + m.figure(*stats.StdDev)
	}
	if stats.N > 0 {
		c.sub = countPrefix + grouped(stats.N)
	}
	return c
}

const countPrefix = "n="

// amount writes a value that stands alone.
func amount(value float64, unit string) string {
	s := scaleFor(unit, value)
	return strings.TrimSpace(brief(value/s.size) + " " + s.name)
}

func signedAmount(value float64, unit string) string {
	if value > 0 {
		return "+" + amount(value, unit)
	}
	return amount(value, unit)
}

// points writes a fraction in percent, without the sign for it.
func points(fraction float64) string {
	if math.Abs(fraction) >= 0.9995 {
		return fixed(100*fraction, 0)
	}
	return fixed(100*fraction, 1)
}

func percent(fraction float64) string { return points(fraction) + "%" }

func signedPercent(fraction float64) string { return signed(points(fraction)) + "%" }

// setting writes a percentage as the user would have: "10%", "0.5%".
func setting(fraction float64) string { return brief(100*fraction) + "%" }

func sharePercent(fraction float64) string {
	if fraction > 0 && fraction < 0.0005 {
		return "<0.1%"
	}
	return percent(fraction)
}
