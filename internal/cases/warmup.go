package cases

import (
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// DropWarmup drops the first n inferences, or with trace.AutoWarmup the slow start, of a raw session
// and of each of its cases. A case always keeps its last inference.
func DropWarmup(run *trace.Run, n int) error {
	for _, part := range run.Cases {
		if err := dropOwnWarmup(part, min(n, part.Inferences-1)); err != nil {
			return err
		}
	}
	return dropOwnWarmup(run, n)
}

// dropOwnWarmup looks for a slow start only as far as the inputs do not shrink, so that the steps after
// a long prompt are not mistaken for one.
func dropOwnWarmup(run *trace.Run, n int) error {
	if n != trace.AutoWarmup || run.Inputs == nil || len(run.Cases) > 0 {
		return run.DropWarmup(n)
	}
	sizes, totals, end := run.InputSizes(run.Case.Input), run.InferenceTotals(), 1
	for end < len(sizes) && sizes[end] >= sizes[end-1] {
		end++
	}
	first := min(1, trace.SlowStart(totals))
	err := run.DropWarmup(max(first, trace.SlowStart(totals[:end])))
	run.WarmupFound = true
	return err
}
