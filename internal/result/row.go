package result

import (
	"cmp"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Status is what happened to a row's judged figure.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Regressed Status = "regressed"
	Improved  Status = "improved"
	Unsure    Status = "unsure"
	Added     Status = "added"
	Removed   Status = "removed"
	Ignored   Status = "ignored"
)

// Spread is what happened to a row's variation from one inference to the next.
type Spread string

// The spreads. A row has none where the data holds no variance.
const (
	Steady   Spread = "ok"
	Noisier  Spread = "noisier"
	Steadier Spread = "steadier"
)

// Label says what a row is.
type Label struct {
	ID   string      `json:"id"`
	Kind trace.Scope `json:"kind"`
	Name string      `json:"name"`
	// Short is what reports call the row, if that is not its name: a kernel's name without the parts that
	// others share, or a block's name after those of the blocks around it.
	Short     string            `json:"short_name,omitempty"`
	Case      string            `json:"case,omitempty"`  // the name of its case, if there are several
	Block     string            `json:"block,omitempty"` // for an operator or a block, the name of the innermost block around it
	Type      string            `json:"type,omitempty"`
	Provider  string            `json:"provider,omitempty"`
	Partition string            `json:"partition,omitempty"`
	Shape     string            `json:"shape,omitempty"`
	Precision string            `json:"precision,omitempty"`
	Attrs     map[string]string `json:"attributes,omitempty"`
	Unit      string            `json:"unit"`
	Better    trace.Direction   `json:"better,omitempty"`
	// OnDevice marks the device's total, its operators and its blocks, in a trace that also has the host's.
	OnDevice bool   `json:"on_device,omitempty"`
	Host     bool   `json:"host,omitempty"` // the whole host-side call
	Of       string `json:"of,omitempty"`   // for a layer's metric, that layer; for a kernel, the operator that launched most of it
}

// Shown returns what reports call the row.
func (l *Label) Shown() string { return cmp.Or(l.Short, l.Name) }

// IsDeviceTotal reports whether the row is the device's counterpart of the total.
func (l *Label) IsDeviceTotal() bool { return l.Kind == trace.Metric && l.Name == trace.DeviceTotal }

// Stats describes one row on one side, in the row's unit, over all runs after warmup.
type Stats struct {
	Mean       float64  `json:"mean"`
	StdDev     *float64 `json:"stddev,omitempty"`
	Min        *float64 `json:"min,omitempty"`
	Max        *float64 `json:"max,omitempty"`
	Median     *float64 `json:"median,omitempty"`
	P95        *float64 `json:"p95,omitempty"` // from 20 samples
	P99        *float64 `json:"p99,omitempty"` // from 100 samples
	N          int      `json:"n,omitempty"`
	Share      *float64 `json:"share,omitempty"` // of the summed time of the rows of its kind
	MeanCycles *float64 `json:"mean_cycles,omitempty"`
	Calls      float64  `json:"calls,omitempty"`

	Column *trace.Column `json:"-"` // the samples; nil in a loaded report
}

// Row is one measured thing, compared.
type Row struct {
	Label
	Was    string `json:"was,omitempty"` // the baseline's name, where it differs
	Status Status `json:"status"`
	Spread Spread `json:"spread,omitempty"`
	Level  Level  `json:"level,omitempty"`
	Reason Reason `json:"reason,omitempty"`
	// About holds the names that the reason's sentence needs, as listed beside each reason.
	About []string `json:"-"`
	// Why is the reason as a sentence. Package report writes it, so only a saved report has it.
	Why string `json:"why,omitempty"`
	// Contributes marks an operator that has not regressed itself, but explains much of a regressed
	// total.
	Contributes bool `json:"contributes,omitempty"`
	// ExplainedBy is the id of another row that fails or warns for the same slowdown and sums it up
	// better: the block around an operator, or the one operator behind a block or a type. A report's
	// lead shows only that row.
	ExplainedBy string `json:"explained_by,omitempty"`

	// Change compares the Judged figures, as a fraction. Above 0 is worse, so a rate that fell by a
	// fifth has 0.2.
	Change   *float64    `json:"change,omitempty"`
	Interval *[2]float64 `json:"interval,omitempty"`
	JudgedIn string      `json:"judged_in,omitempty"`
	// Delta is the current mean less the baseline's, in Unit; a missing side counts as 0.
	Delta *float64 `json:"delta,omitempty"`
	// OwnDelta is Delta without waits for a device, for a row that has those and is on one side only.
	OwnDelta     *float64 `json:"own_delta,omitempty"`
	Threshold    *float64 `json:"threshold,omitempty"`
	SpreadChange *float64 `json:"spread_change,omitempty"` // how many times the spread grew
	MoreRuns     int      `json:"more_runs,omitempty"`     // for Unsure: how many more runs per side should decide it, if a few will
	Budget       *Budget  `json:"budget,omitempty"`
	OverBudget   bool     `json:"over_budget,omitempty"`

	// Trend has a total's median at the latest commits of a history, oldest first.
	Trend []float64 `json:"trend,omitempty"`

	Judged   *Judged `json:"judged,omitempty"`
	Baseline *Stats  `json:"baseline,omitempty"`
	Current  *Stats  `json:"current,omitempty"`
}

// Added is what the row gained, in Unit: between its judged figures if it has them, else its Delta.
func (r *Row) Added() float64 {
	switch {
	case r.Judged != nil:
		return r.Judged.Current - r.Judged.Baseline
	case r.Delta != nil:
		return *cmp.Or(r.OwnDelta, r.Delta)
	}
	return 0
}

// OverThreshold reports whether the row's Change is above its Threshold.
func (r *Row) OverThreshold() bool {
	return r.Change != nil && r.Threshold != nil && *r.Change > *r.Threshold
}

// Statistic names a figure that represents a row's samples.
type Statistic string

// The statistics. Typical is the median or, on a busy machine, the fast end of the samples.
const (
	Typical Statistic = "typical"
	Mean    Statistic = "mean"
	P95     Statistic = "p95"
	P99     Statistic = "p99"
)

// Adjustment says how judged figures differ from the plain statistic of all samples.
type Adjustment string

// The adjustments.
const (
	Spikes     Adjustment = "spikes"      // each run's slowest inference is left out, as is preemption on a busy machine
	Machine    Adjustment = "machine"     // the machine's speed is taken out, by the time between operators
	Peers      Adjustment = "operators"   // the same, by the other operators
	SlowestRun Adjustment = "slowest-run" // the current figure is that of one run
	FastestRun Adjustment = "fastest-run"
	Workload   Adjustment = "workload" // the baseline is scaled to the current amount of work
	OwnWork    Adjustment = "own-work" // waits for a device, and launches from before the trace, are left out
)

// Judged is the two figures that a row's Change compares, in the row's unit.
type Judged struct {
	Statistic Statistic  `json:"statistic"`
	Adjusted  Adjustment `json:"adjusted,omitempty"`
	Baseline  float64    `json:"baseline"`
	Current   float64    `json:"current"`
}
