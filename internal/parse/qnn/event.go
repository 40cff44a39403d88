package qnn

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// role is what an event means for the grouping of events into executions and runs.
type role uint8

const (
	roleIgnored   role = iota
	roleLoad           // loads a model; after an execution, it starts another run
	roleOnce           // any other event outside the executions
	roleRunEnd         // sums up a run, which shows that the execution before it is complete
	roleDetail         // a part of the event before it: a compile stage, or else a metric
	roleMetric         // a metric of an execution
	roleOperator       // an operator
	roleAttribute      // says how the operator before it was fused or linked
	roleLintNote       // a child of an operator at the linting level
	roleOpener         // qnn-net-run's own time for an execution, which comes first in it
	roleCall           // the API call, which comes last on the HTP backend and first on others
)

// event is one kind of event. A file repeats the same events with different values, so each is
// interpreted once, and is then identified by its address.
type event struct {
	id    uint64
	role  role
	label string // as written
	name  string // of its row; an operator's is made later from the label
	unit  string
	scale float64           // converts the unit as written to unit
	graph string            // such as "Graph 0", if the event names one
	attrs map[string]string // of an operator

	// For readPredicted: the text of this event's CSV row before and after its value, and the event that
	// followed it last time.
	before, after []byte
	next          *event
}

// The names of rows whose events have no label of their own.
const (
	netRunLabel = "NetRun (execute) time"
	rateLabel   = "NetRun inferences per second"
	rateUnit    = "inferences/s"
)

// newEvent returns an event. It has roleIgnored unless its unit is a unit of measurement.
func newEvent(role role, label, unit string) *event {
	e := &event{role: role, label: label, name: label, scale: 1}
	switch key := textscan.Key(unit); key {
	case "cycles":
		e.unit, e.name = trace.Cycles, strings.TrimSuffix(label, " (cycles)")
	case "count":
	case "bytes":
		e.unit = key
	case "infsec":
		e.unit = rateUnit
	default:
		var isTime bool
		if e.scale, isTime = units.MicrosecondsIn(unit); !isTime {
			e.role = roleIgnored
		}
		e.unit = trace.Microseconds
	}
	switch label {
	case lintingLabel:
		e.name = totalLabel
	case "Time for HVX + HMX power on and acquire": // can be many times as long as the inference that holds it
		e.role = roleIgnored
	case "Wait (Scheduler) time", "Overlap time", "Overlap (wait) time", "Resources":
		e.role = roleLintNote
	}
	return e
}

// newChildEvent returns the event for an entry under an execution, which is usually an operator.
func newChildEvent(label, unit, value string) *event {
	e := newEvent(roleOperator, label, unit)
	switch timed := e.role == roleOperator && e.isTime(); {
	case e.role == roleLintNote:
	case timed && isOverhead(label):
		e.role = roleMetric
	case timed:
	case table.StructureAttr(label) == "":
		e.role = roleIgnored
	case isNumeric([]byte(value)):
		e.role, e.attrs = roleAttribute, map[string]string{table.StructureAttr(label): label + ": " + value}
	default:
		e.role, e.attrs = roleAttribute, map[string]string{table.StructureAttr(label): label}
	}
	return e
}

// newPhaseEvent returns an event of a phase outside the executions, such as "init".
func newPhaseEvent(role role, phase, source, label, unit string) *event {
	e := newEvent(role, label, unit)
	switch {
	case strings.EqualFold(source, "NetRun"): // its label is a graph's name, which changes with each build
		e.name = "NetRun (" + phase + ") time"
	case isBlank(label):
		e.name = "Backend (" + phase + ") time"
	case !textscan.ContainsAny(strings.ToLower(label), "init", "load", "create", "finalize", "free"):
		e.name += " (" + phase + ")" // "IPC time" occurs in every phase
	}
	return e
}

// newOpenerEvent returns the event that opens an execution of the graph with this label.
func newOpenerEvent(label, unit string) *event {
	e := newEvent(roleOpener, label, unit)
	e.name = netRunLabel
	if words := strings.Fields(strings.Replace(label, ":", " ", 1)); len(words) > 1 && words[0] == "Graph" {
		e.graph = "Graph " + words[1]
	}
	return e
}

func (e *event) isTime() bool { return e.unit == trace.Microseconds || e.unit == trace.Cycles }

// backendTotalRank is the lowest totalRank that a backend's own time for the graph can have.
const backendTotalRank = 4

// totalRank ranks an event as a candidate for the total. The closer it is to the model's own latency, the
// higher the rank; 0 means that it cannot be the total.
func (e *event) totalRank() int {
	switch lower := strings.ToLower(e.name); {
	case e.role == roleOperator || !e.isTime():
		return 0
	case e.name == totalLabel:
		return 6
	case e.name == "Core 0: "+totalLabel:
		return 5
	case e.name == graphLabel || e.name == cpuLabel:
		return backendTotalRank
	case e.role == roleCall || e.name == hostLabel:
		return 3
	case e.role == roleOpener:
		return 1
	case strings.Contains(lower, "execut") && !textscan.ContainsAny(lower, "rpc", "ipc", "prep", "process", "wait"):
		return 2
	}
	return 0
}

// isOverhead reports whether a label under an execution is overhead of the call, rather than a layer.
func isOverhead(label string) bool {
	if strings.Contains(label, "OpId_") {
		return false
	}
	lower := strings.ToLower(label)
	return strings.Contains(lower, " time") && textscan.ContainsAny(lower, "ipc ", "rpc ", "prepar", "accelerator ")
}

func isBlank(label string) bool { return label == "" || strings.EqualFold(label, "null") }

// isNumeric reports whether a Time cell is meant as a number.
func isNumeric(text []byte) bool {
	return len(text) > 0 && text[0]-'0' <= 9 ||
		!slices.Contains([]string{"", "unknown", "null", "true", "false"}, strings.ToLower(string(text)))
}
