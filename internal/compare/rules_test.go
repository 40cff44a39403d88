package compare

import (
	"regexp"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestRules(t *testing.T) {
	random := seeded(1)
	baseline, current := quiet.runs(random, mixed(), 1), quiet.runs(random, mixed().scaled(1.6, 2), 1) // an Add: +720 us
	op2 := []*regexp.Regexp{regexp.MustCompile("^op2$")}
	loose := Rule{Names: op2, Threshold: new(1.0)}
	budget := func(limit float64) Rule {
		return Rule{Kind: trace.Total, Budget: &result.Budget{Limit: limit, Unit: trace.Microseconds}}
	}
	for _, c := range []struct {
		name    string
		rules   []Rule
		verdict result.Verdict
	}{
		{"none", nil, result.Failed},
		{"a threshold, which also takes it out of its type", []Rule{loose}, result.Passed},
		{"the last rule wins", []Rule{loose, {Type: regexp.MustCompile("Add"), Threshold: new(0.2)}}, result.Failed},
		{"each setting on its own", []Rule{loose, {Names: op2, Level: result.Fail}}, result.Passed},
		{"ignored", []Rule{{Names: op2, Ignore: new(true)}}, result.Passed},
		{"ignored and brought back", []Rule{{Kind: trace.Operator, Ignore: new(true)}, {Names: op2, Ignore: new(false)}}, result.Failed},
		{"a level", []Rule{{Names: op2, Level: result.Warn}}, result.Warned},
		{"a floor in time", []Rule{{Names: op2, MinDelta: new(800.0)}}, result.Passed},
		{"a floor in share", []Rule{{Names: op2, MinShare: new(0.08)}}, result.Passed},
		{"within budget", []Rule{loose, budget(11000)}, result.Passed},
		{"over budget", []Rule{loose, budget(10500)}, result.Failed},
		{"a budget for each of a type is none for their sum", []Rule{loose, {Type: regexp.MustCompile("Conv"), Budget: &result.Budget{Limit: 2200}}}, result.Passed},
	} {
		policy := DefaultPolicy()
		policy.Rules = c.rules
		if res := mustCompare(t, baseline, current, policy); res.Verdict != c.verdict || len(res.Warnings) > 0 {
			t.Errorf("%s: %s, want %s: %v\n%s", c.name, res.Verdict, c.verdict, res.Warnings, explain(res))
		}
	}
}

func TestRulesThatCannotWork(t *testing.T) {
	runs, policy := quiet.runs(seeded(1), mixed(), 1), DefaultPolicy()
	policy.Rules, policy.Rename = []Rule{{Label: "gate.yml:3", Type: regexp.MustCompile("Cnov")}}, map[string]string{"gone": "op1"}
	if got := strings.Join(mustCompare(t, runs, runs, policy).Warnings, "\n"); !strings.Contains(got, "gate.yml:3 matches nothing") || !strings.Contains(got, "`gone`") {
		t.Errorf("warnings: %s", got)
	}
	for cause, rule := range map[string]Rule{
		"no row to judge": {Ignore: new(true)},
		`is in "cycles"`:  {Kind: trace.Total, Budget: &result.Budget{Limit: 1, Unit: trace.Cycles}},
	} {
		policy.Rules = []Rule{rule}
		if _, err := Compare(runs, runs, policy); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
