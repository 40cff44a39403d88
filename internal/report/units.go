package report

import (
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func isTime(unit string) bool { return unit == trace.Microseconds || unit == trace.Cycles }

// isSize reports whether a row is one of the whole model's sizes, such as its weights.
func isSize(label *result.Label) bool {
	return label.Kind == trace.Metric && label.Unit == trace.SizeUnit && label.Of == ""
}

// isFixedSize reports whether a row is a size that never varies, so that one figure says it all.
func isFixedSize(label *result.Label, stats *result.Stats) bool {
	return isSize(label) && (stats.StdDev == nil || *stats.StdDev == 0)
}

// shortUnit bounds the length of a unit, which may come from a trace.
func shortUnit(unit string) string { return elide(unit, 20) }

func scaleFor(unit string, value float64) number.Scale {
	return number.ScaleFor(shortUnit(unit), value)
}

// tableScales holds the magnitudes of a table's rows by unit, to choose one scale for all rows of a
// unit. A model's sizes stay out of it, since they are not compared with each other.
type tableScales map[string][]float64

func (s tableScales) add(label *result.Label, mean float64) {
	if mean != 0 && !isSize(label) {
		s[label.Unit] = append(s[label.Unit], math.Abs(mean))
	}
}

// of returns the scale for one row: the scale that its unit shares, or its own where the rows
// differ too much in size.
func (s tableScales) of(label *result.Label, mean float64) number.Scale {
	unit := label.Unit
	if means := s[unit]; len(means) > 0 && !isSize(label) {
		smallest, largest := slices.Min(means), slices.Max(means)
		// Prefer a scale in which the smallest value is at least 1, and accept one in which it is
		// 0.01. The largest value must stay below 100,000.
		for _, size := range []float64{max(smallest, min(largest, 1)), 100 * smallest} {
			if shared := scaleFor(unit, size); largest < 1e5*shared.Size && smallest >= 0.01*shared.Size {
				return shared
			}
		}
	}
	return scaleFor(unit, mean)
}

// A figureFormat writes the figures of one row, all in one scale and with the same number of
// decimals.
type figureFormat struct {
	number.Scale
	places int
}

// formatFor returns the format that suits values of about the given size.
func formatFor(s number.Scale, value float64) figureFormat {
	if s.Name == "" && value == math.Trunc(value) {
		return figureFormat{s, 0} // a count
	}
	return figureFormat{s, number.Places(value/s.Size, ifElse(value < s.Size, 3, 4))}
}

// figure writes a value without its unit.
func (format figureFormat) figure(value float64) string {
	return number.Fixed(value/format.Size, format.places)
}

// delta writes a difference with its sign and unit.
func (format figureFormat) delta(value float64) string {
	return strings.TrimSpace(number.Signed(value/format.Size, format.places) + " " + format.Name)
}

// statsCell is "197.9 ± 1.6 µs" with the number of samples.
func (format figureFormat) statsCell(label *result.Label, stats *result.Stats) cell {
	if isFixedSize(label, stats) {
		return cell{figure: format.figure(stats.Mean), unit: format.Name}
	}
	c := cell{figure: format.figure(stats.Mean), unit: format.Name, samples: max(0, stats.N)}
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
