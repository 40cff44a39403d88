// Package baseline stores warm runs in a versioned JSON file that is meant to be committed. The file
// has one row per line, holds no path or date, and is identical for identical runs.
//
// Its types are separate from those of package trace, so that the file changes only on purpose. A
// reader refuses members that it does not know, so any new member needs a new Version.
package baseline

import (
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Version is the newest version of the file, and the one that is written.
const Version = 1

// signature is the value of the file's "format" member.
const signature = "optrace-gate baseline"

// The bounds on what is stored of a run, however long it was.
const (
	// MaxSamples is for each row. Its mean, standard deviation and extremes cover all there were.
	MaxSamples = 256
	// maxStarts is how many inferences keep their start times, which only the timeline shows.
	maxStarts = 4
)

type storedRun struct {
	Format          string            `json:"format"`
	Inferences      int               `json:"inferences,omitzero"`
	Warmup          int               `json:"warmup,omitzero"`
	Independent     bool              `json:"independent,omitzero"`
	AcceleratorOnly bool              `json:"accelerator_only,omitzero"`
	Basis           string            `json:"basis,omitzero"`
	Partitions      int               `json:"partitions,omitzero"`
	ClockHz         float64           `json:"clock_hz,omitzero"`
	Facts           map[string]string `json:"facts,omitempty"`
	Warnings        []string          `json:"warnings,omitempty"`
	Dropped         numbers           `json:"dropped,omitzero"`
	Kept            []int             `json:"kept,omitempty"`
	Rows            []*trace.Row      `json:"rows,omitzero"` // each as a storedRow
}

type storedRow struct {
	Kind trace.Scope `json:"kind"`
	Name string      `json:"name"`
	// Mean is rounded, and comes early in the line, for people who review a changed baseline.
	Mean      float64           `json:"mean"`
	Unit      string            `json:"unit,omitzero"`
	Key       string            `json:"key,omitzero"`
	Type      string            `json:"type,omitzero"`
	Provider  string            `json:"provider,omitzero"`
	Device    trace.Device      `json:"device,omitzero"`
	Partition string            `json:"partition,omitzero"`
	Shape     string            `json:"shape,omitzero"`
	Precision string            `json:"precision,omitzero"`
	Calls     float64           `json:"calls,omitzero"`
	Opaque    bool              `json:"opaque,omitzero"`
	Attrs     map[string]string `json:"attributes,omitempty"`
	Better    trace.Direction   `json:"better,omitzero"`
	Gating    trace.Gating      `json:"role,omitzero"`
	Once      bool              `json:"once,omitzero"`
	Host      bool              `json:"host,omitzero"`
	Of        string            `json:"of,omitzero"`
	Workload  string            `json:"workload,omitzero"`
	Restates  string            `json:"restates,omitzero"`
	Derived   bool              `json:"derived,omitzero"`
	Value     storedSeries      `json:"value,omitzero"`
	Cycles    storedSeries      `json:"cycles,omitzero"`
	Starts    numbers           `json:"starts,omitzero"`
}

type storedSeries struct {
	Summary *storedSummary `json:"summary,omitzero"`
	Samples numbers        `json:"samples,omitzero"`
}

type storedSummary struct {
	Mean   float64  `json:"mean"`
	N      int      `json:"n,omitzero"`
	StdDev *float64 `json:"stddev,omitzero"`
	Min    *float64 `json:"min,omitzero"`
	Q1     *float64 `json:"q1,omitzero"`
	Median *float64 `json:"median,omitzero"`
	Q3     *float64 `json:"q3,omitzero"`
	Max    *float64 `json:"max,omitzero"`
}

// storeRun leaves out the rows, which are written one by one.
func storeRun(r *trace.Run) storedRun {
	return storedRun{
		Format: r.Format, Inferences: r.Inferences, Warmup: r.Warmup, Independent: r.Independent,
		AcceleratorOnly: r.AcceleratorOnly, Basis: basisText(r.Basis), Partitions: r.Partitions, ClockHz: r.ClockHz,
		Facts: r.Facts, Warnings: r.Warnings, Dropped: first(r.Dropped, MaxSamples), Kept: r.Kept,
	}
}

func (s *storedRun) run(source string) trace.Run {
	return trace.Run{
		Source: source, Warm: true, Rows: s.Rows,
		Format: s.Format, Inferences: s.Inferences, Warmup: s.Warmup, Independent: s.Independent,
		AcceleratorOnly: s.AcceleratorOnly, Basis: basisOf(s.Basis), Partitions: s.Partitions, ClockHz: s.ClockHz,
		Facts: s.Facts, Warnings: s.Warnings, Dropped: s.Dropped, Kept: s.Kept,
	}
}

func storeRow(r *trace.Row) storedRow {
	return storedRow{
		Kind: r.Scope, Name: r.Name, Unit: r.Unit, Key: r.Key, Type: r.Type, Provider: r.Provider, Device: r.Device,
		Partition: r.Partition, Shape: r.Shape, Precision: r.Precision, Calls: r.Calls, Opaque: r.Is(trace.Opaque), Attrs: r.Attributes(),
		Better: r.Better, Gating: r.Gating, Once: r.Once, Host: r.Is(trace.HostCall), Of: r.Of, Workload: workloadText(r.Workload), Restates: r.Restates,
		Derived: r.Derived, Value: storeSeries(r.Value), Cycles: storeSeries(r.Cycles), Starts: first(r.Starts, maxStarts),
		Mean: rounded(shownMean(r)),
	}
}

func (s *storedRow) row() trace.Row {
	workload, _ := workloadOf(s.Workload) // fault reports an unknown one
	scaling, attrs := scalingOf(s.Attrs)
	row := trace.Row{
		Scope: s.Kind, Name: s.Name, Key: s.Key,
		Node: trace.Node{
			Type: s.Type, Provider: s.Provider, Device: s.Device, Partition: s.Partition,
			Shape: s.Shape, Precision: s.Precision, Calls: s.Calls, Attrs: attrs,
		},
		Unit: s.Unit, Value: s.Value.series(), Cycles: s.Cycles.series(), Derived: s.Derived, Starts: s.Starts, Once: s.Once,
		Better: s.Better, Gating: s.Gating,
		Links: trace.Links{Of: s.Of, Restates: s.Restates, Workload: workload, Scaling: scaling},
	}
	row.SetRole(trace.Opaque, s.Opaque)
	row.SetRole(trace.HostCall, s.Host)
	return row
}

func storeSeries(s trace.Series) storedSeries {
	stored := storedSeries{Samples: first(s.Samples, MaxSamples)}
	if m := s.Summary; m != nil {
		stored.Summary = &storedSummary{Mean: m.Mean, N: m.N, StdDev: m.StdDev, Min: m.Min, Q1: m.Q1, Median: m.Median, Q3: m.Q3, Max: m.Max}
	}
	return stored
}

func (s storedSeries) series() trace.Series {
	series := trace.Series{Samples: s.Samples}
	if m := s.Summary; m != nil {
		series.Summary = &trace.Summary{Mean: m.Mean, N: m.N, StdDev: m.StdDev, Min: m.Min, Q1: m.Q1, Median: m.Median, Q3: m.Q3, Max: m.Max}
	}
	return series
}

// first returns at most n values, and nil for none.
func first(values []float64, n int) numbers {
	if len(values) == 0 {
		return nil
	}
	return values[:min(len(values), n)]
}

func shownMean(r *trace.Row) float64 {
	series, _ := r.Shown()
	return series.Mean()
}

// rounded keeps four digits.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 3, 64), 64)
	return v
}
