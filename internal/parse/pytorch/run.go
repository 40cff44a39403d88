package pytorch

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// pairBeginAndEnd merges each B event and its E event into one span, and counts those without a partner.
func (t *timeline) pairBeginAndEnd(spans []events.Span) (paired []events.Span, unmatched int) {
	if !slices.ContainsFunc(spans, func(s events.Span) bool { return s.Dur < 0 }) {
		return spans, 0
	}
	slices.SortStableFunc(spans, func(a, b events.Span) int { return cmp.Compare(a.Start, b.Start) })
	var open []int
	for i, s := range spans {
		switch {
		case s.Dur == spanBegin:
			open = append(open, i)
		case s.Dur == spanEnd && len(open) == 0:
			unmatched++
		case s.Dur == spanEnd:
			begin := &spans[open[len(open)-1]]
			begin.Dur, open = s.Start-begin.Start, open[:len(open)-1]
			if t.labels[begin.Label].role == roleStep {
				t.kineto.steps = append(t.kineto.steps, *begin)
			}
		}
	}
	return slices.DeleteFunc(spans, func(s events.Span) bool { return s.Dur < 0 }), unmatched + len(open)
}

func (t *timeline) finishRun() (*trace.Run, error) {
	run := &trace.Run{Format: chromeFormat, Inferences: 1}
	threads, unmatched := make([][]events.Span, len(t.threads.All)), 0
	for i, thread := range t.threads.All {
		spans, left := t.pairBeginAndEnd(thread.Take())
		threads[i], unmatched = spans, unmatched+left
	}
	if unmatched > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d B or E events have no matching event and were left out", unmatched))
	}
	steps, err := t.inferences(threads)
	if err != nil {
		return nil, err
	}
	t.kineto.launches = make([]launch, 0, t.kineto.launchCount)
	for _, spans := range threads {
		t.sumSelfTimes(spans, steps)
	}
	slices.SortFunc(t.kineto.launches, byLink)
	for _, spans := range threads {
		t.sumKernels(spans, steps)
	}
	for _, l := range t.labels {
		if l.row != nil {
			l.row.Attrs = l.launchers.Attrs()
		}
	}
	kept := t.keptSteps(len(steps))
	if run.Rows = t.Finish(kept); len(t.kineto.steps) > 0 {
		run.Inferences, run.Rows = len(kept), append([]*trace.Row{events.TotalOf(stepEvent, steps[:len(kept)])}, run.Rows...)
	} else {
		run.Warm = true
		run.Warnings = append(run.Warnings, "the trace marks no inferences, so each time is a sum over all of it; record the same work on both sides")
	}
	if peak := t.memory.peakRow(steps[:len(kept)]); peak != nil && len(run.Rows) > 0 {
		run.Rows = append(run.Rows, peak)
	}
	if t.kineto.detected {
		t.kineto.describe(run)
	}
	return run, nil
}

// sumSelfTimes adds the self time of each operator of one thread to the step in which it starts. It also
// records the step and the operator of each launch.
func (t *timeline) sumSelfTimes(spans, steps []events.Span) {
	stack := events.Stack[*label]{Budget: t.Budget, Done: func(s events.Span, _ *label, self int64) {
		t.addTo(events.SpanAt(steps, s.Start, 0), steps, s, self)
	}}
	slices.SortStableFunc(spans, events.ParentsFirst)
	for _, s := range spans {
		l := t.labels[s.Label]
		if l.role != roleLaunch && !t.kineto.isOperator(l.role) {
			continue
		}
		parent, nested := stack.Parent(func(outer events.Span, _ *label) bool { return t.encloses(outer, s) })
		if l.role != roleLaunch {
			stack.Add(s, l, s.Dur != 0)
			continue
		}
		call := launch{link: s.Link, step: int32(events.SpanAt(steps, s.Start, 0)), operator: -1}
		if nested {
			call.operator = parent.id
		}
		t.kineto.launches = append(t.kineto.launches, call)
	}
	stack.Close()
}

// encloses reports whether a later span lies inside an earlier one. Spans that only overlap, as on a lane
// of asynchronous work, each keep their full time.
func (t *timeline) encloses(outer, inner events.Span) bool {
	if t.kineto.detected && inner.Start < outer.End() { // rounding can make a child end 1 µs after its parent
		outer.Dur += events.ClockTick
	}
	return inner.End() <= outer.End()
}

// addTo adds dur to the span's row in the given step. It does nothing for step -1.
func (t *timeline) addTo(step int, steps []events.Span, s events.Span, dur int64) {
	if step < 0 {
		return
	}
	l := t.labels[s.Label]
	if l.row == nil {
		l.row = t.NewRow(trace.Row{Scope: trace.Operator, Name: l.name})
		if l.role == roleKernel {
			l.row.Scope, l.row.Device = trace.Kernel, trace.GPU
		}
	}
	t.Add(l.row, step, s.Start, dur)
	t.NoteStart(l.row, step, s.Start-steps[step].Start)
}

// inferences returns the steps in order or, if there are none, one that holds every span.
func (t *timeline) inferences(threads [][]events.Span) ([]events.Span, error) {
	if steps := t.kineto.steps; len(steps) > 0 {
		slices.SortFunc(steps, events.ParentsFirst)
		for i := 1; i < len(steps); i++ {
			if steps[i].Start < steps[i-1].End() && steps[i].Link != steps[i-1].Link {
				return nil, t.In.Fail(0, "the steps of several processes overlap", "give the trace of one rank, not a merged one")
			}
		}
		return steps, nil
	}
	all := events.Span{Start: math.MaxInt64}
	for _, spans := range threads {
		for _, s := range spans {
			all.Start = min(all.Start, s.Start)
		}
	}
	all.Dur = events.MaxTimestamp*1000 - all.Start
	return []events.Span{all}, nil
}

// sumKernels adds each kernel to the step that launched it, although it often runs during a later one.
func (t *timeline) sumKernels(spans, steps []events.Span) {
	for _, s := range spans {
		l := t.labels[s.Label]
		if l.role != roleKernel {
			continue
		}
		step := events.SpanAt(steps, s.Start, 0)
		if i, ok := slices.BinarySearchFunc(t.kineto.launches, launch{link: s.Link}, byLink); ok && s.Link != 0 {
			call := t.kineto.launches[i]
			if step = int(call.step); call.operator >= 0 && step >= 0 {
				l.launchers.Add(t.labels[call.operator].name)
			}
		}
		t.addTo(step, steps, s, s.Dur)
	}
}

func byLink(a, b launch) int { return cmp.Compare(a.link, b.link) }

// keptSteps lists the steps, without those at the end in which no operator ran. The profiler opens a new
// step just before it stops.
func (t *timeline) keptSteps(steps int) []int {
	worked := map[trace.Scope]int{}
	for _, row := range t.Rows {
		worked[row.Scope] = max(worked[row.Scope], len(row.Sums))
	}
	kept := make([]int, cmp.Or(worked[trace.Operator], worked[trace.Kernel], steps))
	for i := range kept {
		kept[i] = i
	}
	return kept
}
