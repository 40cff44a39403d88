package trace

import (
	"slices"
	"strings"
)

// Case says which workload a run measured. Runs of different cases are never pooled or compared.
// The zero Case is the only workload of a trace that has just one.
type Case struct {
	Model   string
	Session string
	Input   string // the input's shape, or a benchmark's parameters
	Phase   string // such as prefill or decode
}

// String joins the parts that are known, as in "decoder, prefill".
func (c Case) String() string {
	parts := []string{c.Model, c.Session, c.Input, c.Phase}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// Scope says which part of a model a row describes. Reports and rules call it the row's kind.
type Scope string

// The scopes.
const (
	Total    Scope = "total"    // one whole inference
	Operator Scope = "operator" // one node of the graph, or one benchmark
	Kernel   Scope = "kernel"   // device work, which is never added to the operators' time
	Type     Scope = "type"     // the operators of one type; a comparison sums these, and no reader makes them
	Metric   Scope = "metric"   // a figure that is no part of the total, such as load time or a token rate
)

// Scopes lists the scopes in the order in which results and reports show them.
var Scopes = []Scope{Total, Operator, Kernel, Type, Metric}

// Rank is the scope's place in Scopes.
func (s Scope) Rank() int { return slices.Index(Scopes, s) }

// Measure says what quantity a row holds.
type Measure string

// The measures.
const (
	HostTime    Measure = ""            // time on the clock of the process that ran the model
	DeviceTime  Measure = "device time" // time on an accelerator
	ClockCycles Measure = "cycles"      // cycles, with no clock to turn them into time
	Bytes       Measure = "bytes"
	Rate        Measure = "rate"   // items or bytes per second
	Number      Measure = "number" // any other figure: a count, a percentage, a time per token
)

// IsTime reports whether the measure is a time, which is always in microseconds.
func (m Measure) IsTime() bool { return m == HostTime || m == DeviceTime }

// IsDuration reports whether the measure is a time or a count of cycles.
func (m Measure) IsDuration() bool { return m.IsTime() || m == ClockCycles }

// The units of time. Readers convert every other one.
const (
	Microseconds = "us"
	Cycles       = "cycles"
)
