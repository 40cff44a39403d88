package compare

import (
	"regexp"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Policy is everything that the user can set about a verdict. Percentages are fractions here.
type Policy struct {
	Threshold         float64  `json:"threshold"`
	TotalThreshold    *float64 `json:"total_threshold,omitempty"` // nil: as Threshold
	MinShare          float64  `json:"min_share"`
	MinDelta          float64  `json:"min_delta"`     // microseconds
	NewThreshold      float64  `json:"new_threshold"` // what new operators may add, net of removed ones
	Variance          Level    `json:"variance"`      // Warn, Fail or Off
	VarianceThreshold float64  `json:"variance_threshold"`
	Alpha             float64  `json:"alpha"`
	Paired            bool     `json:"paired"`
	TotalsOnly        bool     `json:"totals_only"`

	Rules    []Rule                `json:"-"`
	Rename   map[string]string     `json:"-"` // baseline name to current name
	Findings map[FindingKind]Level `json:"-"` // overrides a kind's own level; Off hides it
}

// DefaultPolicy returns the settings that apply with no flag and no config.
func DefaultPolicy() Policy {
	return Policy{Threshold: 0.10, MinShare: 0.005, NewThreshold: 0.02, Variance: Warn, VarianceThreshold: 2, Alpha: 0.01}
}

// Rule changes settings for the rows that all of its selectors match.
// For each setting, the last matching rule wins; a nil or empty field sets nothing.
type Rule struct {
	Label string // where and how it was written, for messages: `gate.yml:4 (match: "*Softmax")`

	Names []*regexp.Regexp // each must match the row's name
	Type  *regexp.Regexp
	Kind  trace.Kind

	Threshold         *float64
	MinShare          *float64
	MinDelta          *float64
	Variance          Level
	VarianceThreshold *float64
	Level             Level // what a regression does: Fail, Warn or Note
	Ignore            *bool
	Reason            string
	Budget            *Budget
}

// Budget is an absolute limit on a row: a ceiling, or a floor where higher is better.
type Budget struct {
	Limit float64 `json:"limit"`
	Unit  string  `json:"unit"` // trace.Microseconds, trace.Cycles, a metric's unit, or empty for the row's own
}
