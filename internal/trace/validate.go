package trace

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// MaxValue bounds every figure, so that sums of squares stay finite. As a time it is 30,000 years.
const MaxValue = 1e18

// Validate checks a run once, after reading: something was measured, and every figure is a finite
// number that is not negative. A NaN would otherwise pass the gate, because it exceeds no threshold.
func (r *Run) Validate() error {
	fail := func(cause, cure string) error { return &diag.Error{File: r.Source, Cause: cause, Cure: cure} }
	const again = "record the trace again"
	gated := slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Gating != Informative && row.Better != Neither })
	measured, totals := false, 0
	for _, row := range r.Rows {
		if row.Value.Empty() && row.Cycles.Empty() {
			return fail(fmt.Sprintf("%s %s has no measurement", row.Scope, diag.Quote(row.Name)), again)
		}
		if row.Scope == Total {
			totals++
		}
		for _, series := range [2]Series{row.Value, row.Cycles} {
			for _, figures := range [2][]float64{series.Samples, series.Summary.figures()} {
				largest, ok := largestOf(figures)
				if !ok {
					return fail(fmt.Sprintf("%s %s has the value %v, which cannot be a measurement", row.Scope, diag.Quote(row.Name), largest), again)
				}
				measured = measured || largest > 0 && row.Better != Neither && (row.Gating != Informative || !gated)
			}
		}
	}
	switch {
	case len(r.Rows) == 0:
		return fail("the trace holds no measurement", "run the model at least once while profiling")
	case !measured:
		return fail("every time in the trace is 0, so nothing was measured", "check the profiling level and "+again)
	case totals > 1:
		return fail("the run has more than one total", again)
	}
	return nil
}

// largestOf returns the largest figure, or the first that cannot be a measurement and false.
func largestOf(figures []float64) (largest float64, ok bool) {
	for _, v := range figures {
		if !(v >= 0 && v <= MaxValue) {
			return v, false
		}
		if v > largest {
			largest = v
		}
	}
	return largest, true
}

// figures lists the numbers that a summary knows.
func (s *Summary) figures() []float64 {
	if s == nil {
		return nil
	}
	figures := []float64{s.Mean}
	for _, field := range s.optional() {
		if *field != nil {
			figures = append(figures, **field)
		}
	}
	return figures
}
