package events

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// Budget counts what a reader keeps of a file, and stops the input at a limit.
type Budget struct {
	in                        *source.Input
	names, NameBytes, samples int
	events                    int
}

// AddName counts a distinct name, of a row or a thread.
func (r *Budget) AddName(size int) {
	r.names, r.NameBytes = r.names+1, r.NameBytes+size
	if err := r.in.CheckSize(r.names, 0); err != nil {
		_ = r.in.Stop(err) // kept in in.err
	}
	r.check(r.NameBytes, source.MaxNameBytes, "bytes of names")
}

// HoldEvents counts events that are held, or with n below 0 let go.
func (r *Budget) HoldEvents(n int) {
	r.events += n
	r.check(r.events, source.MaxEvents, "events")
}

// InferenceCost is what an inference counts as, since it is held in several lists.
const InferenceCost = 4

// addSamples reports whether there is room for n more samples.
func (r *Budget) addSamples(n int) bool {
	r.samples += n
	return r.check(r.samples, source.MaxSamples, "samples (rows times inferences)")
}

func (r *Budget) check(count, limit int, what string) bool {
	if count > limit && r.in.Err == nil {
		r.in.Err = r.in.Fail(0, fmt.Sprintf("the file has more than the limit of %d %s", limit, what), source.RecordLess)
	}
	return count <= limit
}
