package events

import "github.com/optrace-gate/optrace-gate/internal/trace"

// ProviderReader reads the events that an accelerator's library adds to a runtime's trace. Their meaning is known
// to another family of readers than the runtime's, and families do not import each other. One serves one session.
type ProviderReader interface {
	// Read takes the file's current event if it is one of the library's, and reports whether it was.
	Read(f *File) (taken bool, err error)
	// AddRows adds what was read to the run, whose inferences are the sorted spans. If the trace is incomplete,
	// events outside the inferences are to be expected.
	AddRows(run *trace.Run, inferences []Span, incomplete bool) error
}
