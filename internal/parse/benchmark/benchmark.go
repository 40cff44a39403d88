// Package benchmark reads lists of separate benchmarks, whose times do not add up to a model's: Google
// Benchmark, PyTorch's operator_benchmark ("opbench"), and torch_musa's fork of it.
package benchmark

import (
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// medians returns the series of a case that reports one median each time it is run.
func medians(values ...float64) trace.Series {
	if len(values) != 1 {
		return summary.Samples(values...)
	}
	return trace.Series{Summary: &trace.Summary{Mean: values[0], Median: new(values[0])}}
}

// newRun returns a run of separate benchmarks, whose harness has done the warmup.
func newRun(rows []*trace.Row) *trace.Run {
	return &trace.Run{Warm: true, Independent: true, Rows: rows}
}
