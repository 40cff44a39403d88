package parse

import (
	"cmp"
	"slices"
)

// qnnFields is a row of a QNN CSV.
type qnnFields struct {
	message, source, level    string // through headerKey
	title, label, unit, value string // as written; title is the message
}

func (f qnnFields) hasKnownUnit() bool {
	_, isTime := microsecondsIn(f.unit)
	return isTime || slices.Contains([]string{"cycles", "count", "bytes", "object", "backend", "unknown", "infsec"}, headerKey(f.unit))
}

// providerEvent interprets a row of ONNX Runtime's QNN provider.
func providerEvent(f qnnFields) *qnnEvent {
	switch {
	case f.message == "node":
		return newQNNChild(f.label, f.unit, f.value)
	case f.message == "finalize" || containsAny(f.label, "(finalize)"):
		return newQNNOnce(qnnLoad, "finalize", f.source, f.label, f.unit)
	case f.message == "init" || containsAny(f.label, "(load binary)"):
		return newQNNOnce(qnnLoad, "init", f.source, f.label, f.unit)
	case f.message == "deinit" || containsAny(f.label, "(deinit)"):
		return newQNNOnce(qnnOnce, "deinit", f.source, f.label, f.unit)
	case f.message == "execute" && f.level == "root":
		return newQNNEvent(qnnCall, f.labelOr(qnnGraphLabel), f.unit)
	case f.level == "root":
		return newQNNEvent(qnnMetric, f.labelOr(f.title), f.unit)
	}
	if e := newQNNChild(f.label, f.unit, f.value); e.role == qnnAttribute || containsAny(f.label, "OpId_") && f.message != "execute" {
		if e.role == qnnLayer { // linting's mention of another operator
			e.role = qnnIgnored
		}
		return e
	}
	return newQNNEvent(qnnDetail, f.labelOr(f.title), f.unit)
}

// qnnPhases are the viewer's phases outside the executions, by their Message or heading.
var qnnPhases = map[string]string{"init": "init", "composegraphs": "compose graphs", "finalize": "finalize", "deinit": "deinit"}

// viewerEvent interprets a row of qnn-profile-viewer.
func viewerEvent(f qnnFields) *qnnEvent {
	phase := qnnPhases[f.message]
	switch {
	case phase != "" && f.level != "root":
		return newQNNEvent(qnnOnce, f.labelOr(phase), f.unit)
	case phase == "init":
		return newQNNOnce(qnnLoad, phase, f.source, f.label, f.unit)
	case phase != "":
		return newQNNOnce(qnnOnce, phase, f.source, f.label, f.unit)
	case f.message == "executeips":
		return newQNNEvent(qnnEnd, qnnRateLabel, f.unit)
	case f.message != "execute":
		return &qnnEvent{}
	case f.level == "subevent":
		return newQNNChild(f.label, f.unit, f.value)
	case f.level != "root": // deeper than an operator
		return &qnnEvent{}
	case f.source == "netrun":
		return newQNNOpener(f.label, f.unit)
	case f.label == qnnHostLabel:
		return newQNNEvent(qnnCall, f.label, f.unit)
	}
	return newQNNEvent(qnnMetric, f.labelOr(qnnGraphLabel), f.unit)
}

func (f qnnFields) labelOr(name string) string {
	if isQNNBlank(f.label) {
		return cmp.Or(name, "unnamed event")
	}
	return f.label
}
