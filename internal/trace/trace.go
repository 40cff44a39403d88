// Package trace is the neutral model of a profile, which every format is read into.
//
// A figure has three axes: its Case says which workload ran, its Scope which part of the model it
// describes, and its Measure what was measured. A reader fills a Run, DropWarmup and Thin prepare
// it for judging, and Columns lines up the rows of several runs. The package imports nothing of ours.
package trace

import "slices"

// Keys of Run.Facts that several formats share. A reader may add its own, in lower case words.
const (
	FactDevice    = "device"
	FactProcessor = "processor"
	FactSystem    = "system" // the operating system and the architecture, without a version
	FactSDK       = "SDK"
	FactLevel     = "profiling level"
	FactModel     = "model"          // what a list of benchmarks ran; lists of two models are two cases
	FactSettings  = "settings"       // the options that they ran with, which tell cases apart too
	FactSoftware  = "software stack" // a difference is only noted
)

// Basis is how a run's times were taken. Times are compared only between runs of one basis.
type Basis string

// The bases.
const (
	Repeated         Basis = ""        // ordinary inferences, one after another
	ColdInference    Basis = "cold"    // a single first inference, slowed by its instrumentation
	FastestInference Basis = "fastest" // only the best of many inferences
)

// Run is the inferences of one session in one process, or those of one of its cases.
type Run struct {
	Format string // the reader's name
	Source string // the path as the user gave it; never saved
	Saved  bool   // it comes from a baseline, so Source does not name its model; set by package load
	Case   Case
	Basis  Basis

	// Cases has a run for each case if the session holds several, and is nil otherwise. The session's
	// own Rows then describe all its inferences as one workload; a saved baseline leaves them out.
	Cases []*Run
	// Unsplit means that the run is judged as one workload: --cases was off, or it comes from a
	// baseline of format 1.
	Unsplit bool
	// Inputs has, for each sample, the shapes of the model's inputs, as in "1x1, 1x6x256x32". A reader
	// sets it if the trace has shapes, with the same inputs in the same order in every inference. Once
	// the cases are found it is nil if every inference had Case.Input.
	Inputs []string

	// Inferences is how many the rows describe: all of them as read, and those that are left after
	// DropWarmup. It is 0 where a summary does not say.
	Inferences  int
	Warm        bool      // warmup is already gone, or cannot be removed
	Warmup      int       // inferences that DropWarmup removed
	WarmupFound bool      // the length of the warmup was detected, not given by the user; never saved
	Dropped     []float64 // the warmup's totals in order, in the total's unit, for plots
	// Kept lists the inferences whose samples Thin kept, in order, counted from 0 after warmup.
	// It is nil when all were kept.
	Kept []int

	// Capture means that the run is a table without steps, read as one inference. Each row has its time
	// over the whole capture, and its count in Calls.
	Capture bool
	// Partial means that the table lists only some rows, so one that it lacks may still have run.
	Partial bool

	Independent     bool    // the rows are separate benchmarks, so their sum means nothing
	AcceleratorOnly bool    // the trace does not show work that falls back to the CPU
	Partitions      int     // accelerator graphs in one inference; 0 if unknown or none
	ClockHz         float64 // the clock behind Derived times if there is a single one, else 0

	// Facts describe the set-up, and are compared where both sides have a key. They hold no
	// path, date or other value that differs between two runs on one set-up.
	Facts    map[string]string
	Rows     []*Row   // operators in execution order where it is known; at most one Total
	Failed   []string // benchmarks that ended in an error or were skipped; never saved
	Warnings []string // about the input; without the file's name, which Source supplies
}

// Total returns the run's total row, or nil.
func (r *Run) Total() *Row {
	for _, row := range r.Rows {
		if row.Scope == Total {
			return row
		}
	}
	return nil
}

// Operators returns the run's operator rows, in order.
func (r *Run) Operators() []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Scope != Operator })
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

// SetClock converts cycles to time at the given frequency. Measured times are left as they are.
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
			return nil // they were computed with a clock that no longer applies
		}
		if row.Starts = rescale(row.Starts); row.Scope == Total {
			r.Dropped = rescale(r.Dropped)
		}
		row.Value, row.Unit, row.Derived = row.Cycles.Scale(1e6/hz), Microseconds, true
		if row.Measure == ClockCycles {
			row.Measure = DeviceTime
		}
	}
	r.ClockHz = hz
}
