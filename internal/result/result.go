// Package result is a finished comparison as plain data. The renderers import it, and not compare.
package result

import "github.com/optrace-gate/optrace-gate/internal/trace"

// SchemaVersion is the version of the JSON form of Result and Inspection.
const SchemaVersion = 1

// Verdict is the outcome of a comparison: the worst level in it.
type Verdict string

// The verdicts.
const (
	Passed   Verdict = "pass"
	Warned   Verdict = "warn"
	Failed   Verdict = "fail"
	Unjudged Verdict = "error"
)

// Level is what a row or a finding does to the verdict.
type Level string

// The levels. Off occurs only in a Policy.
const (
	Fail Level = "fail"
	Warn Level = "warn"
	Note Level = "note"
	Off  Level = "off"
)

// Rank orders levels: the higher, the worse. No level ranks 0.
func (l Level) Rank() int {
	switch l {
	case Fail:
		return 3
	case Warn:
		return 2
	case Note:
		return 1
	default:
		return 0
	}
}

// Status is what happened to a row's typical value.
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

// Result is a finished comparison. Its JSON form is the JSON report, and holds all that any
// report but the HTML one needs.
//
// In its sentences (Why, Message, Advice, Caveats, Notices) a name from a trace stands between
// backticks, as written by Code. All of its text is untrusted.
type Result struct {
	SchemaVersion int          `json:"schema_version"`
	Verdict       Verdict      `json:"verdict"`
	Accepted      bool         `json:"accepted"`        // a label let a failure through
	Error         *trace.Error `json:"error,omitempty"` // why the verdict is Unjudged
	// Skipped says why nothing was compared although the user asked that this pass.
	Skipped string `json:"skipped,omitempty"`

	Baseline *Side `json:"baseline,omitempty"`
	Current  *Side `json:"current,omitempty"`
	// Rows has the total first, then the rest by level, then by what they added to the model.
	Rows     []*Row    `json:"rows"`
	Findings []Finding `json:"findings"` // worst first
	Warnings []string  `json:"warnings"` // about the input

	Advice   []string  `json:"advice,omitempty"` // what to do, most useful first
	Evidence *Evidence `json:"evidence,omitempty"`
	Account  *Account  `json:"account,omitempty"`
	Settings *Settings `json:"settings,omitempty"`

	// The command fills in the rest.
	Key           string   `json:"key,omitempty"`            // the --comment-key
	Notices       []string `json:"notices,omitempty"`        // about the gate itself, such as a changed config
	UpdateCommand string   `json:"update_command,omitempty"` // saves the current runs as the baseline
}

// Unjudgeable returns the result that stands for an error.
func Unjudgeable(err error) *Result {
	result := New(Unjudged)
	result.Error = trace.AsError(err)
	return result
}

// Skip returns a result that compared nothing and says why. It warns: nothing was measured.
func Skip(why string) *Result {
	result := New(Warned)
	result.Skipped = why
	return result
}

// New returns a result with nothing in it.
func New(verdict Verdict) *Result {
	return &Result{SchemaVersion: SchemaVersion, Verdict: verdict, Rows: []*Row{}, Findings: []Finding{}, Warnings: []string{}}
}

// Total returns the total's row, or nil.
func (r *Result) Total() *Row {
	if len(r.Rows) > 0 && r.Rows[0].Kind == trace.Total {
		return r.Rows[0]
	}
	return nil
}

// Side describes the runs of one side.
type Side struct {
	Format      string            `json:"format"` // several are joined by ", "
	Runs        int               `json:"runs"`
	Inferences  int               `json:"inferences,omitempty"` // over all runs, after warmup
	Warmup      int               `json:"warmup"`               // inferences dropped, over all runs
	Independent bool              `json:"independent,omitempty"`
	Partitions  int               `json:"partitions,omitempty"`
	Facts       map[string]string `json:"facts,omitempty"`
	Traces      []*trace.Run      `json:"-"`
}

