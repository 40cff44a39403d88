package compare

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Policy is everything that the user can set about a verdict. Percentages are fractions here.
type Policy struct {
	result.Settings

	// OneWorkload treats each side as a single case, whatever its files hold.
	OneWorkload bool

	Rules    []Rule
	Rename   map[string]string                   // baseline name to current name
	Findings map[result.FindingKind]result.Level // overrides a kind's own level; Off hides it

	// Past is what a history shows of each row, by the name of its case and its id. It is nil without a history.
	Past map[string]map[string]*trace.Past

	past  map[string]*trace.Past // of one case
	cases int                    // how many cases are compared, and share Alpha; 0 unless the sides have several
}

// DefaultPolicy returns the settings that apply with no flag and no config.
func DefaultPolicy() Policy {
	return Policy{Settings: result.Settings{Threshold: 0.10, Ceiling: 0.5, MinShare: 0.005, NewThreshold: 0.02, Variance: result.Warn, VarianceThreshold: 2, Alpha: 0.01}}
}

// LeastThreshold returns the smallest threshold that any row is held to.
func (p Policy) LeastThreshold() float64 {
	least := min(p.Threshold, *cmp.Or(p.TotalThreshold, &p.Threshold))
	for _, rule := range p.Rules {
		least = min(least, *cmp.Or(rule.Threshold, &least))
	}
	return least
}

// WithoutBudgets returns the policy without its absolute limits, so that only changes are judged.
func (p Policy) WithoutBudgets() Policy {
	p.Rules = slices.Clone(p.Rules)
	for i := range p.Rules {
		p.Rules[i].Budget = nil
	}
	return p
}

// ForCase returns the policy for the case that has the given terms, as package cases lists them.
// Until then, a Rule with a Case selects no row.
func (p Policy) ForCase(terms []string) Policy {
	p.Rules = slices.Clone(p.Rules)
	for i, rule := range p.Rules {
		if rule.Case != nil && slices.ContainsFunc(terms, rule.Case.MatchString) {
			p.Rules[i].Case = nil
		}
	}
	return p
}

// Rule changes settings for the rows that all of its selectors match.
// For each setting, the last matching rule wins; a nil or empty field sets nothing.
type Rule struct {
	Label string // where and how it was written, for messages: `gate.yml:4 (match: "*Softmax")`

	Names []*regexp.Regexp // each must match the row's name
	Type  *regexp.Regexp
	Kind  trace.Scope
	Case  *regexp.Regexp // must match the name of the row's case, or its model, phase or input

	Threshold         *float64
	Statistic         result.Statistic // the figure that Threshold and Budget apply to
	MinShare          *float64
	MinDelta          *float64
	Variance          result.Level
	VarianceThreshold *float64
	Level             result.Level // what a regression does: Fail, Warn or Note
	Ignore            *bool
	Reason            string
	Budget            *result.Budget
}

// selectsRows reports whether the rule picks out rows, as opposed to whole cases.
func (r *Rule) selectsRows() bool { return len(r.Names) > 0 || r.Type != nil || r.Kind != "" }
