package events

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// Budget counts what a reader keeps in memory, and stops the input when a count passes its limit.
type Budget struct {
	in                                *source.Input
	names, nameBytes, samples, events int
}

// NewBudget returns an unused budget for the input.
func NewBudget(in *source.Input) *Budget { return &Budget{in: in} }

// Stopped reports whether the input has been stopped, by a limit or by a failed read.
func (b *Budget) Stopped() bool { return b.in.Err != nil }

// AddName counts a distinct row or thread, whose name takes size bytes.
func (b *Budget) AddName(size int) {
	b.names++
	if err := b.in.CheckSize(b.names, 0); err != nil {
		_ = b.in.Stop(err) // kept in in.Err
	}
	b.AddText(size)
}

// AddText counts size bytes of other text that is kept, such as a shape.
func (b *Budget) AddText(size int) {
	b.nameBytes += size
	b.check(b.nameBytes, source.MaxNameBytes, "bytes of names")
}

// HoldEvents counts n more events that are held in memory. A negative n releases them.
func (b *Budget) HoldEvents(n int) {
	b.events += n
	b.check(b.events, source.MaxEvents, "events")
}

// InferenceCost is how many events an inference counts as, since it is held in several lists.
const InferenceCost = 4

// AddSamples counts n more samples, and reports whether they are within the limit.
func (b *Budget) AddSamples(n int) bool {
	b.samples += n
	return b.check(b.samples, source.MaxSamples, "samples (rows times inferences)")
}

func (b *Budget) check(count, limit int, what string) bool {
	if count > limit && b.in.Err == nil {
		b.in.Err = b.in.Fail(0, fmt.Sprintf("the file has more than the limit of %d %s", limit, what), source.RecordLess)
	}
	return count <= limit
}
