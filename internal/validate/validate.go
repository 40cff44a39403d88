// Package validate checks that runs can be judged: each one by itself, and the runs of a side together.
package validate

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const recordAgain = "record the trace again"

// Run checks a run once, after reading: every figure is a finite number that is not negative, and
// something was measured. A NaN would otherwise pass the gate, because it exceeds no threshold.
func Run(run *trace.Run) error {
	fail := func(cause string) error { return &diag.Error{File: run.Source, Cause: cause, Cure: recordAgain} }
	totals := 0
	for _, row := range run.Rows {
		if row.Value.Empty() && row.Cycles.Empty() {
			return fail(fmt.Sprintf("%s %s has no measurement", row.Scope, diag.Quote(row.Name)))
		}
		if row.Scope == trace.Total {
			totals++
		}
		for _, figures := range figuresOf(row) {
			for _, v := range figures {
				if !(v >= 0 && v <= trace.MaxValue) {
					return fail(fmt.Sprintf("%s %s has the value %v, which cannot be a measurement", row.Scope, diag.Quote(row.Name), v))
				}
			}
		}
	}
	if err := Measured(run); err != nil || totals <= 1 {
		return err
	}
	return fail("the run has more than one total")
}

// Measured checks that a row which can fail the gate has a figure above 0. In a run without such
// rows, any row with a direction will do.
func Measured(run *trace.Run) error {
	if len(run.Rows) == 0 {
		return &diag.Error{File: run.Source, Cause: "the trace holds no measurement", Cure: "run the model at least once while profiling"}
	}
	anyGated := slices.ContainsFunc(run.Rows, func(row *trace.Row) bool { return row.Gating != trace.Informative && row.Better != trace.Neither })
	for _, row := range run.Rows {
		if row.Better == trace.Neither || anyGated && row.Gating == trace.Informative {
			continue
		}
		for _, figures := range figuresOf(row) {
			if slices.ContainsFunc(figures, func(v float64) bool { return v > 0 }) {
				return nil
			}
		}
	}
	return &diag.Error{File: run.Source, Cause: "every time in the trace is 0, so nothing was measured", Cure: "check the profiling level and " + recordAgain}
}

func figuresOf(row *trace.Row) [4][]float64 {
	return [4][]float64{row.Value.Samples, row.Value.Summary.Figures(), row.Cycles.Samples, row.Cycles.Summary.Figures()}
}
