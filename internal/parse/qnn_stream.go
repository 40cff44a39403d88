package parse

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// qnnStream groups the events of any QNN format into executions, and those into runs.
// An execution is one call of one graph; an inference may take several.
type qnnStream struct {
	lines *lineScanner
	sdk   string
	cure  string // for a file without a whole execution

	known     map[string]*qnnEvent // by a key that the format makes
	nameBytes int

	events []*qnnEvent // of the execution being read
	values []float64
	line   int // where it began

	*qnnRun
	runs          []*trace.Run
	rows, samples int      // in runs
	orphans       []string // warnings of runs that had no execution
}

func newQNNStream(lines *lineScanner, cure string) *qnnStream {
	return &qnnStream{lines: lines, cure: cure, known: map[string]*qnnEvent{}, qnnRun: newQNNRun()}
}

// register remembers a new event under its key.
func (s *qnnStream) register(key []byte, e *qnnEvent) error {
	s.known[string(key)] = e
	e.id = uint64(len(s.known))
	if s.nameBytes += len(key); s.nameBytes > maxNames {
		return s.lines.in.tooManyNames()
	}
	return s.lines.in.checkSize(len(s.known), 0)
}

// add takes the next event of the file.
func (s *qnnStream) add(e *qnnEvent, value float64) error {
	value *= e.scale
	switch e.role {
	case qnnIgnored:
		return nil
	case qnnLoad, qnnOnce, qnnEnd:
		return s.addOnce(e, value)
	case qnnDetail:
		if s.loading {
			return s.addOnce(e, value)
		}
	case qnnOpener:
		if err := s.open(); err != nil {
			return err
		}
	case qnnCall:
		if s.callCloses(e) {
			s.closes = true
			if err := s.push(e, value); err != nil {
				return err
			}
			return s.commit()
		}
		if e.label != qnnHostLabel {
			if err := s.open(); err != nil {
				return err
			}
		}
	}
	return s.push(e, value)
}

func (s *qnnStream) push(e *qnnEvent, value float64) error {
	switch len(s.events) {
	case 0:
		s.line = s.lines.lineNumber
	case 2 * maxRows:
		return s.lines.fail(fmt.Sprintf("an execution has more than the limit of %d events", 2*maxRows), recordLess)
	}
	s.events, s.values, s.loading = append(s.events, e), append(s.values, value), false
	return nil
}

// callCloses decides, at the first call of a run, whether calls end their executions or begin them.
func (s *qnnStream) callCloses(call *qnnEvent) bool {
	if s.opens || s.closes {
		return s.closes
	}
	return call.label == qnnHostLabel || s.measuresGraph()
}

// measuresGraph reports whether the events so far are surely those of an execution.
func (s *qnnStream) measuresGraph() bool {
	return slices.ContainsFunc(s.events, func(e *qnnEvent) bool { return e.role == qnnLayer || e.name == qnnTotalLabel })
}

// open begins an execution, and ends the one before it.
func (s *qnnStream) open() error {
	if s.opens {
		return s.commit()
	}
	if s.executions > 1 {
		return s.lines.fail("this row opens an execution, and those before it had no such row", "keep the output of one tool in a file")
	}
	if s.executions > 0 || s.measuresGraph() {
		s.warn("the first execution lacks its beginning and was left out")
		s.qnnExecutions, s.events = newQNNExecutions(), s.events[:0]
	}
	for i, e := range s.events {
		s.recordOnce(e, s.values[i])
	}
	s.events, s.values, s.opens, s.closes = s.events[:0], s.values[:0], true, false
	return nil
}

func (s *qnnStream) addOnce(e *qnnEvent, value float64) error {
	if e.role == qnnLoad && (s.executions > 0 || s.opens || len(s.events) > 0 && s.events[0].label == qnnThreadsLabel) {
		if err := s.endRun(); err != nil {
			return err
		}
	}
	if e.role == qnnEnd && s.opens {
		if err := s.commit(); err != nil {
			return err
		}
	}
	s.loading = true
	s.recordOnce(e, value)
	return nil
}

// commit records the execution that was being read.
func (s *qnnStream) commit() error {
	if len(s.events) == 0 {
		return nil
	}
	shape := s.findShape(s.events)
	if shape == nil {
		shape = s.addShape(s.events, s.values, s.line)
	}
	s.record(shape, s.values)
	s.events, s.values = s.events[:0], s.values[:0]
	if s.samples+s.log.length > maxSamples || s.shapeEvents > 4*maxRows {
		return s.lines.fail(fmt.Sprintf("the file has more than the limit of %d samples, or of %d in executions that differ from each other", maxSamples, 4*maxRows), recordLess)
	}
	return nil
}

// lastIsWhole decides about an execution that no later event has ended.
func (s *qnnStream) lastIsWhole() bool {
	if !s.opens {
		return false
	}
	if s.events[len(s.events)-1].label == qnnHostLabel || s.findShape(s.events) != nil {
		return true
	}
	certain := s.events
	if s.lines.unended { // its label may be the start of another
		certain = certain[:len(certain)-1]
	}
	has := func(label string) bool {
		return slices.ContainsFunc(s.events, func(e *qnnEvent) bool { return e.label == label })
	}
	begins := func(shape *qnnShape) bool {
		return len(shape.events) >= len(s.events) && slices.Equal(shape.events[:len(certain)], certain)
	}
	onHTP := has(qnnThreadsLabel) || has(qnnCyclesLabel) || has("RPC (execute) time")
	if slices.ContainsFunc(s.shapes, begins) || onHTP && !has(qnnTotalLabel) || len(s.events) == 1 && s.events[0].role == qnnOpener {
		return false
	}
	s.warn("nothing shows that the last execution is whole, so rows may be missing from it; record more inferences")
	return true
}

// endRun closes the run, and starts another.
func (s *qnnStream) endRun() error {
	if len(s.events) > 0 && !s.lastIsWhole() {
		s.warn(fmt.Sprintf("the inference at line %d is unfinished and was left out; let the profiler end before the file is copied", s.line))
		if s.executions > 0 {
			s.events = s.events[:0]
		}
	} else if err := s.commit(); err != nil {
		return err
	}
	switch {
	case s.executions > 0:
		run, err := s.build(s.lines.in)
		if err != nil {
			return err
		}
		run.SetFact(trace.FactSDK, s.sdk)
		s.runs, s.rows, s.samples = append(s.runs, run), s.rows+len(run.Rows), s.samples+len(run.Rows)*run.Inferences
	case len(s.events)+len(s.once) > 0 && len(s.orphans) == 0:
		s.orphans = append(s.orphans, "a run in the file has no whole inference and was left out")
	}
	s.events, s.values, s.qnnRun = s.events[:0], s.values[:0], newQNNRun()
	return s.lines.in.checkSize(s.rows+2*len(s.runs), 0) // each run's rows count, and the run as two more
}

// finish returns the runs, the last of which gets the warnings about the file.
func (s *qnnStream) finish(warnings []string) ([]*trace.Run, error) {
	if s.lines.err != nil {
		return nil, s.lines.err
	}
	unfinished := len(s.events) > 0
	if err := s.endRun(); err != nil {
		return nil, err
	}
	switch {
	case len(s.runs) == 0 && unfinished:
		return nil, s.lines.in.fail(s.line, "the first inference begins here and the file ends before it does", "let the profiler end before the file is copied")
	case len(s.runs) == 0:
		return nil, s.lines.in.fail(0, "the file holds no execution of a graph", s.cure)
	}
	last := s.runs[len(s.runs)-1]
	last.Warnings = slices.Concat(last.Warnings, s.orphans, warnings)
	return s.runs, nil
}
