package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A plain Chrome trace and a PyTorch profiler trace are both nested spans on threads, and the
// first event that tells them apart may lie far into the file. So one timeline collects either,
// and pytorch.go adds what that profiler's categories mean.

// The durations that mark the two halves of a span until they are paired.
const (
	spanBegin = -1
	spanEnd   = -2
)

// timeline holds every span of a file, since its events come in no useful order.
type timeline struct {
	*eventFile
	tally
	threads threads[pile]
	labels  []*label
	byName  [roles]map[string]*label
	torch   torchTrace
	plain   bool // the user said so, and categories mean nothing
}

// label is one name in one role.
type label struct {
	name      string
	role      role
	id        int32
	row       *tallied
	launchers launchers // of a kernel
}

// role is what a span stands for.
type role int

const (
	roleOther    role = iota // an operator, unless the trace marks others as such
	roleOperator             // work on the host
	roleKernel               // work on a device
	roleLaunch               // the call that starts a kernel
	roleStep                 // an inference
	roleIgnored
	roles
)

func readChrome(in *input) ([]*trace.Run, error) {
	t := &timeline{eventFile: in.events(), tally: tally{room: &room{in: in}}, plain: in.options.Format == chromeFormat}
	t.torch.seen, t.member = !t.plain && (in.options.Format == pytorchFormat || sniffPyTorch(in)), t.readMember
	if err := t.readAll(t.readEvent); err != nil {
		return nil, err
	}
	// PyTorch writes one category after another, so a cut takes something from every step.
	if t.ending == insideEvent || t.ending == betweenEvents && t.torch.seen && t.wrapped {
		t.ranOut()
		return nil, t.err()
	}
	run, err := t.finishRun()
	return []*trace.Run{run}, err
}

func (t *timeline) readEvent() (err error) {
	var s span
	switch string(t.phase) {
	case "X":
	case "B":
		s.dur = spanBegin
	case "E":
		s.dur = spanEnd
	default:
		if len(t.phase) == 0 && t.dur != nil {
			return t.fail("event "+trace.Quote(t.name)+` has a duration and no "ph"`, checkFile)
		}
		return nil
	}
	role := roleOther
	if !t.plain {
		if string(t.cat) == "Session" && string(t.name) == ortRun {
			return t.misdetected(ortFormat)
		}
		role = t.torch.roleOf(&t.event)
	}
	switch {
	case s.dur != 0:
		s.start, err = t.start()
	case role == roleIgnored:
		return nil
	default:
		s, err = t.span()
	}
	if err == nil && (role == roleKernel || role == roleLaunch) {
		s.link, err = t.correlation()
	}
	if err != nil {
		return err
	}
	if s.label = t.labelOf(role).id; role == roleStep {
		s.link = crc32.ChecksumIEEE(t.pid)
	}
	if t.room.hold(1); role == roleStep && s.dur >= 0 {
		t.torch.steps = append(t.torch.steps, s)
	} else {
		t.threads.of(&t.event, t.room).add(s)
	}
	return nil
}

// misdetected refuses a dialect that shows itself only after the head, and that would be misread.
func (t *timeline) misdetected(format string) error {
	return t.fail("this file begins like a plain Chrome trace and is in the "+format+" format", "pass --input-format "+format)
}

func (t *timeline) labelOf(role role) *label {
	name := t.name
	if role != roleOther && role != roleOperator && role != roleKernel {
		name = nil // these make no row
	}
	l := t.byName[role][string(name)]
	if l == nil {
		if t.byName[role] == nil {
			t.byName[role] = map[string]*label{}
		}
		t.room.name(2 * len(name))
		l = &label{name: cmp.Or(torchName(unescaped(name)), "(unnamed)"), role: role, id: int32(len(t.labels))}
		t.byName[role][string(name)], t.labels = l, append(t.labels, l)
	}
	return l
}

func (t *timeline) readMember(key string) bool {
	if t.plain {
		return false
	}
	if key != "header" {
		return t.torch.readMember(t.eventFile, key)
	}
	var header []byte
	if t.step(func() { header = t.value() }) && bytes.Contains(header, []byte(`"`+optraceArtifact+`"`)) {
		_ = t.in.stop(t.misdetected(optraceFormat)) // kept in in.err
	}
	return true
}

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
		open = append(open, frame{s, s.dur})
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
		l.row = t.newRow(trace.Row{Kind: trace.Operator, Name: l.name})
		if l.role == roleKernel {
			l.row.Kind, l.row.Device = trace.Kernel, trace.GPU
		}
	}
	t.add(l.row, step, s.start, dur)
	t.place(l.row, step, s.start-steps[step].start)
}
