// Package validate checks that runs can be judged: each one by itself, and the runs of a side together.
package validate

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Run checks a run once, after reading: something was measured, and every figure is a finite
// number that is not negative. A NaN would otherwise pass the gate, because it exceeds no threshold.
func Run(r *trace.Run) error {
	fail := func(cause, cure string) error { return &diag.Error{File: r.Source, Cause: cause, Cure: cure} }
	const again = "record the trace again"
	gated := slices.ContainsFunc(r.Rows, func(row *trace.Row) bool { return row.Gating != trace.Informative && row.Better != trace.Neither })
	measured, totals := false, 0
	for _, row := range r.Rows {
		if row.Value.Empty() && row.Cycles.Empty() {
			return fail(fmt.Sprintf("%s %s has no measurement", row.Scope, diag.Quote(row.Name)), again)
		}
		if row.Scope == trace.Total {
			totals++
		}
		for _, series := range [2]trace.Series{row.Value, row.Cycles} {
			for _, figures := range [2][]float64{series.Samples, series.Summary.Figures()} {
				largest, ok := largestOf(figures)
				if !ok {
					return fail(fmt.Sprintf("%s %s has the value %v, which cannot be a measurement", row.Scope, diag.Quote(row.Name), largest), again)
				}
				measured = measured || largest > 0 && row.Better != trace.Neither && (row.Gating != trace.Informative || !gated)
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
		if !(v >= 0 && v <= trace.MaxValue) {
			return v, false
		}
		if v > largest {
			largest = v
		}
	}
	return largest, true
}
