package qnn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// AddRows builds the rows that the CSV would give, and puts them below the runtime's own.
func (r *embeddedReader) AddRows(run *trace.Run, inferences []events.Span, incomplete bool) error {
	r.endExecution()
	kept := r.within(r.placeExecutions(inferences, incomplete))
	if lost := r.executions - kept.executions; lost > 0 && !incomplete {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d of QNN's %d executions lie in no inference and were left out", lost, r.executions))
	}
	if kept.executions == 0 {
		run.Rows = append(run.Rows, r.once...)
		return nil
	}
	graphs := kept.findGraphs()
	if lacking := kept.countLacking(run); lacking > 0 {
		return r.in.Fail(0, fmt.Sprintf("in %d of %d inferences a QNN partition ran and left no events of its operators, so their cost is unknown", lacking, len(inferences)),
			"keep QNN's profiling on for the whole session, and check that the file is complete")
	}
	for _, g := range graphs {
		g.calls = max(1, g.executions/len(inferences))
	}
	own, err := kept.buildRows(r.in, graphs, len(inferences))
	if err != nil {
		return err
	}
	for _, row := range own.Rows {
		embed(row)
	}
	for key, value := range own.Facts {
		run.SetFact(key, value)
	}
	run.Rows, run.Warnings = slices.Concat(run.Rows, own.Rows, r.once), append(run.Warnings, own.Warnings...)
	return nil
}

// placeExecutions returns the inference of each execution, or -1. That is the one in which it began. Where the
// times cannot tell, and every graph ran once for each inference, it goes by their order as the CSV does.
func (r *embeddedReader) placeExecutions(inferences []events.Span, incomplete bool) []int {
	places := slice.Map(r.starts, func(start int64) int { return events.SpanAt(inferences, start, events.ClockTick) })
	if incomplete || !slices.Contains(places, -1) && !events.AnyOverlap(inferences) {
		return places
	}
	counts, inOrder := map[string]int{}, make([]int, 0, r.executions)
	for seq := range r.replay {
		inOrder = append(inOrder, counts[seq.events[0].graph])
		counts[seq.events[0].graph]++
	}
	for _, count := range counts {
		if count != len(inferences) {
			return places
		}
	}
	return inOrder
}

// within returns the executions that have a place.
func (r *embeddedReader) within(places []int) *pendingRun {
	kept, i := newPendingRun(), 0
	for seq, values := range r.replay {
		if places[i] >= 0 {
			kept.recordEvents(seq.events, values)
			kept.inferenceOf = append(kept.inferenceOf, places[i])
		}
		i++
	}
	return kept
}

// countLacking counts the inferences in which a QNN partition ran without an execution, or without the operators that
// its graph has elsewhere. Those would count as 0, which is true only of a partition in a branch that was not taken.
func (r *pendingRun) countLacking(run *trace.Run) int {
	unexplained := make([]int, run.Inferences)
	for _, row := range run.Operators() {
		for i, sample := range row.Value.Samples {
			if sample > 0 && row.Is(trace.Opaque) && strings.HasPrefix(row.Provider, "QNN") {
				unexplained[i]++
			}
		}
	}
	detailed, places := map[*graph]bool{}, r.inferenceOf
	for _, seq := range r.sequences {
		detailed[seq.graph] = detailed[seq.graph] || len(seq.operators) > 0
	}
	for seq := range r.replay {
		if len(seq.operators) > 0 || !detailed[seq.graph] {
			unexplained[places[0]]--
		}
		places = places[1:]
	}
	return len(slice.Where(unexplained, func(n int) bool { return n > 0 }))
}

// embed fits a row of QNN's into a run that has a total and operators of its own, one of which is the whole graph.
func embed(row *trace.Row) {
	row.SetRole(trace.HostCall, false)
	switch row.Scope {
	case trace.Operator:
		row.Scope = trace.Kernel
	case trace.Total:
		if row.Scope = trace.Metric; !row.Value.Empty() {
			row.Cycles = trace.Series{} // a total is judged in time, and a metric would be in cycles
		}
		if (&event{name: row.Name, unit: trace.Microseconds}).totalRank() < backendTotalRank {
			row.Gating = trace.Informative // it includes set-up, and the partition's own row has the same time
		}
	}
}
