package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A side is its runs, each given by how its inferences are slowed.
type side []func(inference, operator int) float64

func all(factor float64) side { return some(factor, func(int) bool { return true }) }

func some(factor float64, slow func(inference int) bool) side {
	return side{func(i, _ int) float64 { return when(slow(i), factor) }}
}

func first(n int, factor float64) side { return some(factor, func(i int) bool { return i < n }) }

func TestARealSlowdownIsNeverExcused(t *testing.T) {
	same := all(1)
	long, two, three, given := quiet, quiet, quiet, quiet
	long.inferences, two.inferences, three.inferences, given.warmup = 200, 2, 3, new(2)
	busy := [2]device{{within: 0.04, between: 0.005}, {within: 0.04, between: 0.005}}
	failedCounter := side{func(_, op int) float64 { return when(op < 3, 0) }}
	for _, c := range []struct {
		name              string
		baseline, current side
		devices           [2]device
		verdict           result.Verdict
	}{
		{name: "3 in 4 at 3x", baseline: same, current: some(3, func(i int) bool { return i%4 != 0 })},
		{name: "4 in 5 at 10x", baseline: same, current: some(10, func(i int) bool { return i%5 != 0 })},
		{name: "1 in 10 at 20x", baseline: same, current: some(20, func(i int) bool { return i%10 == 9 }), devices: [2]device{long, long}},
		{name: "half at 1.4x", baseline: slices.Repeat(same, 3), current: slices.Repeat(some(1.4, func(i int) bool { return i%2 == 1 }), 3)},
		{name: "the first 24 at 5x", baseline: same, current: first(24, 5)},
		{name: "the first 14 at 5x, after a given warmup", baseline: same, current: first(14, 5), devices: [2]device{given, given}},
		{name: "runs at 2x, 2x and 8x", baseline: slices.Repeat(same, 3), current: slices.Concat(all(2), all(2), all(8))},
		{name: "runs at 1.2x, 1.2x and 8x", baseline: slices.Repeat(same, 3), current: slices.Concat(all(1.2), all(1.2), all(8))},
		{name: "3x, as one of ten stored runs was", baseline: slices.Concat(slices.Repeat(same, 9), all(3)), current: all(3)},
		{name: "1.2x, where one of ten stored runs was at 3x", baseline: slices.Concat(slices.Repeat(same, 9), all(3)), current: all(1.2)},
		{name: "6x, as the baseline's spikes were", baseline: some(6, func(i int) bool { return i%10 == 7 }), current: all(6)},
		{name: "1.2x, where the baseline had spikes", baseline: some(6, func(i int) bool { return i%10 == 7 }), current: all(1.2)},
		{name: "1.3x, below the baseline's frequent spikes", baseline: slices.Repeat(some(1.5, func(i int) bool { return i%6 == 5 }), 5), current: slices.Repeat(all(1.3), 5)},
		{name: "1.45x, where the baseline throttled", baseline: some(1.5, func(i int) bool { return i >= 24 }), current: all(1.45)},
		{name: "2.4x, where one of two stored runs was at 3x", baseline: slices.Concat(same, all(3)), current: all(2.4)},
		{name: "busy: 1.4x, where one of ten stored runs was at 3x", baseline: slices.Concat(slices.Repeat(same, 9), all(3)), current: side{func(_, op int) float64 { return when(op >= 0, 1.4) }}, devices: busy},
		{name: "busy: runs at 1x, 9x and 9x", baseline: slices.Repeat(same, 3), current: slices.Concat(same, all(9), all(9)), devices: busy},
		{name: "busy: a stall in every inference, each time elsewhere", baseline: same, current: side{func(i, op int) float64 { return when(op == i%20, 200) }}, devices: busy},
		{name: "1.3x, and erratic", baseline: same, current: all(1.3), devices: [2]device{quiet, busy[1]}},
		{name: "a slow tail in two runs of five", baseline: slices.Repeat(same, 5), current: slices.Concat(same, same, same, slices.Repeat(some(3, func(i int) bool { return i%4 == 3 }), 2)), verdict: result.Warned},
		{name: "one spike in three inferences", baseline: same, current: some(8, func(i int) bool { return i == 1 }), devices: [2]device{three, three}, verdict: result.Passed},
		{name: "a far longer warmup", baseline: first(1, 5), current: first(14, 5), verdict: result.Warned},
		{name: "a far slower first inference", baseline: first(1, 5), current: first(1, 200), verdict: result.Warned},
		{name: "two cold inferences", baseline: first(2, 4), current: all(1.5), devices: [2]device{two, quiet}, verdict: result.Warned},
		{name: "operators that report 0", baseline: same, current: failedCounter, verdict: result.Warned},
	} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range 5 {
				random := seeded(seed)
				var runs [2][]*trace.Run
				for i, side := range [2]side{c.baseline, c.current} {
					d := c.devices[i]
					if d.within == 0 {
						d = quiet
					}
					for _, slow := range side {
						d.overhead = float64(seed % 2 * 300)
						runs[i] = append(runs[i], d.disturbed(slow).runs(random, mixed(), 1)...)
					}
				}
				res := mustCompare(t, runs[0], runs[1], DefaultPolicy())
				if res.Verdict != cmp.Or(c.verdict, result.Failed) || c.name == "operators that report 0" && res.Total().Status == result.Improved {
					t.Fatalf("seed %d: %s:\n%s", seed, res.Verdict, explain(res))
				}
			}
		})
	}
}

