package baseline

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const otherShapes = "has other shapes"

// graphChange returns one way in which the added runs of a case have another graph than the stored ones, or ""
// if there is none. However little time it takes, a change counts if all the runs of each side agree on it.
//
// Only operators are compared, since a library may choose other kernels in each process.
func graphChange(stored, added []*trace.Run) string {
	const weightTolerance = 0.01
	if added[0].Independent {
		return ""
	}
	if a, b := stored[len(stored)-1].WeightBytes(), added[0].WeightBytes(); min(a, b) > 0 && math.Abs(a-b) > weightTolerance*a {
		return "its weights have another size"
	}
	if trace.ShapesDiffer(trace.InputOf(stored), trace.InputOf(added)) {
		return "its input has other shapes"
	}
	runs := slices.Concat(stored, added)
	// A run of several inputs that is kept as one workload has the shapes of just one of them.
	hasShapes := !slices.ContainsFunc(runs, func(run *trace.Run) bool { return run.Unsplit && trace.ShapeVaries(run.Case.Input) })
	times := slice.Map(runs, operatorTime)
	for _, column := range trace.Columns(runs) {
		if column.Scope != trace.Operator {
			continue
		}
		steady := true
		for i, row := range column.Runs {
			steady = steady && (row == nil && !runs[i].Partial || row != nil && isSteady(row, runs[i], times[i]))
		}
		how := operatorChange(column.Runs[:len(stored)], column.Runs[len(stored):], runs[0].Capture)
		if steady && how != "" && (hasShapes || how != otherShapes) {
			return diag.Quote(column.Name) + " " + how
		}
	}
	return ""
}

func operatorTime(run *trace.Run) (sum float64) {
	for _, row := range run.Operators() {
		sum += shownMean(row)
	}
	return sum
}

// isSteady reports whether an operator is a fixed part of the model. A trace of a running program also has rows
// that come and go, such as allocations and polling, and these miss some inferences. Where there is only one
// inference to tell by, a row must take some share of the time instead.
func isSteady(row *trace.Row, run *trace.Run, operatorTime float64) bool {
	const minShare = 0.01
	series, _ := row.Shown()
	switch {
	case row.Is(trace.Wait) || row.Once || row.Calls != math.Trunc(row.Calls):
		return false
	case run.Capture || run.Inferences == 1:
		return series.Mean() >= minShare*operatorTime
	}
	return row.Calls == 1 || !slices.Contains(series.Samples, 0) // a fast node can take 0 us
}

// operatorChange compares an operator's rows in the stored and the added runs. A row is nil where a run lacks it.
func operatorChange(before, after []*trace.Row, capture bool) string {
	absent := func(rows []*trace.Row) bool {
		return !slices.ContainsFunc(rows, func(row *trace.Row) bool { return row != nil })
	}
	inAllBefore, inAllAfter := !slices.Contains(before, nil), !slices.Contains(after, nil)
	switch {
	case inAllAfter && absent(before):
		return "is new"
	case inAllBefore && absent(after):
		return "is gone"
	case !inAllBefore || !inAllAfter:
		return ""
	case !capture && differs(before, after, func(row *trace.Row) float64 { return row.Calls }): // a capture's counts grow with its length
		return "runs another number of times"
	}
	return nodeChange(before, after)
}

// nodeChange compares what the traces say about an operator, apart from how often and how long it ran.
func nodeChange(before, after []*trace.Row) string {
	shape := func(rows []*trace.Row) (merged string) {
		for _, row := range rows {
			merged = trace.MergeShapes(merged, row.Shape)
		}
		return merged
	}
	switch {
	case differs(before, after, func(row *trace.Row) string { return row.Type }):
		return "has another type"
	case differs(before, after, func(row *trace.Row) string { return row.Precision }):
		return "has another precision"
	case differs(before, after, func(row *trace.Row) string { return row.Provider }):
		return "runs on another provider"
	case trace.ShapesDiffer(shape(before), shape(after)):
		return otherShapes
	}
	return ""
}

// differs reports whether each side has one known value of a field, and the two are not the same.
func differs[T comparable](before, after []*trace.Row, field func(*trace.Row) T) bool {
	var unknown T
	agree := func(rows []*trace.Row) bool {
		return !slices.ContainsFunc(rows, func(row *trace.Row) bool { return field(row) == unknown || field(row) != field(rows[0]) })
	}
	return field(before[0]) != field(after[0]) && agree(before) && agree(after)
}
