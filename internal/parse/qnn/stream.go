// Package qnn reads the profiles of Qualcomm's QNN SDK, and of the tools that pass its figures on.
//
// The two CSVs and the viewer's text are lists of events. Their readers (csv.go, text.go) interpret
// each kind of event once (event.go) and feed a stream, which groups events into executions of a
// graph and those into runs (stream.go, run.go). At the end of a run, graphs.go works out which
// executions form an inference, and rows.go and setup.go build the rows.
//
// The same events can be inside an ONNX Runtime profile (embedded.go, embedded_rows.go). Optrace, QHAS and
// winml have a reader each. All formats name operators by names.go and counter.go, so that two formats of
// one model can be compared.
package qnn

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxEvents is the limit on the events of one execution.
const maxEvents = 2 * source.MaxRows

// stream groups the events of any QNN format into executions, and those into runs.
// An execution is one call of one graph; an inference may take several.
type stream struct {
	lines *textscan.Scanner
	sdk   string
	cure  string // for the error about a file with no execution

	known     map[string]*event // by a key that the format's reader makes
	nameBytes int

	events []*event // of the execution being read
	values []float64
	line   int // where it began

	*pendingRun
	runs             []*trace.Run
	rows, samples    int      // in all of runs, for the limits
	emptyRunWarnings []string // about runs that had no execution
}

func newStream(lines *textscan.Scanner, cure string) *stream {
	return &stream{lines: lines, cure: cure, known: map[string]*event{}, pendingRun: newPendingRun()}
}

// register remembers a new event under its key.
func (s *stream) register(key []byte, e *event) error {
	s.known[string(key)] = e
	e.id = uint64(len(s.known))
	if s.nameBytes += len(key); s.nameBytes > source.MaxNameBytes {
		return s.lines.In.TooManyNames()
	}
	return s.lines.In.CheckSize(len(s.known), 0)
}

// add processes the next event of the file.
func (s *stream) add(e *event, value float64) error {
	value *= e.scale
	switch e.role {
	case roleIgnored:
		return nil
	case roleLoad, roleOnce, roleRunEnd:
		return s.addOnce(e, value)
	case roleDetail:
		if s.loading {
			return s.addOnce(e, value)
		}
	case roleOpener:
		if err := s.beginExecution(); err != nil {
			return err
		}
	case roleCall:
		if s.callEndsExecution(e) {
			s.endsAtCall = true
			if err := s.push(e, value); err != nil {
				return err
			}
			return s.endExecution()
		}
		if e.label != hostLabel {
			if err := s.beginExecution(); err != nil {
				return err
			}
		}
	}
	return s.push(e, value)
}

// addOperator is the part of add that is small enough to be inlined. It takes an operator in the middle
// of an execution, and returns false for any other event.
func (s *stream) addOperator(e *event, value float64) bool {
	if e.role != roleOperator || len(s.events) == 0 || len(s.events) >= maxEvents {
		return false
	}
	s.events, s.values, s.loading = append(s.events, e), append(s.values, value*e.scale), false
	return true
}

func (s *stream) push(e *event, value float64) error {
	switch len(s.events) {
	case 0:
		s.line = s.lines.LineNumber
	case maxEvents:
		return s.lines.Fail(fmt.Sprintf("an execution has more than the limit of %d events", maxEvents), source.RecordLess)
	}
	s.events, s.values, s.loading = append(s.events, e), append(s.values, value), false
	return nil
}

// callEndsExecution reports whether an API call ends its execution, rather than begins it. The first call
// of a run decides that for the rest.
func (s *stream) callEndsExecution(call *event) bool {
	if s.startsAtMarker || s.endsAtCall {
		return s.endsAtCall
	}
	return call.label == hostLabel || s.hasGraphEvents()
}

// hasGraphEvents reports whether the events so far include one that only an execution has.
func (s *stream) hasGraphEvents() bool {
	return slices.ContainsFunc(s.events, func(e *event) bool { return e.role == roleOperator || e.name == totalLabel })
}

// beginExecution begins an execution, and ends the one before it.
func (s *stream) beginExecution() error {
	if s.startsAtMarker {
		return s.endExecution()
	}
	if s.executions > 1 {
		return s.lines.Fail("this row marks the start of an execution, but earlier executions had no such row", "keep the output of one tool in a file")
	}
	if s.executions > 0 || s.hasGraphEvents() {
		s.warn("the start of the first execution is missing, so it was left out")
		s.executionLog, s.events = newExecutionLog(), s.events[:0]
	}
	for i, e := range s.events {
		s.recordOnce(e, s.values[i])
	}
	s.events, s.values, s.startsAtMarker, s.endsAtCall = s.events[:0], s.values[:0], true, false
	return nil
}

