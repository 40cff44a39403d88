package compare

import (
	"fmt"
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

func TestARuleSelectsARenamedRowByEitherName(t *testing.T) {
	random := seeded(1)
	baseline := quiet.runs(random, mixed(), 1)
	current := quiet.runs(random, mixed().scaled(1.6, 2).edit(func(o *op) { o.Name = "renamed" }, 2), 1)
	for _, name := range []string{"^op2$", "^renamed$"} {
		policy := DefaultPolicy()
		policy.Rename = map[string]string{"op2": "renamed"}
		policy.Rules = []Rule{{Names: []*regexp.Regexp{regexp.MustCompile(name)}, Ignore: new(true)}}
		if res := mustCompare(t, baseline, current, policy); res.Verdict != result.Passed {
			t.Errorf("%s:\n%s", name, explain(res))
		}
	}
}

// BenchmarkRules compares 10,000 operators under no rule, and under 1,000 of each kind.
func BenchmarkRules(b *testing.B) {
	at := 0
	m := uniform(10_000, 50).edit(func(o *op) {
		o.Name, o.Type = fmt.Sprintf("/encoder/layers.%d/block/Op_%d", at/10, at%10), fmt.Sprint("Type", at%40)
		at++
	})
	baseline, current := quiet.runs(seeded(1), m, 1), quiet.runs(seeded(2), m, 1)
	for _, c := range [][2]string{
		{"none", ""},
		{"exact", `^/encoder/layers\.%d/block/Op_3$`},
		{"glob", `(?s)^.*/layers\.%d/.*$`},
		{"regex", `(?i)LAYERS\.%d/\w+/Op_[1-4]`},
	} {
		policy := DefaultPolicy()
		for i := 0; i < 1000 && c[1] != ""; i++ {
			policy.Rules = append(policy.Rules, Rule{Names: []*regexp.Regexp{regexp.MustCompile(fmt.Sprintf(c[1], i))}, Threshold: new(0.2)})
		}
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				mustCompare(b, baseline, current, policy)
			}
		})
	}
}
