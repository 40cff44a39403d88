package parse

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// span is all that is held of an event, in 24 bytes without pointers. Times are in nanoseconds.
type span struct {
	start, dur int64
	label      int32  // which of the reader's names it has
	link       uint32 // what ties it to another event, if anything
}

// tick is the error of a profiler that cuts both ts and dur to a whole microsecond.
const tick = 1000

func (s span) end() int64 { return s.start + s.dur }

// parentsFirst orders spans by start, and each before those that it encloses.
func parentsFirst(a, b span) int {
	if a.start != b.start {
		return cmp.Compare(a.start, b.start)
	}
	return cmp.Compare(b.dur, a.dur)
}

// spanAt returns the last of the sorted spans to start by the time, if it lasts until then
// give or take slack, or else -1.
func spanAt(sorted []span, time, slack int64) int {
	i := sort.Search(len(sorted), func(i int) bool { return sorted[i].start > time }) - 1
	if i < 0 || time > sorted[i].end()+slack {
		return -1
	}
	return i
}

// overlap reports whether any of the sorted spans starts before the one in front has ended.
func overlap(sorted []span) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i].start < sorted[i-1].end() {
			return true
		}
	}
	return false
}

// pile collects spans in chunks. A growing slice would leave four times its size as garbage.
type pile struct {
	chunks [][]span
	count  int
}

func (p *pile) add(s span) {
	const largest = 16 << 10
	last := len(p.chunks) - 1
	if last < 0 || len(p.chunks[last]) == cap(p.chunks[last]) {
		p.chunks, last = append(p.chunks, make([]span, 0, min(p.count+4, largest))), last+1
	}
	p.chunks[last] = append(p.chunks[last], s)
	p.count++
}

// take empties the pile and returns its spans in the order that they came in.
func (p *pile) take() []span {
	spans := slices.Concat(p.chunks...)
	*p = pile{}
	return spans
}

// threads holds a T for each pid and tid, in order of first appearance.
type threads[T any] struct {
	all   []*T
	index map[string]*T
	key   []byte
}

// of returns the current event's thread.
func (t *threads[T]) of(e *event, room *room) *T {
	t.key = append(append(append(t.key[:0], e.pid...), 0), e.tid...)
	thread := t.index[string(t.key)]
	if thread == nil {
		if t.index == nil {
			t.index = map[string]*T{}
		}
		room.name(len(t.key))
		thread = new(T)
		t.index[string(t.key)], t.all = thread, append(t.all, thread)
	}
	return thread
}

// room counts what a reader keeps of a file, and stops the input at a limit.
type room struct {
	in                        *input
	names, nameBytes, samples int
	events                    int
}

// name counts a distinct name, of a row or a thread.
func (r *room) name(size int) {
	r.names, r.nameBytes = r.names+1, r.nameBytes+size
	if err := r.in.checkSize(r.names, 0); err != nil {
		_ = r.in.stop(err) // kept in in.err
	}
	r.check(r.nameBytes, maxNames, "bytes of names")
}

// hold counts events that are held, or with n below 0 let go.
func (r *room) hold(n int) {
	r.events += n
	r.check(r.events, maxEvents, "events")
}

// inferenceCost is what an inference counts as, since it is held in several lists.
const inferenceCost = 4

// nest reports whether spans may lie so deep inside one another.
func (r *room) nest(depth int) bool { return r.check(depth, maxNesting, "spans inside one another") }

// sample reports whether there is room for n more samples.
func (r *room) sample(n int) bool {
	r.samples += n
	return r.check(r.samples, maxSamples, "samples (rows times inferences)")
}

func (r *room) check(count, limit int, what string) bool {
	if count > limit && r.in.err == nil {
		r.in.err = r.in.fail(0, fmt.Sprintf("the file has more than the limit of %d %s", limit, what), recordLess)
	}
	return count <= limit
}
