package qnn

import (
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// pendingRun holds the executions of one process while they are read. Rows are built only at the end,
// when it is known how many executions make an inference.
type pendingRun struct {
	startsAtMarker, endsAtCall bool // how executions are delimited; both false until the first one shows it
	loading                    bool // the latest event was outside the executions

	executionLog
	inferenceOf []int // for each execution, if the file says; otherwise their order decides

	once     []*trace.Row
	onceRows map[[2]string]*trace.Row // by name and unit
	loads    map[*event]int           // how often each load event occurred
	spare    []float64                // memory that samplesIn has allocated and not yet handed out
	warnings []string
}

func newPendingRun() *pendingRun {
	return &pendingRun{executionLog: newExecutionLog(), onceRows: map[[2]string]*trace.Row{}, loads: map[*event]int{}}
}

// executionLog stores the executions of a run compactly.
type executionLog struct {
	executions     int
	log            valueLog // for each execution, the index of its sequence and then its values
	sequences      []*sequence
	sequenceByHash map[uint64]*sequence
	sequenceEvents int // the events in all the sequences, for the limit
}

func newExecutionLog() executionLog { return executionLog{sequenceByHash: map[uint64]*sequence{}} }

// sequence is a list of events that one or more executions have. Most graphs have only one.
type sequence struct {
	events    []*event
	index     int
	line      int   // where the first such execution began; 0 if unknown
	operators []int // indices in events
	cycles    int   // index of the HTP's total cycles, which the operators' cycles add up to; or -1
	linting   bool
	damaged   bool // the cycles of the first such execution do not add up
	count     int  // of executions
	graph     *graph
}

// describe names the sequence's first execution in an error that gives its line.
func (s *sequence) describe() string {
	if s.line == 0 {
		return "one of QNN's executions"
	}
	return "the execution that begins here"
}

func (r *pendingRun) warn(warning string) { r.warnings = source.AppendWarning(r.warnings, warning) }

// recordOnce adds a value to a metric outside the inferences. Each partition reports its own, so they are
// summed.
func (r *pendingRun) recordOnce(e *event, value float64) {
	if e.role == roleLoad {
		r.loads[e]++
	}
	key := [2]string{e.name, e.unit}
	row := r.onceRows[key]
	if row == nil {
		row = &trace.Row{Scope: trace.Metric, Name: e.name, Gating: trace.Informative, Once: true}
		if e.unit == rateUnit {
			row.Better = trace.Higher
		}
		r.once, r.onceRows[key] = append(r.once, row), row
	}
	r.samplesIn(row, e.unit, 1)[0] += value
}

// samplesIn returns the row's samples in a unit. It allocates n of them if the row has none.
func (r *pendingRun) samplesIn(row *trace.Row, unit string, n int) []float64 {
	series := &row.Cycles
	if unit != trace.Cycles {
		series, row.Unit = &row.Value, unit
	}
	if series.Samples == nil {
		// Rows share one allocation. Separate long slices would each start on a page boundary, and so
		// compete for the same cache lines when an execution is added to all of them.
		if len(r.spare) < n {
			r.spare = make([]float64, n*min(32, 1+(1<<20)/n))
			// Touch the pages now. Adding to an untouched page faults twice, once to read and once to
			// write, and on a virtual machine that took as long as all the parsing.
			clear(r.spare)
		}
		series.Samples, r.spare = r.spare[:n:n], r.spare[n:]
	}
	return series.Samples
}

func (r *pendingRun) record(seq *sequence, values []float64) {
	r.log.append(float64(seq.index))
	r.log.append(values...)
	seq.count++
	r.executions++
}

// slot returns the key in sequenceByHash that holds these events, or the free key where they belong.
func (r *pendingRun) slot(events []*event) uint64 {
	var hash uint64
	for _, e := range events {
		hash = (hash ^ e.id) * 1099511628211
	}
	for r.sequenceByHash[hash] != nil && !slices.Equal(r.sequenceByHash[hash].events, events) {
		hash++
	}
	return hash
}

// findSequence returns the sequence with these events, or nil. Most runs have only one, and comparing
// with that is quicker than hashing.
func (r *pendingRun) findSequence(events []*event) *sequence {
	if len(r.sequences) > 0 && slices.Equal(r.sequences[0].events, events) {
		return r.sequences[0]
	}
	return r.sequenceByHash[r.slot(events)]
}

func (r *pendingRun) addSequence(events []*event, values []float64, line int) *sequence {
	seq := &sequence{events: slices.Clone(events), index: len(r.sequences), line: line, cycles: -1}
	for i, e := range events {
		seq.linting = seq.linting || e.label == lintingLabel || e.role == roleLintNote
		if e.role == roleOperator {
			seq.operators = append(seq.operators, i)
		} else if e.unit == trace.Cycles && strings.HasSuffix(e.name, totalLabel) && (seq.cycles < 0 || e.name == totalLabel) {
			seq.cycles = i
		}
	}
	if seq.linting {
		seq.dropOverlaps()
	}
	seq.damaged = !seq.cyclesAddUp(values)
	r.sequences, r.sequenceByHash[r.slot(events)] = append(r.sequences, seq), seq
	r.sequenceEvents += len(events)
	return seq
}

// dropOverlaps removes the overlapping operators that linting lists under each operator. In a CSV they
// look like operators, but only a real operator is followed by its wait time.
func (s *sequence) dropOverlaps() {
	waits := func(i int) bool { return i+1 < len(s.events) && s.events[i+1].label == "Wait (Scheduler) time" }
	listed := map[string]bool{}
	for _, i := range s.operators {
		if waits(i) {
			listed[operatorName(s.events[i].label)] = true
		}
	}
	s.operators = slices.DeleteFunc(s.operators, func(i int) bool {
		label := s.events[i].label
		return !waits(i) && (listed[operatorName(label)] || strings.Contains(label, "OpId_") && !strings.HasSuffix(label, ")"))
	})
}

func (s *sequence) operatorCycles(values []float64) (sum float64) {
	for _, i := range s.operators {
		if s.events[i].unit == trace.Cycles {
			sum += values[i]
		}
	}
	return sum
}

// cyclesAddUp reports whether the operators' cycles add up to the total. On the HTP they always do, so
// a mismatch shows a file that is cut short or damaged. A tool that rewrote the file may have rounded each figure.
func (s *sequence) cyclesAddUp(values []float64) bool {
	return s.cycles < 0 || s.linting || math.Abs(s.operatorCycles(values)-values[s.cycles]) <= min(float64(len(s.operators)), values[s.cycles]/1e4)
}
