package parse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// pairHalves replaces each B event and its E by one span, and counts the halves left over.
func (t *timeline) pairHalves(spans []span) (paired []span, unmatched int) {
	if !slices.ContainsFunc(spans, func(s span) bool { return s.dur < 0 }) {
		return spans, 0
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var open []int
	for i, s := range spans {
		switch {
		case s.dur == spanBegin:
			open = append(open, i)
		case s.dur == spanEnd && len(open) == 0:
			unmatched++
		case s.dur == spanEnd:
			begin := &spans[open[len(open)-1]]
			begin.dur, open = s.start-begin.start, open[:len(open)-1]
			if t.labels[begin.label].role == roleStep {
				t.torch.steps = append(t.torch.steps, *begin)
			}
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return s.dur < 0 }), unmatched + len(open)
}

func (t *timeline) finishRun() (*trace.Run, error) {
	run := &trace.Run{Format: chromeFormat, Inferences: 1}
	threads, unmatched := make([][]span, len(t.threads.all)), 0
	for i, thread := range t.threads.all {
		spans, left := t.pairHalves(thread.take())
		threads[i], unmatched = spans, unmatched+left
	}
	if unmatched > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d B or E events have no partner and were left out", unmatched))
	}
	steps, err := t.inferences(threads)
	if err != nil {
		return nil, err
	}
	t.torch.launches = make([]launch, 0, t.torch.launchCount)
	for _, spans := range threads {
		t.sumSelfTimes(spans, steps)
	}
	slices.SortFunc(t.torch.launches, byLink)
	for _, spans := range threads {
		t.sumKernels(spans, steps)
	}
	for _, l := range t.labels {
		if l.row != nil {
			l.row.Attrs = l.launchers.attrs()
		}
	}
	kept := t.keptSteps(len(steps))
	if run.Rows = t.finish(kept); len(t.torch.steps) > 0 {
		run.Inferences, run.Rows = len(kept), append([]*trace.Row{spanTotal(torchStep, steps[:len(kept)])}, run.Rows...)
	} else {
		run.Warm = true
		run.Warnings = append(run.Warnings, "the trace marks no inferences, so each time is a sum over all of it; record the same work on both sides")
	}
	if t.torch.seen {
		t.torch.describe(run)
	}
	return run, nil
}

// sumSelfTimes adds each operator of one thread, less the operators directly inside it, to the
// step in which it starts.
func (t *timeline) sumSelfTimes(spans, steps []span) {
	type frame struct {
		span
		self int64
	}
	var open []frame
	leave := func() {
		f := open[len(open)-1]
		open = open[:len(open)-1]
		t.addTo(spanAt(steps, f.start, 0), steps, f.span, max(f.self, 0))
	}
	slices.SortStableFunc(spans, parentsFirst)
	for _, s := range spans {
		role := t.labels[s.label].role
		if role != roleLaunch && !t.torch.isOperator(role) {
			continue
		}
		for len(open) > 0 && !t.encloses(open[len(open)-1].span, s) {
			leave()
		}
		if role == roleLaunch {
			call := launch{link: s.link, step: int32(spanAt(steps, s.start, 0)), operator: -1}
			if len(open) > 0 {
				call.operator = open[len(open)-1].label
			}
			t.torch.launches = append(t.torch.launches, call)
			continue
		}
		if len(open) > 0 {
			open[len(open)-1].self -= s.dur
		}
		if s.dur == 0 || !t.room.nest(len(open)) {
			t.addTo(spanAt(steps, s.start, 0), steps, s, s.dur)
		} else {
			open = append(open, frame{s, s.dur})
		}
	}
	for len(open) > 0 {
		leave()
	}
}

// encloses reports whether a later span lies inside an earlier one. Those that only overlap, as on
// a lane of asynchronous work, each keep their time.
func (t *timeline) encloses(outer, inner span) bool {
	if t.torch.seen && inner.start < outer.end() { // whole microseconds can push a child out by one
		outer.dur += tick
	}
	return inner.end() <= outer.end()
}

// addTo counts a span's time in a step, or in none for -1.
func (t *timeline) addTo(step int, steps []span, s span, dur int64) {
	if step < 0 {
		return
	}
	l := t.labels[s.label]
	if l.row == nil {
		l.row = t.newRow(trace.Row{Scope: trace.Operator, Name: l.name})
		if l.role == roleKernel {
			l.row.Scope, l.row.Device = trace.Kernel, trace.GPU
		}
	}
	t.add(l.row, step, s.start, dur)
	t.place(l.row, step, s.start-steps[step].start)
}

// inferences returns the steps in order or, if there are none, one that holds every span.
func (t *timeline) inferences(threads [][]span) ([]span, error) {
	if steps := t.torch.steps; len(steps) > 0 {
		slices.SortFunc(steps, parentsFirst)
		for i := 1; i < len(steps); i++ {
			if steps[i].start < steps[i-1].end() && steps[i].link != steps[i-1].link {
				return nil, t.in.fail(0, "the steps of several processes overlap", "give the trace of one rank, not a merged one")
			}
		}
		return steps, nil
	}
	all := span{start: math.MaxInt64}
	for _, spans := range threads {
		for _, s := range spans {
			all.start = min(all.start, s.start)
		}
	}
	all.dur = maxTimestamp*1000 - all.start
	return []span{all}, nil
}

// sumKernels adds device work to the step that launched it, as it often runs in a later one.
func (t *timeline) sumKernels(spans, steps []span) {
	for _, s := range spans {
		l := t.labels[s.label]
		if l.role != roleKernel {
			continue
		}
		step := spanAt(steps, s.start, 0)
		if i, ok := slices.BinarySearchFunc(t.torch.launches, launch{link: s.link}, byLink); ok && s.link != 0 {
			call := t.torch.launches[i]
			if step = int(call.step); call.operator >= 0 && step >= 0 {
				l.launchers.add(t.labels[call.operator].name)
			}
		}
		t.addTo(step, steps, s, s.dur)
	}
}

func byLink(a, b launch) int { return cmp.Compare(a.link, b.link) }

// keptSteps lists all the steps but those at the end that ran no operator: the profiler opens a
// new step just before it stops.
func (t *timeline) keptSteps(steps int) []int {
	worked := map[trace.Scope]int{}
	for _, row := range t.rows {
		worked[row.Scope] = max(worked[row.Scope], len(row.sums))
	}
	kept := make([]int, cmp.Or(worked[trace.Operator], worked[trace.Kernel], steps))
	for i := range kept {
		kept[i] = i
	}
	return kept
}
