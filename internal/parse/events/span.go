package events

import (
	"cmp"
	"slices"
	"sort"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// Span is all that is held of an event, in 24 bytes without pointers. Times are in nanoseconds.
type Span struct {
	Start, Dur int64
	Label      int32  // which of the reader's names it has
	Link       uint32 // what ties it to another event, if anything
}

// ClockTick is the error of a profiler that cuts both ts and dur to a whole microsecond.
const ClockTick = 1000

func (s Span) End() int64 { return s.Start + s.Dur }

// ParentsFirst orders spans by start, and each before those that it encloses.
func ParentsFirst(a, b Span) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Compare(b.Dur, a.Dur)
}

// SpanAt returns the last of the sorted spans to start by the time, if it lasts until then
// give or take slack, or else -1.
func SpanAt(sorted []Span, time, slack int64) int {
	i := sort.Search(len(sorted), func(i int) bool { return sorted[i].Start > time }) - 1
	if i < 0 || time > sorted[i].End()+slack {
		return -1
	}
	return i
}

// AnyOverlap reports whether any of the sorted spans starts before the one in front has ended.
func AnyOverlap(sorted []Span) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i].Start < sorted[i-1].End() {
			return true
		}
	}
	return false
}

// SpanList collects spans in chunks. A growing slice would leave four times its size as garbage.
type SpanList struct {
	chunks [][]Span
	Count  int
}

func (p *SpanList) Add(s Span) {
	const largest = 16 << 10
	last := len(p.chunks) - 1
	if last < 0 || len(p.chunks[last]) == cap(p.chunks[last]) {
		p.chunks, last = append(p.chunks, make([]Span, 0, min(p.Count+4, largest))), last+1
	}
	p.chunks[last] = append(p.chunks[last], s)
	p.Count++
}

// Take empties the pile and returns its spans in the order that they came in.
func (p *SpanList) Take() []Span {
	spans := slices.Concat(p.chunks...)
	*p = SpanList{}
	return spans
}

// Threads holds a T for each pid and tid, in order of first appearance.
type Threads[T any] struct {
	All   []*T
	index map[string]*T
	key   []byte
}

// Of returns the current event's thread.
func (t *Threads[T]) Of(e *Event, room *Budget) *T {
	t.key = append(append(append(t.key[:0], e.PID...), 0), e.TID...)
	thread := t.index[string(t.key)]
	if thread == nil {
		if t.index == nil {
			t.index = map[string]*T{}
		}
		room.AddName(len(t.key))
		thread = new(T)
		t.index[string(t.key)], t.All = thread, append(t.All, thread)
	}
	return thread
}

// NewBudget returns an unused budget for the input.
func NewBudget(in *source.Input) *Budget { return &Budget{in: in} }

// Stopped reports whether the input has been stopped, by a limit or by a failed read.
func (r *Budget) Stopped() bool { return r.in.Err != nil }