func TestAnEvenSlowdownOnABusyMachineIsNoCleanPass(t *testing.T) {
	busy, random := device{within: 0.03, between: 0.005, overhead: 500}, seeded(1)
	res := mustCompare(t, busy.runs(random, mixed(), 3), busy.disturbed(all(1.2)[0]).runs(random, mixed(), 3), DefaultPolicy())
	if res.Verdict == result.Passed {
		t.Error(explain(res))
	}
}

func TestTheCeiling(t *testing.T) {
	busy, random := device{within: 0.05, between: 0.01, overhead: 500}, seeded(1)
	baseline := busy.runs(random, mixed(), 3)
	loaded := busy.disturbed(func(_, _ int) float64 { return 1.58 }).runs(random, mixed(), 3)
	for name, c := range map[string]struct {
		set   func(*Policy)
		level result.Level
	}{
		"by default":         {func(*Policy) {}, result.Fail},
		"raised":             {func(p *Policy) { p.Ceiling = 1 }, result.Warn},
		"a higher threshold": {func(p *Policy) { p.TotalThreshold = new(0.7) }, ""},
		"a rule's level":     {func(p *Policy) { p.Rules = []Rule{{Kind: trace.Total, Level: result.Warn}} }, result.Warn},
		"ignored":            {func(p *Policy) { p.Rules = []Rule{{Kind: trace.Total, Ignore: new(true)}} }, ""},
	} {
		policy := DefaultPolicy()
		c.set(&policy)
		if res := mustCompare(t, baseline, loaded, policy); res.Total().Level != c.level {
			t.Errorf("%s:\n%s", name, explain(res))
		}
	}
}

func TestAHostCallWarnsOnlyAboveTheCeiling(t *testing.T) {
	withHost := func(factor float64) []*trace.Run {
		runs := quiet.runs(seeded(int(factor*10)), mixed(), 1)
		call := &trace.Row{Scope: trace.Metric, Name: "call", Unit: trace.Microseconds, Role: trace.HostCall, Gating: trace.Informative}
		call.Value = runs[0].Total().Value.Scale(2 * factor)
		runs[0].Rows = append(runs[0].Rows, call)
		return runs
	}
	for factor, want := range map[float64]result.Verdict{1.3: result.Passed, 10: result.Warned} {
		if res := mustCompare(t, withHost(1), withHost(factor), DefaultPolicy()); res.Verdict != want {
			t.Errorf("%vx:\n%s", factor, explain(res))
		}
	}
}

