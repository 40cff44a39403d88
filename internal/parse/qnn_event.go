package parse

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// qnnRole is what an event means for the grouping of events into executions and runs.
type qnnRole uint8

const (
	qnnIgnored   qnnRole = iota
	qnnLoad              // loads a model, so after an execution it starts another run
	qnnOnce              // also outside the executions
	qnnEnd               // sums up a run, so the execution before it is whole
	qnnDetail            // a part of the event before it: a compile stage, or else a metric
	qnnMetric            // of an execution
	qnnLayer             // an operator
	qnnAttribute         // says how the operator before it was fused or linked
	qnnLintNote          // a child of an operator at the linting level
	qnnOpener            // qnn-net-run's own time for an execution, which comes first in it
	qnnCall              // the API call, which comes last on the HTP backend and first on others
)

// qnnEvent is one kind of event. A file repeats the same events with other values, so each is
// interpreted once and then known by its address.
type qnnEvent struct {
	id    uint64
	role  qnnRole
	label string // as written
	name  string // of its row; an operator's is made later from the label
	unit  string
	scale float64           // from the unit as written to unit
	graph string            // "Graph 0", where an opener says it
	attrs map[string]string // of an operator

	// A CSV row of this event, before and after its value, and the event that last followed it.
	before, after []byte
	next          *qnnEvent
}

// The names of rows whose events have no label of their own.
const (
	qnnNetRunLabel = "NetRun (execute) time"
	qnnRateLabel   = "NetRun inferences per second"
	qnnRateUnit    = "inferences/s"
)

// newQNNEvent returns an event, which is ignored unless its unit is one of measurement.
func newQNNEvent(role qnnRole, label, unit string) *qnnEvent {
	e := &qnnEvent{role: role, label: label, name: label, scale: 1}
	switch key := headerKey(unit); key {
	case "cycles":
		e.unit, e.name = trace.Cycles, strings.TrimSuffix(label, " (cycles)")
	case "count":
	case "bytes":
		e.unit = key
	case "infsec":
		e.unit = qnnRateUnit
	default:
		var isTime bool
		if e.scale, isTime = microsecondsIn(unit); !isTime {
			e.role = qnnIgnored
		}
		e.unit = trace.Microseconds
	}
	switch label {
	case qnnLintingLabel:
		e.name = qnnTotalLabel
	case "Time for HVX + HMX power on and acquire": // can be many times the inference that holds it
		e.role = qnnIgnored
	case "Wait (Scheduler) time", "Overlap time", "Overlap (wait) time", "Resources":
		e.role = qnnLintNote
	}
	return e
}

// newQNNChild returns the event for what is listed under an execution: mostly an operator.
func newQNNChild(label, unit, value string) *qnnEvent {
	e := newQNNEvent(qnnLayer, label, unit)
	switch timed := e.role == qnnLayer && e.isTime(); {
	case e.role == qnnLintNote:
	case timed && isQNNOverhead(label):
		e.role = qnnMetric
	case timed:
	case structureAttr(label) == "":
		e.role = qnnIgnored
	case isQNNValue([]byte(value)):
		e.role, e.attrs = qnnAttribute, map[string]string{structureAttr(label): label + ": " + value}
	default:
		e.role, e.attrs = qnnAttribute, map[string]string{structureAttr(label): label}
	}
	return e
}

// newQNNOnce returns an event of a phase outside the executions, such as "init".
func newQNNOnce(role qnnRole, phase, source, label, unit string) *qnnEvent {
	e := newQNNEvent(role, label, unit)
	switch {
	case strings.EqualFold(source, "NetRun"): // its label is a graph's name, which changes with each build
		e.name = "NetRun (" + phase + ") time"
	case isQNNBlank(label):
		e.name = "Backend (" + phase + ") time"
	case !containsAny(strings.ToLower(label), "init", "load", "create", "finalize", "free"):
		e.name += " (" + phase + ")" // "IPC time" occurs in every phase
	}
	return e
}

// newQNNOpener returns the event that opens an execution of the graph with this label.
func newQNNOpener(label, unit string) *qnnEvent {
	e := newQNNEvent(qnnOpener, label, unit)
	e.name = qnnNetRunLabel
	if words := strings.Fields(strings.Replace(label, ":", " ", 1)); len(words) > 1 && words[0] == "Graph" {
		e.graph = "Graph " + words[1]
	}
	return e
}

func (e *qnnEvent) isTime() bool { return e.unit == trace.Microseconds || e.unit == trace.Cycles }

// qnnOwnTotal is the least totalRank of a backend's own time for the graph.
const qnnOwnTotal = 4

// totalRank orders the events of an execution by how close they are to the model's own latency.
// Higher is closer, and 0 cannot be the total.
func (e *qnnEvent) totalRank() int {
	switch lower := strings.ToLower(e.name); {
	case e.role == qnnLayer || !e.isTime():
		return 0
	case e.name == qnnTotalLabel:
		return 6
	case e.name == "Core 0: "+qnnTotalLabel:
		return 5
	case e.name == qnnGraphLabel || e.name == qnnCPULabel:
		return qnnOwnTotal
	case e.role == qnnCall || e.name == qnnHostLabel:
		return 3
	case e.role == qnnOpener:
		return 1
	case strings.Contains(lower, "execut") && !containsAny(lower, "rpc", "ipc", "prep", "process", "wait"):
		return 2
	}
	return 0
}

// isQNNOverhead reports whether a label under an execution is a cost of the call and not a layer.
func isQNNOverhead(label string) bool {
	if strings.Contains(label, "OpId_") {
		return false
	}
	lower := strings.ToLower(label)
	return strings.Contains(lower, " time") && containsAny(lower, "ipc ", "rpc ", "prepar", "accelerator ")
}

func isQNNBlank(label string) bool { return label == "" || strings.EqualFold(label, "null") }

// isQNNValue reports whether a Time cell is meant as a number.
func isQNNValue(text []byte) bool {
	return len(text) > 0 && text[0]-'0' <= 9 ||
		!slices.Contains([]string{"", "unknown", "null", "true", "false"}, strings.ToLower(string(text)))
}
