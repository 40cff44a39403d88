package parse

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// qnnRun holds the executions of one process as they are read. Rows are made only at its end, as
// only then is it known how many executions make an inference.
type qnnRun struct {
	opens, closes bool // how its executions are delimited; neither until the first shows it
	loading       bool // the latest event was outside the executions

	qnnExecutions

	once     []*trace.Row
	onceRows map[[2]string]*trace.Row // by name and unit
	loads    map[*qnnEvent]int        // how often each came
	room     []float64                // for samples
	warnings []string
}

func newQNNRun() *qnnRun {
	return &qnnRun{qnnExecutions: newQNNExecutions(), onceRows: map[[2]string]*trace.Row{}, loads: map[*qnnEvent]int{}}
}

// qnnExecutions is the executions of a run, kept small.
type qnnExecutions struct {
	executions  int
	log         valueLog // for each execution, its shape's index and then its values
	shapes      []*qnnShape
	shapeByHash map[uint64]*qnnShape
	shapeEvents int // in all the shapes
}

func newQNNExecutions() qnnExecutions { return qnnExecutions{shapeByHash: map[uint64]*qnnShape{}} }

// qnnShape is a sequence of events that executions have. Most graphs have only one.
type qnnShape struct {
	events    []*qnnEvent
	index     int
	line      int   // where the first such execution began
	operators []int // indices in events
	cycles    int   // index of the HTP's count of cycles, which the operators' add up to; or -1
	linting   bool
	damaged   bool // the cycles of the first such execution do not add up
	count     int  // of executions
	graph     *qnnGraph
}

func (r *qnnRun) warn(warning string) { r.warnings = withWarning(r.warnings, warning) }

// recordOnce adds to a metric outside the inferences, which each partition reports for itself.
func (r *qnnRun) recordOnce(e *qnnEvent, value float64) {
	if e.role == qnnLoad {
		r.loads[e]++
	}
	key := [2]string{e.name, e.unit}
	row := r.onceRows[key]
	if row == nil {
		row = &trace.Row{Scope: trace.Metric, Name: e.name, Gating: trace.Informative, Once: true}
		if e.unit == qnnRateUnit {
			row.Better = trace.Higher
		}
		r.once, r.onceRows[key] = append(r.once, row), row
	}
	r.samplesIn(row, e.unit, 1)[0] += value
}

// samplesIn returns the row's samples in a unit, making n of them if it has none.
func (r *qnnRun) samplesIn(row *trace.Row, unit string, n int) []float64 {
	series := &row.Cycles
	if unit != trace.Cycles {
		series, row.Unit = &row.Value, unit
	}
	if series.Samples == nil {
		// Long slices of their own would each start a page, and so compete for the same lines of
		// the processor's cache when an execution is spread over them.
		if len(r.room) < n {
			r.room = make([]float64, n*min(32, 1+(1<<20)/n))
			// Adding to an untouched page faults twice, to read it and to write it, and on a
			// virtual machine that took as long as all the parsing.
			clear(r.room)
		}
		series.Samples, r.room = r.room[:n:n], r.room[n:]
	}
	return series.Samples
}

func (r *qnnRun) record(shape *qnnShape, values []float64) {
	r.log.append(float64(shape.index))
	for _, v := range values {
		r.log.append(v)
	}
	shape.count++
	r.executions++
}

// slot returns the key in shapeByHash that has these events or is free for them.
func (r *qnnRun) slot(events []*qnnEvent) uint64 {
	var hash uint64
	for _, e := range events {
		hash = (hash ^ e.id) * 1099511628211
	}
	for r.shapeByHash[hash] != nil && !slices.Equal(r.shapeByHash[hash].events, events) {
		hash++
	}
	return hash
}

func (r *qnnRun) findShape(events []*qnnEvent) *qnnShape { return r.shapeByHash[r.slot(events)] }

func (r *qnnRun) addShape(events []*qnnEvent, values []float64, line int) *qnnShape {
	shape := &qnnShape{events: slices.Clone(events), index: len(r.shapes), line: line, cycles: -1}
	for i, e := range events {
		shape.linting = shape.linting || e.label == qnnLintingLabel || e.role == qnnLintNote
		if e.role == qnnLayer {
			shape.operators = append(shape.operators, i)
		} else if e.unit == trace.Cycles && strings.HasSuffix(e.name, qnnTotalLabel) && (shape.cycles < 0 || e.name == qnnTotalLabel) {
			shape.cycles = i
		}
	}
	if shape.linting {
		shape.dropOverlaps()
	}
	shape.damaged = !shape.addsUp(values)
	r.shapes, r.shapeByHash[r.slot(events)] = append(r.shapes, shape), shape
	r.shapeEvents += len(events)
	return shape
}

// dropOverlaps removes the mentions of other operators that linting lists under each operator. In a
// CSV they look like operators, but only an operator is followed by its time spent waiting.
func (s *qnnShape) dropOverlaps() {
	waits := func(i int) bool { return i+1 < len(s.events) && s.events[i+1].label == "Wait (Scheduler) time" }
	listed := map[string]bool{}
	for _, i := range s.operators {
		if waits(i) {
			listed[qnnOperatorName(s.events[i].label)] = true
		}
	}
	s.operators = slices.DeleteFunc(s.operators, func(i int) bool {
		label := s.events[i].label
		return !waits(i) && (listed[qnnOperatorName(label)] || strings.Contains(label, "OpId_") && !strings.HasSuffix(label, ")"))
	})
}

func (s *qnnShape) operatorCycles(values []float64) (sum float64) {
	for _, i := range s.operators {
		if s.events[i].unit == trace.Cycles {
			sum += values[i]
		}
	}
	return sum
}

// addsUp checks the rule that HTP keeps exactly, so that a failure shows a cut or damaged file.
func (s *qnnShape) addsUp(values []float64) bool {
	return s.cycles < 0 || s.linting || s.operatorCycles(values) == values[s.cycles]
}