func TestARuleChoosesTheStatistic(t *testing.T) {
	long, random := quiet, seeded(1)
	long.inferences = 200
	// Three inferences in a hundred take twice as long, which adds little to the mean.
	baseline, current := long.runs(random, mixed(), 1), long.disturbed(func(i, _ int) float64 { return when(i%33 == 20, 2) }).runs(random, mixed(), 1)
	for statistic, slower := range map[result.Statistic]bool{result.Typical: false, result.Mean: false, result.P95: false, result.P99: true} {
		for _, rule := range []Rule{{}, {Threshold: new(5.0), Budget: &result.Budget{Limit: 11000}}} {
			rule.Kind, rule.Statistic = trace.Total, statistic
			policy := DefaultPolicy()
			policy.Rules = []Rule{rule}
			if total := mustCompare(t, baseline, current, policy).Total(); (total.Level == result.Fail) != slower || total.Judged.Statistic != statistic {
				t.Errorf("%s with the budget %v: %s by %v", statistic, rule.Budget, total.Status, total.Judged)
			}
		}
	}
	policy := DefaultPolicy()
	policy.Rules = []Rule{{Kind: trace.Total, Statistic: result.P99}}
	if _, err := Compare(quiet.runs(random, mixed(), 1), current, policy); err == nil || !strings.Contains(err.Error(), "needs 100 samples") {
		t.Errorf("with 30 inferences: %v", err)
	}
}

func TestASuiteOfNoisyBenchmarks(t *testing.T) {
	const trials, benchmarks, noise = 40, 200, 0.04
	for _, repeats := range []int{0, 5} {
		for _, runs := range [][2]int{{1, 1}, {2, 2}, {3, 1}, {3, 3}, {5, 5}} {
			random := seeded(runs[0])
			suite := func(n int, slower float64) (all []*trace.Run) {
				for range n {
					run := summary()[0]
					for i := range benchmarks {
						row := bench(fmt.Sprint(i), float64(100+i)*when(i == 7, slower)*math.Exp(noise*random.NormFloat64()), nil)
						for range repeats { // far steadier within a process than between two
							row.Value.Samples = append(row.Value.Samples, row.Value.Summary.Mean*math.Exp(noise/8*random.NormFloat64()))
						}
						if run.Rows = append(run.Rows, row); repeats > 0 {
							row.Value.Summary = nil
						}
					}
					all = append(all, run)
				}
				return all
			}
			red, caught := 0, 0
			for range trials {
				if mustCompare(t, suite(runs[0], 1), suite(runs[1], 1), DefaultPolicy()).Verdict == result.Failed {
					red++
				}
				if rowByID(t, mustCompare(t, suite(runs[0], 1), suite(runs[1], 1.5), DefaultPolicy()), "operator:7").Level == result.Fail {
					caught++
				}
			}
			if 10*red > trials || 10*caught < 9*trials && runs[0] > 1 {
				t.Errorf("%v runs of %d samples: %d red and %d caught of %d", runs, repeats, red, caught, trials)
			}
		}
	}
}

func TestASuiteThatMostlyFailsIsNotJudged(t *testing.T) {
	baseline := summary(bench("a", 10, nil), bench("b", 10, nil), bench("c", 10, nil))
	current := summary(bench("a", 10, nil), bench("b", 10, nil))
	current[0].Failed = []string{"c"}
	if res := mustCompare(t, baseline, current, DefaultPolicy()); res.Verdict != result.Warned {
		t.Errorf("one of three:\n%s", explain(res))
	}
	if res := mustCompare(t, baseline, slices.Concat(baseline, current), DefaultPolicy()); findingsOf(res) != "unmeasured:warn" {
		t.Errorf("in one run of two:\n%s", explain(res))
	}
	current[0].Rows, current[0].Failed = current[0].Rows[:1], []string{"b", "c"}
	if _, err := Compare(baseline, current, DefaultPolicy()); err == nil || !strings.Contains(err.Error(), "2 of the baseline's 3 benchmarks") {
		t.Errorf("two of three: %v", err)
	}
}
