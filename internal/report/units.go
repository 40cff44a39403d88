package report

import (
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A scale is a multiple of a unit, such as ms for microseconds.
type scale struct {
	size float64 // in the row's own unit
	name string
}

// unitScales lists the scales of each unit, smallest first. Other units are not scaled.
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

// tableScales holds the magnitudes of a table's rows by unit, to choose one scale for all rows of a
// unit.
type tableScales map[string][]float64

func (s tableScales) add(unit string, mean float64) {
	if mean != 0 {
		s[unit] = append(s[unit], math.Abs(mean))
	}
}

// of returns the scale for one row: the scale that its unit shares, or its own where the rows
// differ too much in size.
func (s tableScales) of(unit string, mean float64) scale {
	if means := s[unit]; len(means) > 0 {
		smallest, largest := slices.Min(means), slices.Max(means)
		// Prefer a scale in which the smallest value is at least 1, and accept one in which it is
		// 0.01. The largest value must stay below 100,000.
		for _, size := range []float64{max(smallest, min(largest, 1)), 100 * smallest} {
			if shared := scaleFor(unit, size); largest < 1e5*shared.size && smallest >= 0.01*shared.size {
				return shared
			}
		}
	}
	return scaleFor(unit, mean)
}

// A figureFormat writes the figures of one row, all in one scale and with the same number of
// decimals.
type figureFormat struct {
	scale
	places int
}

// formatFor returns the format that suits values of about the given size.
func (s scale) formatFor(value float64) figureFormat {
	if s.name == "" && value == math.Trunc(value) {
		return figureFormat{s, 0} // a count
	}
	return figureFormat{s, number.Places(value/s.size, ifElse(value < s.size, 3, 4))}
}

// figure writes a value without its unit.
func (format figureFormat) figure(value float64) string {
	return number.Fixed(value/format.size, format.places)
}

// delta writes a difference with its sign and unit.
func (format figureFormat) delta(value float64) string {
	return strings.TrimSpace(number.Signed(value/format.size, format.places) + " " + format.name)
}

// statsCell is "197.9 ± 1.6 µs" with the number of samples.
func (format figureFormat) statsCell(stats *result.Stats) cell {
	c := cell{figure: format.figure(stats.Mean), unit: format.name, samples: max(0, stats.N)}
	if stats.StdDev != nil {
		c.figure += " ± " + format.figure(*stats.StdDev)
	}
	return c
}

// optionalCell returns an empty cell for a value that is not known.
func optionalCell(value *float64, write func(float64) string) cell {
	if value == nil {
		return cell{}
	}
	return cell{figure: write(*value)}
}

// amount writes a single value in the scale that suits it: "1.5 ms".
func amount(value float64, unit string) string {
	s := scaleFor(unit, value)
	return strings.TrimSpace(number.Brief(value/s.size) + " " + s.name)
}

func signedAmount(value float64, unit string) string {
	if value > 0 {
		return "+" + amount(value, unit)
	}
	return amount(value, unit)
}

// ratioText is "×0.05", "×8.3" or "×12".
func ratioText(ratio float64) string {
	switch {
	case ratio < 0.1:
		return "×" + number.Fixed(ratio, 2)
	case ratio < 10:
		return "×" + number.Fixed(ratio, 1)
	}
	return "×" + number.Fixed(ratio, 0)
}
