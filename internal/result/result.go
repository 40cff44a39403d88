// Package result is a finished comparison, inspection or calibration as plain data, with the few
// helpers that its makers and its readers share. The renderers import it, and not compare.
package result

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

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

// Counts reports whether a level affects the verdict.
func (l Level) Counts() bool { return l == Fail || l == Warn }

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

// Result is a finished comparison. Its JSON form is the JSON report, and holds all that any
// report but the HTML one needs.
//
// In its sentences (Why, Message, Advice, Caveats, Notices) a name from a trace stands between
// backticks, as written by Code. All of its text is untrusted.
type Result struct {
	SchemaVersion int         `json:"schema_version"`
	Verdict       Verdict     `json:"verdict"`
	Accepted      bool        `json:"accepted"`        // a label let a failure through
	Error         *diag.Error `json:"error,omitempty"` // why the verdict is Unjudged
	// Skipped says why nothing was compared, when --on-missing-baseline pass allows that.
	Skipped string `json:"skipped,omitempty"`

	Baseline *Side `json:"baseline,omitempty"`
	Current  *Side `json:"current,omitempty"`
	// Cases is set only if there are several, and has the worst first. Each then has its own advice,
	// evidence and account; those of the result repeat the first case's.
	Cases []*Case `json:"cases,omitempty"`
	// Rows has the total first, then the rest by level, then by what they added to the model. The rows
	// of several cases follow each other in the order of Cases.
	Rows     []*Row    `json:"rows"`
	Findings []Finding `json:"findings"` // worst first
	Warnings []string  `json:"warnings"` // about the input

	Advice   []string  `json:"advice,omitempty"` // what to do, most useful first
	Evidence *Evidence `json:"evidence,omitempty"`
	Account  *Account  `json:"account,omitempty"`
	Settings *Settings `json:"settings,omitempty"`

	// The command fills in the rest.
	History       *HistorySource `json:"history,omitempty"`        // set if the baseline comes from a history
	Key           string         `json:"key,omitempty"`            // the --comment-key
	Notices       []string       `json:"notices,omitempty"`        // about the gate itself, such as a changed config
	UpdateCommand string         `json:"update_command,omitempty"` // saves the current runs as the baseline
}

// HistorySource says which part of a history is the baseline.
type HistorySource struct {
	Machine string   `json:"machine"`
	Commits []string `json:"commits"`          // oldest first
	Behind  int      `json:"behind,omitempty"` // how many commits lead from the last of them to the base
}

// Unjudgeable returns the result that reports an error.
func Unjudgeable(err error) *Result {
	result := New(Unjudged)
	result.Error = diag.AsError(err)
	return result
}

// Skip returns a result that compared nothing and says why. Its verdict is a warning, because nothing
// was judged.
func Skip(why string) *Result {
	result := New(Warned)
	result.Skipped = why
	return result
}

// New returns a result with nothing in it.
func New(verdict Verdict) *Result {
	return &Result{SchemaVersion: SchemaVersion, Verdict: verdict, Rows: []*Row{}, Findings: []Finding{}, Warnings: []string{}}
}

// Total returns the total's row, or nil. With several cases it is that of the worst.
func (r *Result) Total() *Row {
	if len(r.Rows) > 0 && r.Rows[0].Kind == trace.Total {
		return r.Rows[0]
	}
	return nil
}

// OnlyBudgetsFail reports whether the result fails only because of budgets, so that a new baseline
// would not help.
func (r *Result) OnlyBudgetsFail() bool {
	otherwise := func(row *Row) bool { return row.Level == Fail && (!row.OverBudget || row.OverThreshold()) }
	return r.Verdict == Failed && !slices.ContainsFunc(r.Rows, otherwise) && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Fail })
}

// Side describes the runs of one side.
type Side struct {
	Format      string            `json:"format"` // several are joined by ", "
	Runs        int               `json:"runs"`
	Inferences  int               `json:"inferences,omitempty"` // over all runs, after warmup
	Warmup      int               `json:"warmup"`               // inferences dropped, over all runs
	Independent bool              `json:"independent,omitempty"`
	Partitions  int               `json:"partitions,omitempty"`
	Bound       Bound             `json:"bound,omitempty"`
	Facts       map[string]string `json:"facts,omitempty"`
	Traces      []*trace.Run      `json:"-"`
}

// Bound says what limits the speed of a model that a host runs on a device. It is empty if that is unknown.
type Bound string

// The bounds.
const (
	ByHost   Bound = "host"
	ByDevice Bound = "device"
	ByBoth   Bound = "both"
)

// Words returns the bound as it follows "bound by".
func (b Bound) Words() string {
	return map[Bound]string{ByHost: "the host", ByDevice: "the device", ByBoth: "both the host and the device"}[b]
}

// Evidence says how far the verdict can be trusted.
type Evidence struct {
	// Detectable is the smallest slowdown that this comparison would usually have failed, for a
	// typical operator above the floors, and DetectableTotal the same for the total.
	Detectable      *float64 `json:"detectable,omitempty"`
	DetectableTotal *float64 `json:"detectable_total,omitempty"`
	MoreRuns        int      `json:"more_runs,omitempty"` // how many more runs per side should decide the unsure rows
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
	Cases    []*Case         `json:"cases,omitempty"` // only if there are several; each has a name and Current
	Rows     []*InspectedRow `json:"rows"`            // case by case: the total first, then in execution order
	Warnings []string        `json:"warnings"`
}

// InspectedRow is one row of an Inspection.
type InspectedRow struct {
	Label
	Stats
}
