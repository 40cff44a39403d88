package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// settings is the policy as it applies to one row.
type settings struct {
	threshold, minShare, minDelta float64
	variance                      result.Level
	varianceThreshold             float64
	level                         result.Level // what a regression does
	levelByRule                   bool
	// custom marks a row with a threshold, floor or level of its own. Its type row leaves it out,
	// or would fail on what the rule allows.
	custom bool
	ignore bool
	reason string
	budget *result.Budget
}

// rulebook applies a policy's rules, and remembers which found a row.
type rulebook struct {
	Policy
	used []bool
}

func newRulebook(policy Policy) *rulebook {
	return &rulebook{Policy: policy, used: make([]bool, len(policy.Rules))}
}

var levelOfRole = map[trace.Role]result.Level{trace.Gated: result.Fail, trace.Advisory: result.Warn, trace.Informative: result.Note}

func (b *rulebook) settingsFor(p *pair) settings {
	s := settings{
		threshold: b.Threshold, minShare: b.MinShare, minDelta: b.MinDelta,
		variance: b.Variance, varianceThreshold: b.VarianceThreshold, level: levelOfRole[p.latest().Role],
	}
	if p.kind() == trace.Total {
		set(&s.threshold, b.TotalThreshold)
	}
	var variance result.Level
	for i, rule := range b.Rules {
		if !rule.matches(p.columns[before]) && !rule.matches(p.columns[after]) {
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
		s.reason = cmp.Or(rule.Reason, s.reason)
		// A budget for each operator of a type is not one for their sum.
		if p.kind() != trace.Type || rule.Kind == trace.Type {
			s.budget = cmp.Or(rule.Budget, s.budget)
		}
		s.custom = s.custom || rule.Threshold != nil || rule.MinShare != nil || rule.MinDelta != nil
	}
	s.custom = s.custom || s.level != result.Fail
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
	if c == nil || r.Kind != "" && r.Kind != c.Kind || r.Type != nil && (c.Type == "" || !r.Type.MatchString(c.Type)) {
		return false
	}
	return !slices.ContainsFunc(r.Names, func(name *regexp.Regexp) bool { return !name.MatchString(c.Name) })
}

// idleWarnings names the rules and renames that found no row.
func (b *rulebook) idleWarnings(baseline []*trace.Column) []string {
	var warnings []string
	for i, rule := range b.Rules {
		if !b.used[i] {
			warnings = append(warnings, fmt.Sprintf("the rule at %s matches nothing; `optrace-gate inspect` lists the names", rule.Label))
		}
	}
	idle := maps.Clone(b.Rename)
	for _, column := range baseline {
		delete(idle, column.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(idle)) {
		warnings = append(warnings, fmt.Sprintf("the rename of %s matches nothing in the baseline; remove it", result.Code(name)))
	}
	return warnings
}
