package onnxruntime

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// buildRun returns the session's run, or nil if it completed no inference.
func (s *session) buildRun(cut bool) (*trace.Run, error) {
	run := &trace.Run{}
	warn := func(format string, args ...any) { run.Warnings = append(run.Warnings, fmt.Sprintf(format, args...)) }
	slices.SortStableFunc(s.runs, events.ParentsFirst)
	if shared := s.sumRemaining(cut || s.eventCount == eventLimit); shared {
		warn("inferences overlap and share worker threads, so operators may be counted in the wrong one; profile one caller at a time")
	}
	runs := slices.DeleteFunc(s.runs, func(r events.Span) bool { return cut && s.eventsFollowRun && r.End() > s.lastStart })
	if len(runs) == 0 {
		return nil, nil
	}
	switch {
	case s.eventCount == eventLimit:
		warn("ONNX Runtime stopped recording at its limit of %d events, so only the first %d inferences are here; record fewer", eventLimit, len(runs))
	case s.nodesOutsideRuns > 0:
		warn("an unfinished inference was left out: no model_run covers %d of the node events", s.nodesOutsideRuns)
	case len(runs) < len(s.hasNodes):
		warn("an unfinished inference was left out")
	}
	runs = s.dropEmptyRuns(runs, warn)
	if len(s.inits) > 1 {
		warn("%d sessions share this profile and their inferences cannot be told apart; give each its own file", len(s.inits))
	}
	s.addRows(run, runs)
	if err := s.provider.AddRows(run, runs, cut || s.nodesOutsideRuns > 0); err != nil {
		return nil, err
	}
	describeDevices(run)
	s.addLoadTimes(run)
	s.setup.describe(run)
	return run, nil
}

// sumRemaining sums the events that the threads still hold. A thread with model_run events is a caller,
// and its events belong to its own inferences. Any other is a worker, and its events may belong to any.
// shared means that inferences overlap, so a worker's events cannot be assigned with certainty.
func (s *session) sumRemaining(incomplete bool) (shared bool) {
	var workers []*thread
	callers := 0
	for _, thread := range append(s.threads.All, &s.device) {
		if slices.SortStableFunc(thread.runs, events.ParentsFirst); len(thread.runs) > 0 {
			s.sumEvents(thread, thread.held.Take(), thread.runs)
			callers++
		} else if thread.held.Count > 0 {
			workers = append(workers, thread)
		}
	}
	for _, thread := range workers {
		spans, runs := thread.held.Take(), s.runs
		if incomplete && slices.ContainsFunc(spans, s.isCounted) {
			runs = nil // the thread is really a caller, whose first inference did not finish
		}
		s.sumEvents(thread, spans, runs)
	}
	return callers > 1 && len(workers) > 0 && events.AnyOverlap(s.runs)
}

// isCounted reports whether the event's node has already been counted in the inference at the event's
// time.
func (s *session) isCounted(event events.Span) bool {
	row, at := s.nodes[event.Label].row, events.SpanAt(s.runs, event.Start, events.ClockTick)
	if row == nil || row.Scope != trace.Operator || at < 0 {
		return false
	}
	inference := int(s.runs[at].Label)
	return inference < len(row.Sums) && row.Sums[inference] > 0
}

// dropEmptyRuns leaves out the inferences in which no node ran, whose zeros would lower every mean. If
// most are empty, as when a captured GPU graph is replayed, it leaves out the operators instead.
func (s *session) dropEmptyRuns(runs []events.Span, warn func(string, ...any)) []events.Span {
	busy := slices.DeleteFunc(slices.Clone(runs), func(r events.Span) bool { return !s.hasNodes[r.Label] })
	idle := len(runs) - len(busy)
	switch {
	case idle == 0 || len(busy) == 0:
		return runs
	case idle <= len(busy):
		warn("%d of %d inferences ran no node and were left out", idle, len(runs))
		return busy
	}
	warn("only %d of %d inferences have node events, so operators are left out; turn off graph capture to see them", len(busy), len(runs))
	s.Rows = slices.DeleteFunc(s.Rows, func(row *events.Row) bool { return row.Scope == trace.Operator })
	return runs
}

// addRows fills in the run: its total, its operators and kernels, and its inputs and sizes.
func (s *session) addRows(run *trace.Run, runs []events.Span) {
	order := make([]int, len(runs))
	for i, r := range runs {
		order[i] = int(r.Label)
	}
	for _, node := range s.nodes {
		if node.row != nil {
			node.row.Attrs = node.launchers.Attrs()
		}
	}
	run.Inferences, run.Rows = len(runs), append([]*trace.Row{events.TotalOf(runEvent, runs)}, s.Finish(order)...)
	s.dropUnneededBars()
	var operators []*events.Row
	for _, row := range s.Rows {
		if row.Value.Empty() { // it ran in none of these inferences
			continue
		}
		if len(runs) < len(s.hasNodes) {
			row.Calls = callsIn(row, order)
		}
		if s.describeWork(row, order); row.Scope == trace.Operator {
			operators = append(operators, row)
		}
	}
	run.Inputs, run.Rows = s.modelInputs(operators, order), append(run.Rows, s.sizeRows(operators, order)...)
}

// describeDevices counts the partitions, and says what the profile does not show of their work.
func describeDevices(run *trace.Run) {
	kernels := slices.ContainsFunc(run.Rows, func(row *trace.Row) bool { return row.Scope == trace.Kernel })
	launchesOnly := false
	for _, row := range run.Rows {
		if row.Is(trace.Opaque) && row.Device != trace.CPU {
			run.Partitions++
			row.SetRole(trace.Opaque, !kernels)
		}
		launchesOnly = launchesOnly || row.Device == trace.GPU && !kernels
	}
	if launchesOnly {
		run.Warnings = append(run.Warnings, "the profile has no GPU kernels, so an operator's time may cover only its launch; rely on the total")
	}
}

func (s *session) addLoadTimes(run *trace.Run) {
	for i, samples := range [][]float64{s.loads, s.inits} {
		if len(samples) > 0 {
			run.Rows = append(run.Rows, summary.InfoRow([]string{loadEvent, initEvent}[i], summary.Samples(samples...)))
		}
	}
}