func (s *stream) addOnce(e *event, value float64) error {
	if e.role == roleLoad && (s.executions > 0 || s.startsAtMarker || len(s.events) > 0 && s.events[0].label == threadsLabel) {
		if err := s.endRun(); err != nil {
			return err
		}
	}
	if e.role == roleRunEnd && s.startsAtMarker {
		if err := s.endExecution(); err != nil {
			return err
		}
	}
	s.loading = true
	s.recordOnce(e, value)
	return nil
}

// endExecution records the execution that was being read.
func (s *stream) endExecution() error {
	if len(s.events) == 0 {
		return nil
	}
	seq := s.findSequence(s.events)
	if seq == nil {
		seq = s.addSequence(s.events, s.values, s.line)
	}
	s.record(seq, s.values)
	s.events, s.values = s.events[:0], s.values[:0]
	if s.samples+s.log.length > source.MaxSamples || s.sequenceEvents > 4*source.MaxRows {
		return s.lines.Fail(fmt.Sprintf("the file has more than the limit of %d samples, or of %d in executions that differ from each other", source.MaxSamples, 4*source.MaxRows), source.RecordLess)
	}
	return nil
}

// lastIsComplete reports whether the execution being read is complete, although no later event has ended
// it.
func (s *stream) lastIsComplete() bool {
	if !s.startsAtMarker {
		return false
	}
	if s.events[len(s.events)-1].label == hostLabel || s.findSequence(s.events) != nil {
		return true
	}
	certain := s.events
	if s.lines.Unterminated { // its label may be the start of another
		certain = certain[:len(certain)-1]
	}
	has := func(label string) bool {
		return slices.ContainsFunc(s.events, func(e *event) bool { return e.label == label })
	}
	begins := func(seq *sequence) bool {
		return len(seq.events) >= len(s.events) && slices.Equal(seq.events[:len(certain)], certain)
	}
	onHTP := has(threadsLabel) || has(cyclesLabel) || has("RPC (execute) time")
	if slices.ContainsFunc(s.sequences, begins) || onHTP && !has(totalLabel) || len(s.events) == 1 && s.events[0].role == roleOpener {
		return false
	}
	s.warn("the last execution may be incomplete, so rows may be missing from it; record more inferences")
	return true
}

// endRun closes the run, and starts another.
func (s *stream) endRun() error {
	if len(s.events) > 0 && !s.lastIsComplete() {
		s.warn(fmt.Sprintf("the inference at line %d is unfinished and was left out; let the profiler end before the file is copied", s.line))
		if s.executions > 0 {
			s.events = s.events[:0]
		}
	} else if err := s.endExecution(); err != nil {
		return err
	}
	switch {
	case s.executions > 0:
		run, err := s.build(s.lines.In)
		if err != nil {
			return err
		}
		run.SetFact(trace.FactSDK, s.sdk)
		s.runs, s.rows, s.samples = append(s.runs, run), s.rows+len(run.Rows), s.samples+len(run.Rows)*run.Inferences
	case len(s.events)+len(s.once) > 0 && len(s.emptyRunWarnings) == 0:
		s.emptyRunWarnings = append(s.emptyRunWarnings, "a run in the file has no complete inference and was left out")
	}
	s.events, s.values, s.pendingRun = s.events[:0], s.values[:0], newPendingRun()
	return s.lines.In.CheckSize(s.rows+2*len(s.runs), 0) // a run counts as its rows and two more
}

// finish returns the runs. The last of them gets the warnings about the file.
func (s *stream) finish(warnings []string) ([]*trace.Run, error) {
	if s.lines.Err != nil {
		return nil, s.lines.Err
	}
	unfinished := len(s.events) > 0
	if err := s.endRun(); err != nil {
		return nil, err
	}
	switch {
	case len(s.runs) == 0 && unfinished:
		return nil, s.lines.In.Fail(s.line, "the first inference begins here and the file ends before it does", "let the profiler end before the file is copied")
	case len(s.runs) == 0:
		return nil, s.lines.In.Fail(0, "the file holds no execution of a graph", s.cure)
	}
	last := s.runs[len(s.runs)-1]
	last.Warnings = slices.Concat(last.Warnings, s.emptyRunWarnings, warnings)
	return s.runs, nil
}
