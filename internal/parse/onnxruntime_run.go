package parse

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// finish returns the session's run, or nil if it completed no inference.
func (s *ortSession) finish(cut bool) *trace.Run {
	run := &trace.Run{}
	warn := func(format string, args ...any) { run.Warnings = append(run.Warnings, fmt.Sprintf(format, args...)) }
	slices.SortStableFunc(s.runs, parentsFirst)
	if shared := s.settleAll(cut || s.events == ortEventLimit); shared {
		warn("inferences overlap and share worker threads, so operators may be counted in the wrong one; profile one caller at a time")
	}
	runs := slices.DeleteFunc(s.runs, func(r span) bool { return cut && s.trailing && r.end() > s.lastStart })
	if len(runs) == 0 {
		return nil
	}
	switch {
	case s.events == ortEventLimit:
		warn("ONNX Runtime stopped recording at its limit of %d events, so only the first %d inferences are here; record fewer", ortEventLimit, len(runs))
	case s.strays > 0:
		warn("an unfinished inference was left out: no model_run covers %d of the node events", s.strays)
	case len(runs) < len(s.busy):
		warn("an unfinished inference was left out")
	}
	runs = s.withNodes(runs, warn)
	if len(s.inits) > 1 {
		warn("%d sessions share this profile and their inferences cannot be told apart; give each its own file", len(s.inits))
	}
	s.fill(run, runs)
	return run
}

// settleAll sums what the threads still hold. A caller's thread works for its own inferences, and
// any other for all. It reports whether that left the choice among several.
func (s *ortSession) settleAll(incomplete bool) (shared bool) {
	var workers []*ortThread
	callers := 0
	for _, thread := range append(s.threads.all, &s.device) {
		if slices.SortStableFunc(thread.runs, parentsFirst); len(thread.runs) > 0 {
			s.settle(thread.held.take(), thread.runs)
			callers++
		} else if thread.held.count > 0 {
			workers = append(workers, thread)
		}
	}
	for _, thread := range workers {
		events, runs := thread.held.take(), s.runs
		if incomplete && slices.ContainsFunc(events, s.isCounted) {
			runs = nil // a caller after all, whose first inference did not finish
		}
		s.settle(events, runs)
	}
	return callers > 1 && len(workers) > 0 && overlap(s.runs)
}

// isCounted reports whether the event's node has already run in the inference of that time.
func (s *ortSession) isCounted(event span) bool {
	row, at := s.nodes[event.label].row, spanAt(s.runs, event.start, tick)
	if row == nil || row.Scope != trace.Operator || at < 0 {
		return false
	}
	inference := int(s.runs[at].label)
	return inference < len(row.sums) && row.sums[inference] > 0
}

// withNodes leaves out inferences in which no node ran, whose zeros would lower every mean.
// Where most are so, as a captured GPU graph is replayed without its nodes, the nodes go instead.
func (s *ortSession) withNodes(runs []span, warn func(string, ...any)) []span {
	busy := slices.DeleteFunc(slices.Clone(runs), func(r span) bool { return !s.busy[r.label] })
	idle := len(runs) - len(busy)
	switch {
	case idle == 0 || len(busy) == 0:
		return runs
	case idle <= len(busy):
		warn("%d of %d inferences ran no node and were left out", idle, len(runs))
		return busy
	}
	warn("only %d of %d inferences have node events, so operators are left out; turn off graph capture to see them", len(busy), len(runs))
	s.rows = slices.DeleteFunc(s.rows, func(row *tallied) bool { return row.Scope == trace.Operator })
	return runs
}

// fill gives the run its rows.
func (s *ortSession) fill(run *trace.Run, runs []span) {
	order := make([]int, len(runs))
	for i, r := range runs {
		order[i] = int(r.label)
	}
	for _, node := range s.nodes {
		if node.row != nil {
			node.row.Attrs = node.launchers.attrs()
		}
	}
	run.Inferences, run.Rows = len(runs), append([]*trace.Row{spanTotal(ortRun, runs)}, s.tally.finish(order)...)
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
		run.Warnings = append(run.Warnings, "the profile has no GPU kernels, so an operator's time may be only that of its launch; the total is the figure to trust")
	}
	for i, samples := range [][]float64{s.loads, s.inits} {
		if len(samples) > 0 {
			run.Rows = append(run.Rows, aside([]string{ortLoad, ortInit}[i], samplesOf(samples...)))
		}
	}
}
