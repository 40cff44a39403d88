package trace

import "strings"

// Row is one thing that a run measured.
type Row struct {
	Scope   Scope
	Measure Measure
	Role    Role

	// Name is the user's own, without counters that change from build to build. Names may repeat;
	// repeats are paired in order.
	Name string
	// Key replaces Name in matching where Name holds a position ("Conv_12" for an unnamed node
	// has the key "Conv") or is spelled differently by two formats. It is usually empty.
	Key string
	Node

	// Unit is the unit of Value: Microseconds for any time. It is empty for a count, or without Value.
	Unit    string
	Value   Series
	Cycles  Series
	Derived bool // Value was computed from Cycles rather than measured
	// Starts holds, for each sample, when it began within its inference: in microseconds, or in
	// cycles for a row without Value. It is nil where the trace does not say, and may end early.
	Starts []float64
	// StartsFrom is the sample that Starts begins at. It is 0 except in a saved run.
	StartsFrom int
	// Bars holds, for each sample, the row's separate calls. Like Starts, it may be nil or end early.
	Bars [][]Bar
	// Excluded holds, for each sample, the part of Value that is not judged, because it is not the row's own
	// work: an operator's wait for a device, or a kernel's launches from before the trace. It may end early.
	Excluded []float64
	// CallTime is a table's own average for one call, where that is not Value divided by Calls. It is
	// only compared with a baseline that has no counts, and is never saved.
	CallTime float64
	// Work has an entry for each inference if the row's shape or number of calls varies, and is
	// otherwise nil. Only a raw run has it: finding the cases turns it into each case's Shape and Calls.
	Work []Work
	Once bool // measured outside the inferences, like loading, so warmup leaves it alone

	Better Direction
	Gating Gating
	Links
}

// Node is what a trace says about an operator apart from its time. Unknown fields are zero.
type Node struct {
	Type      string // operator type
	Family    string // the type without its quantized or fused variant, as Conv for ConvInteger; set by classify
	Provider  string // the backend that ran it, as the trace spells it
	Device    Device
	Partition string
	Shape     string            // dimensions without element types, as in "8x47, 47x128 -> 8x128"; * for one that varies
	Precision string            // element types
	Calls     float64           // executions in one inference
	Attrs     map[string]string // further details that are only shown, such as linked layers
}

// Links ties a metric to other rows, by their names, and to the work that it was measured on.
type Links struct {
	Of string // the operator that a metric or a reader's block describes, or that launched most of a kernel
	// Restates is a row that holds the same quantity in another form, as a time restates a rate.
	// Where that row is judged, a change in this one is only noted.
	Restates string
	Workload Workload
	Scaling  Scaling
}

// Role is a set of facts about what a row does. With them, a comparison needs no vendor's names.
// A reader sets those that its format states, and package classify those that follow from names.
type Role uint16

// The roles. A row can have several, and most have none.
const (
	Summed       Role = 1 << iota // a total that is the sum of its operators, and not a measured latency
	Boundary                      // the input or output step of an accelerator graph
	Conversion                    // it only moves data into another layout, precision or memory
	Fusion                        // several operators compiled into one
	Wait                          // the host is idle until a device has finished
	Opaque                        // a whole compiled partition, with nothing known of its inside
	HostCall                      // the metric that times the whole call from the host, shown beside the total
	Quantized                     // it computes on integers that stand for real numbers, or converts to or from them
	DynamicScale                  // it works out a quantization scale during each inference
	ToHost                        // it copies from a device's memory to the host's
	Sync                          // a wait that the program asked for; on a metric, as ToHost, it is their count
)

var roleNames = [...]string{"summed", "boundary", "conversion", "fusion", "wait", "opaque", "host call", "quantized", "dynamic scale", "to host", "sync"}

// String lists the roles, as in "conversion, fusion".
func (r Role) String() string {
	var names []string
	for i, name := range roleNames {
		if r&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Is reports whether the row has the role.
func (r *Row) Is(role Role) bool { return r.Role&role != 0 }

// SetRole gives the row a role, or takes it away.
func (r *Row) SetRole(role Role, has bool) {
	if r.Role &^= role; has {
		r.Role |= role
	}
}

// Direction says which way a row gets better.
type Direction string

// The directions. A Neither row, such as a token count, is shown and never judged.
const (
	Lower   Direction = ""
	Higher  Direction = "higher"
	Neither Direction = "neither"
)

// Gating says what a row's regression does, unless a rule says otherwise.
type Gating string

// A Gated row fails, an Advisory one warns, and an Informative one is only noted.
const (
	Gated       Gating = ""
	Advisory    Gating = "advisory"
	Informative Gating = "informative"
)

// Device is the class of hardware that ran a row; empty when the trace does not say.
type Device string

// The device classes. Accelerator is one that is not the CPU and is not known more closely.
const (
	CPU         Device = "cpu"
	GPU         Device = "gpu"
	NPU         Device = "npu"
	Accelerator Device = "accelerator"
)

// Identity is the name by which the row is matched.
func (r *Row) Identity() string {
	if r.Key != "" {
		return r.Key
	}
	return r.Name
}

// Shown returns the series to display and its unit: Value where there is one, else Cycles.
func (r *Row) Shown() (Series, string) {
	if r.Value.Empty() {
		return r.Cycles, Cycles
	}
	return r.Value, r.Unit
}

// Series returns the row's Cycles or its Value. It is empty for a nil row.
func (r *Row) Series(cycles bool) Series {
	switch {
	case r == nil:
		return Series{}
	case cycles:
		return r.Cycles
	}
	return r.Value
}
