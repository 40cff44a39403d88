package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rule is the policy as it applies to one row.
type rule struct {
	threshold, ceiling, minShare, minDelta float64
	statistic                              result.Statistic // empty unless the config names one
	variance                               result.Level
	varianceThreshold                      float64
	level                                  result.Level // what a regression does
	levelByRule                            bool
	// custom marks a row with a threshold, floor, statistic or level of its own. Its type row leaves it out,
	// or would fail on what the rule allows.
	custom   bool
	ignore   bool
	reason   string
	skipped  bool // only the totals are judged
	hostCall bool // the row is the whole call as the host sees it
	budget   *result.Budget
}

// unlessSet returns a level, unless the config gives the row one.
func (r rule) unlessSet(level result.Level) result.Level {
	if r.levelByRule {
		return r.level
	}
	return level
}

// rulebook applies a policy's rules, and remembers which found a row.
type rulebook struct {
	Policy
	used []bool
}

func newRulebook(policy Policy) *rulebook {
	return &rulebook{Policy: policy, used: make([]bool, len(policy.Rules))}
}

var levelOfGating = map[trace.Gating]result.Level{trace.Gated: result.Fail, trace.Advisory: result.Warn, trace.Informative: result.Note}

func (b *rulebook) ruleFor(p *match.Pair) rule {
	s := rule{
		threshold: b.Threshold, ceiling: b.Ceiling, minShare: b.MinShare, minDelta: b.MinDelta,
		variance: b.Variance, varianceThreshold: b.VarianceThreshold, level: levelOfGating[p.Latest().Gating],
		skipped: b.TotalsOnly && p.Scope() != trace.Total, hostCall: p.Is(trace.HostCall),
	}
	if p.Scope() == trace.Total {
		set(&s.threshold, b.TotalThreshold)
	}
	var variance result.Level
	for i, rule := range b.Rules {
		if !rule.matches(p.Columns[before]) && !rule.matches(p.Columns[after]) {
			continue
		}
		b.used[i] = true
		set(&s.threshold, rule.Threshold)
		set(&s.minShare, rule.MinShare)
		set(&s.minDelta, rule.MinDelta)
		set(&s.varianceThreshold, rule.VarianceThreshold)
		set(&s.ignore, rule.Ignore)
		variance = cmp.Or(rule.Variance, variance)
		s.level, s.levelByRule = cmp.Or(rule.Level, s.level), s.levelByRule || rule.Level != ""
		s.statistic = cmp.Or(rule.Statistic, s.statistic)
		s.reason = cmp.Or(rule.Reason, s.reason)
		// A budget for each operator of a type is not one for their sum.
		if p.Scope() != trace.Type || rule.Kind == trace.Type {
			s.budget = cmp.Or(rule.Budget, s.budget)
		}
		s.custom = s.custom || rule.Threshold != nil || rule.MinShare != nil || rule.MinDelta != nil
	}
	// A row that is never gated, such as the time to load, need not have the samples for a percentile.
	if s.budget == nil && (s.level == result.Note || s.skipped || p.Latest().Better == trace.Neither) {
		s.statistic = ""
	}
	s.custom = s.custom || s.level != result.Fail || s.statistic != ""
	if s.variance != result.Off && s.level != result.Fail {
		s.variance = milder(s.variance, s.level) // a row that cannot fail by its time does not by its spread
	}
	s.variance = cmp.Or(variance, s.variance)
	return s
}

func set[T any](setting, value *T) {
	if value != nil {
		*setting = *value
	}
}

func milder(a, b result.Level) result.Level {
	if b.Rank() < a.Rank() {
		return b
	}
	return a
}

func worse(a, b result.Level) result.Level {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}

func (r *Rule) matches(c *trace.Column) bool {
	if c == nil || r.Kind != "" && r.Kind != c.Scope || r.Type != nil && (c.Type == "" || !r.Type.MatchString(c.Type)) {
		return false
	}
	return !slices.ContainsFunc(r.Names, func(name *regexp.Regexp) bool { return !name.MatchString(c.Name) })
}

// idleWarnings names the rules and renames that found no row.
func (b *rulebook) idleWarnings(pairs []*match.Pair) []string {
	var warnings []string
	for i, rule := range b.Rules {
		if !b.used[i] {
			warnings = append(warnings, fmt.Sprintf("the rule at %s matches nothing; `optrace-gate inspect` lists the names", rule.Label))
		}
	}
	idle := maps.Clone(b.Rename)
	for _, p := range pairs {
		if column := p.Columns[before]; column != nil {
			delete(idle, column.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(idle)) {
		warnings = append(warnings, fmt.Sprintf("the rename of %s matches nothing in the baseline; remove it", result.Code(name)))
	}
	return warnings
}