// Label says what a row is.
type Label struct {
	ID        string            `json:"id"`
	Kind      trace.Kind        `json:"kind"`
	Name      string            `json:"name"`
	Type      string            `json:"type,omitempty"`
	Provider  string            `json:"provider,omitempty"`
	Partition string            `json:"partition,omitempty"`
	Shape     string            `json:"shape,omitempty"`
	Precision string            `json:"precision,omitempty"`
	Attrs     map[string]string `json:"attributes,omitempty"`
	Unit      string            `json:"unit"`
	Better    trace.Direction   `json:"better,omitempty"`
	Host      bool              `json:"host,omitempty"` // the whole host-side call
	Of        string            `json:"of,omitempty"`   // for a layer's metric, that layer's name
}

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
	Why    string `json:"why,omitempty"` // one sentence: why it has this status and spread

	// Change is the estimate that was judged, as a fraction; above 0 is worse, so a rate that
	// fell by a fifth has 0.2. It resists noise, and so may differ from the change of the means.
	Change   *float64    `json:"change,omitempty"`
	Interval *[2]float64 `json:"interval,omitempty"`
	JudgedIn string      `json:"judged_in,omitempty"`
	// Delta is the current mean less the baseline's, in Unit; a missing side counts as 0.
	Delta        *float64 `json:"delta,omitempty"`
	Threshold    *float64 `json:"threshold,omitempty"`
	SpreadChange *float64 `json:"spread_change,omitempty"` // how many times the spread grew
	MoreRuns     int      `json:"more_runs,omitempty"`     // for Unsure: further runs a side that should settle it
	Budget       *Budget  `json:"budget,omitempty"`
	OverBudget   bool     `json:"over_budget,omitempty"`

	Baseline *Stats `json:"baseline,omitempty"`
	Current  *Stats `json:"current,omitempty"`
}

// FindingKind names a kind of finding, in reports and in the config.
type FindingKind string

// The kinds of finding.
const (
	Fallback       FindingKind = "fallback"
	Vanished       FindingKind = "vanished"
	NewOperators   FindingKind = "new-operators"
	MorePartitions FindingKind = "partitions"
	LostFusion     FindingKind = "lost-fusion"
	NewConversions FindingKind = "conversions"
	ShapeChanged   FindingKind = "shape"
	PrecisionDiff  FindingKind = "precision"
	CallsChanged   FindingKind = "calls"
	UnlikeSetup    FindingKind = "setup"
	UnlikeSoftware FindingKind = "software"
	UnlikeWorkload FindingKind = "workload"
	Unmeasured     FindingKind = "unmeasured"
	Uniform        FindingKind = "uniform"
	Drift          FindingKind = "drift"
)

// FindingKinds lists every kind, for the config to check against.
var FindingKinds = []FindingKind{
	Fallback, Vanished, NewOperators, MorePartitions, LostFusion, NewConversions, ShapeChanged,
	PrecisionDiff, CallsChanged, UnlikeSetup, UnlikeSoftware, UnlikeWorkload, Unmeasured, Uniform, Drift,
}

// Finding is something about the graph or the set-up, rather than about one row's time.
type Finding struct {
	Kind    FindingKind `json:"kind"`
	Level   Level       `json:"level"`
	Message string      `json:"message"`
	Rows    []string    `json:"rows,omitempty"` // ids of the rows concerned
}

// Evidence says how far the verdict can be trusted.
type Evidence struct {
	// Detectable is the smallest slowdown that this comparison would usually have failed, for a
	// typical operator above the floors, and DetectableTotal the same for the total.
	Detectable      *float64 `json:"detectable,omitempty"`
	DetectableTotal *float64 `json:"detectable_total,omitempty"`
	MoreRuns        int      `json:"more_runs,omitempty"` // further runs a side that should settle the unsure rows
	Caveats         []string `json:"caveats,omitempty"`   // what this data cannot show
}

// Account splits the change of the total's mean, in Unit: Total is the sum of the other four.
type Account struct {
	Unit      string  `json:"unit"`
	Total     float64 `json:"total"`
	Matched   float64 `json:"matched"`   // operators on both sides
	Added     float64 `json:"added"`     // new operators
	Removed   float64 `json:"removed"`   // removed operators; not above 0
	Remainder float64 `json:"remainder"` // outside any operator
}

// Inspection summarises one side. Its JSON form is that of the inspect command.
type Inspection struct {
	SchemaVersion int `json:"schema_version"`
	Side
	Rows     []*InspectedRow `json:"rows"` // the total first, then in execution order
	Warnings []string        `json:"warnings"`
}

// InspectedRow is one row of an Inspection.
type InspectedRow struct {
	Label
	Stats
}
