// Package trace is the one neutral model of a profile. A reader fills a Run, Validate checks it
// once, DropWarmup and Thin prepare it, and Columns lines up the rows of a side's runs.
// It imports nothing of ours.
package trace

import "slices"

// Kind says what a row measures.
type Kind string

// The kinds of row. Readers never make Type rows; a comparison sums them from operators.
const (
	Total    Kind = "total"
	Operator Kind = "operator"
	Kernel   Kind = "kernel" // device work, never added to operator time
	Type     Kind = "type"
	Metric   Kind = "metric"
)

// Kinds lists the kinds in the order in which results and reports show them.
var Kinds = []Kind{Total, Operator, Kernel, Type, Metric}

// Rank is the kind's place in Kinds.
func (k Kind) Rank() int { return slices.Index(Kinds, k) }

// The units of time. Readers convert every other one.
const (
	Microseconds = "us"
	Cycles       = "cycles"
)

// Direction says which way a row gets better.
type Direction string

// The directions. A Neither row, such as a token count, is shown and never judged.
const (
	Lower   Direction = ""
	Higher  Direction = "higher"
	Neither Direction = "neither"
)

// Role says what a row's regression does until a rule says otherwise.
type Role string

// The roles: a Gated row fails, an Advisory one warns, an Informative one is only noted.
const (
	Gated       Role = ""
	Advisory    Role = "advisory"
	Informative Role = "informative"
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

// Keys of Run.Facts that several formats share. A reader may add its own, in lower case words.
const (
	FactDevice   = "device"
	FactSDK      = "SDK"
	FactLevel    = "profiling level"
	FactSoftware = "software stack" // a difference is only noted
)

// Keys of Row.Attrs that say how a row depends on its workload. Each holds the Name of the row that
// counts the work, and lets a comparison judge two sides whose counts differ.
const (
	AttrGrowsWith = "grows with" // a time that is at most in proportion to the count
	// AttrRateOver marks a rate that divides the whole count by the time of all items but the first.
	AttrRateOver = "rate over"
)

// Run is the inferences of one process.
type Run struct {
	Format string // the reader's name
	Source string // the path as the user gave it; never saved

	// Inferences is how many the rows describe: all of them as read, those left after
	// DropWarmup. It is 0 where a summary does not say.
	Inferences int
	Warm       bool // warmup is already gone, or cannot be removed
	Warmup     int  // inferences that DropWarmup removed
	// WarmupFound says that the length of the warmup was found in the data, and not given. Never saved.
	WarmupFound bool
	Dropped     []float64 // the warmup's totals in order, in the total's unit, for plots
	// Kept lists, in order, the inferences (from 0, after warmup) whose samples Thin left.
	// It is nil when none was removed.
	Kept []int

	Independent     bool // the rows are separate benchmarks and add up to nothing
	AcceleratorOnly bool // work that falls back to the CPU is absent from such a trace
	// Basis names a way of measuring whose times mean something else than the usual ones, such as
	// "one cold instrumented inference". Times are compared only between runs of one basis.
	Basis      string
	Partitions int     // accelerator graphs in one inference; 0 if unknown or none
	ClockHz    float64 // the clock behind Derived times where there is a single one, else 0

	// Facts describe the set-up, and are compared where both sides have a key. They hold no
	// path, date or other value that differs between two runs on one set-up.
	Facts    map[string]string
	Rows     []*Row   // operators in execution order where it is known; at most one Total
	Failed   []string // benchmarks that ended in an error or were skipped; never saved
	Warnings []string // about the input; without the file's name, which Source supplies
}

// Row is one thing that a run measured.
type Row struct {
	Kind Kind
	// Name is the user's own, without counters that change from build to build. Names may repeat;
	// repeats pair by order.
	Name string
	// Key replaces Name in matching where Name holds a position ("Conv_12" for an unnamed node
	// has the key "Conv") or is spelled differently by two formats. Usually empty.
	Key string

	Type      string // operator type
	Provider  string // the backend that ran it, as the trace spells it
	Device    Device
	Partition string
	Shape     string            // dimensions, without element types
	Precision string            // element types
	Calls     float64           // executions in one inference; 0 if unknown
	Opaque    bool              // a whole compiled partition, with nothing known of its inside
	Attrs     map[string]string // further structure to show, such as fused and linked layers

	// Unit is the unit of Value: Microseconds for any time. Empty for a count, or without Value.
	Unit    string
	Value   Series
	Cycles  Series
	Derived bool // Value was computed from Cycles rather than measured
	// Starts holds, for each sample, when it began within its inference: in microseconds, or in
	// cycles for a row without Value. It is nil where the trace does not say, and may be shorter
	// than the samples, covering the first inferences only.
	Starts []float64

	Better Direction
	Role   Role
	Once   bool   // measured outside the inferences, like loading; warmup leaves it alone
	Host   bool   // the metric that is the whole host-side call, shown beside the total
	Of     string // for a layer's metric, the Name of that operator
	// Workload is what the value depends on, such as "21 prompt tokens". Rows whose workloads
	// differ are not compared.
	Workload string
	// Restates names a row that says the same thing another way, as a time restates a rate.
	// Where that row is judged, a change in this one is only noted.
	Restates string
}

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

// Total returns the run's total row, or nil.
func (r *Run) Total() *Row {
	for _, row := range r.Rows {
		if row.Kind == Total {
			return row
		}
	}
	return nil
}

// SetFact records a fact about the set-up, unless its value is empty.
func (r *Run) SetFact(key, value string) {
	if value == "" {
		return
	}
	if r.Facts == nil {
		r.Facts = map[string]string{}
	}
	r.Facts[key] = value
}

// SetClock turns cycles into time at the given frequency. A time that was measured stays.
func (r *Run) SetClock(hz float64) {
	for _, row := range r.Rows {
		if row.Cycles.Empty() || !row.Value.Empty() && !row.Derived {
			continue
		}
		rescale := func(values []float64) []float64 {
			switch {
			case row.Value.Empty():
				return scaled(values, 1e6/hz)
			case r.ClockHz > 0:
				return scaled(values, r.ClockHz/hz)
			}
			return nil // they were worked out by a clock that no longer applies
		}
		if row.Starts = rescale(row.Starts); row.Kind == Total {
			r.Dropped = rescale(r.Dropped)
		}
		row.Value, row.Unit, row.Derived = row.Cycles.Scale(1e6/hz), Microseconds, true
	}
	r.ClockHz = hz
}
