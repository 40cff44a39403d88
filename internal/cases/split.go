// Package cases finds the workloads in a side's runs, and pairs those of two sides.
//
// While a file is loaded, Split parts its inferences by phase and input shape (split.go, phases.go), and
// gives each case its own warmup (warmup.go). Later, with all runs at hand, the runs of one case are
// gathered by their graphs (gather.go, graph.go) and their files' names (label.go, sessions.go). They
// are paired with the other side's (pair.go, partners.go, cold.go), and named (name.go). Inputs of too
// many shapes are pooled, and cut into a few ranges of size (pool.go).
package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Split finds the cases in a raw run. A run of several gets its Cases, each without its warmup, and any
// other gets its Case. warmup is the number of inferences that the user wants dropped, or trace.AutoWarmup.
func Split(run *trace.Run, warmup int) {
	var groups []group
	if !run.Warm && len(run.Inputs) > 0 && len(run.Inputs) == len(run.InferenceTotals()) {
		groups = groupInferences(run.Inputs)
	}
	if len(groups) == 1 {
		run.Case.Phase = groups[0].phase
	}
	if len(groups) <= 1 {
		summarize(run)
		return
	}
	skipped := 0
	for _, g := range groups {
		if g.isWarmup(warmup, groups) {
			skipped += len(g.inferences)
			continue
		}
		part := run.Pick(g.inferences)
		part.Case.Phase = g.phase
		summarize(part)
		_ = DropWarmup(part, g.warmup(warmup)) // it fails only if no inference would remain
		part.Warmup, skipped = part.Warmup+skipped, 0
		run.Cases = append(run.Cases, part)
	}
	// As one workload, the rows keep the shapes of their first executions. Shapes that cover all cases
	// would vary in every dimension, and show no change.
	for _, row := range run.Rows {
		row.Work = nil
	}
	summarize(run)
}

// summarize gives a raw run the input, and each row the shape and calls, that cover all its
// inferences. It drops the rows that never ran.
func summarize(run *trace.Run) {
	setInputs(run, withoutRepeats(run.Inputs))
	run.Rows = slices.DeleteFunc(run.Rows, func(row *trace.Row) bool {
		if row.Work == nil {
			return false
		}
		shape, calls, last := "", 0.0, ""
		for _, work := range row.Work {
			if calls += work.Calls; work.Shape != last {
				shape, last = trace.MergeShapes(shape, work.Shape), work.Shape
			}
		}
		row.Shape, row.Calls, row.Work = shape, calls/float64(len(row.Work)), nil
		return calls == 0
	})
}

func setInputs(run *trace.Run, inputs []string) {
	run.Case.Input, run.Inputs = "", nil
	for _, input := range inputs {
		run.Case.Input = trace.MergeShapes(run.Case.Input, input)
	}
	if trace.ShapeVaries(run.Case.Input) {
		run.Inputs = inputs
	}
}

// withoutRepeats leaves out each input that is always empty, or always has the shape of an earlier one.
// What remains is the same however many layers a cache has, and whether or not a mask is given.
func withoutRepeats(inputs []string) []string {
	distinct := slice.Distinct(inputs)
	lists := slice.Map(distinct, trace.Tensors)
	if len(lists) == 0 || slices.ContainsFunc(lists, func(list []string) bool { return len(list) != len(lists[0]) }) {
		return inputs
	}
	kept, seen := make([][]string, len(lists)), map[string]bool{}
	for slot := range lists[0] {
		shapes := slice.Map(lists, func(list []string) string { return list[slot] })
		key := trace.JoinTensors(shapes)
		if !seen[key] && slices.ContainsFunc(shapes, func(shape string) bool { return !isEmpty(shape) }) {
			for i, shape := range shapes {
				kept[i] = append(kept[i], shape)
			}
		}
		seen[key] = true
	}
	shorter := slice.Map(kept, trace.JoinTensors)
	return slice.Map(inputs, func(input string) string {
		i, _ := slices.BinarySearch(distinct, input)
		return shorter[i]
	})
}

func isEmpty(tensor string) bool { return trace.Elements(tensor) == 0 }
