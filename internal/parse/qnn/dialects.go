package qnn

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
)

// csvFields is a row of a QNN CSV.
type csvFields struct {
	message, source, level    string // reduced by textscan.Key
	title, label, unit, value string // as written; title is the Message column
}

func (f csvFields) hasKnownUnit() bool {
	_, isTime := units.MicrosecondsIn(f.unit)
	return isTime || slices.Contains([]string{"cycles", "count", "bytes", "object", "backend", "unknown", "infsec"}, textscan.Key(f.unit))
}

// providerEvent interprets a row of ONNX Runtime's QNN provider.
func providerEvent(f csvFields) *event {
	switch {
	case f.message == "node":
		return newChildEvent(f.label, f.unit, f.value)
	case f.message == "finalize" || textscan.ContainsAny(f.label, "(finalize)"):
		return newPhaseEvent(roleLoad, "finalize", f.source, f.label, f.unit)
	case f.message == "init" || textscan.ContainsAny(f.label, "(load binary)"):
		return newPhaseEvent(roleLoad, "init", f.source, f.label, f.unit)
	case f.message == "deinit" || textscan.ContainsAny(f.label, "(deinit)"):
		return newPhaseEvent(roleOnce, "deinit", f.source, f.label, f.unit)
	case f.message == "execute" && f.level == "root":
		return newEvent(roleCall, f.labelOr(graphLabel), f.unit)
	case f.level == "root":
		return newEvent(roleMetric, f.labelOr(f.title), f.unit)
	}
	if e := newChildEvent(f.label, f.unit, f.value); e.role == roleAttribute || textscan.ContainsAny(f.label, "OpId_") && f.message != "execute" {
		if e.role == roleOperator { // linting mentions other operators under each one
			e.role = roleIgnored
		}
		return e
	}
	return newEvent(roleDetail, f.labelOr(f.title), f.unit)
}

// phases maps a Message or a heading of the viewer to the name of a phase outside the executions.
var phases = map[string]string{"init": "init", "composegraphs": "compose graphs", "finalize": "finalize", "deinit": "deinit"}

// viewerEvent interprets a row of qnn-profile-viewer.
func viewerEvent(f csvFields) *event {
	phase := phases[f.message]
	switch {
	case phase != "" && f.level != "root":
		return newEvent(roleOnce, f.labelOr(phase), f.unit)
	case phase == "init":
		return newPhaseEvent(roleLoad, phase, f.source, f.label, f.unit)
	case phase != "":
		return newPhaseEvent(roleOnce, phase, f.source, f.label, f.unit)
	case f.message == "executeips":
		return newEvent(roleRunEnd, rateLabel, f.unit)
	case f.message != "execute":
		return &event{}
	case f.level == "subevent":
		return newChildEvent(f.label, f.unit, f.value)
	case f.level != "root": // nested below an operator
		return &event{}
	case f.source == "netrun":
		return newOpenerEvent(f.label, f.unit)
	case f.label == hostLabel:
		return newEvent(roleCall, f.label, f.unit)
	}
	return newEvent(roleMetric, f.labelOr(graphLabel), f.unit)
}

func (f csvFields) labelOr(name string) string {
	if isBlank(f.label) {
		return cmp.Or(name, "unnamed event")
	}
	return f.label
}
