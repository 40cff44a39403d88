package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestAQuietDeviceHidesNothing(t *testing.T) {
	m := mixed()
	disturb := func(slow func(i, op int) bool, factor float64) device {
		return quiet.disturbed(func(i, op int) float64 { return when(slow(i, op), factor) })
	}
	few := func(times ...float64) (m model) {
		for i, time := range times {
			m = append(m, newOp(fmt.Sprint("op", i), "", time))
		}
		return m
	}
	var most, convs []int
	for i := range 200 {
		if most = append(most, 2+i%14); i%4 == 0 {
			convs = append(convs, i)
		}
	}
	giant, uneven := m.scaled(10, 0), m
	for i := 1; i < len(m); i++ {
		uneven = uneven.scaled(1-0.02*float64(i), i)
	}
	for _, c := range []struct {
		name              string
		baseline, current model
		device            device // of the current side
		verdict           result.Verdict
		regressed         string // an id
		findings          string
	}{
		{"a heavy operator +15%", m, m.scaled(1.15, 0), quiet, result.Failed, "operator:op0", ""},
		{"a 2% operator +40%", m, m.scaled(1.4, 8), quiet, result.Failed, "operator:op8", ""},
		{"everything +20%", m, m.scaled(1.2), quiet, result.Failed, "operator:op0", "uniform:note"},
		{"most operators +20%", m, m.scaled(1.2, most...), quiet, result.Failed, "operator:op2", ""},
		{"most operators +20%, but not the total", giant, giant.scaled(1.2, most...), quiet, result.Failed, "operator:op2", ""},
		{"the one operator +18%", few(500), few(590), quiet, result.Failed, "operator:op0", ""},
		{"one of two +18%", few(800, 200), few(800, 236), quiet, result.Failed, "operator:op1", ""},
		{"one of three +18%", few(500, 300, 200), few(500, 300, 236), quiet, result.Failed, "operator:op2", ""},
		{"many small ones of a type +25%", uniform(200, 50), uniform(200, 50).scaled(1.25, convs...), quiet, result.Failed, "type:Conv", ""},
		{"an operator from 0", m.scaled(0, 3), m, quiet, result.Failed, "operator:op3", ""},
		{"an operator slow on most inferences", m, m, disturb(func(i, op int) bool { return op == 4 && i%4 != 0 }, 1.5), result.Failed, "operator:op4", ""},
		{"unchanged", m, m, quiet, result.Passed, "", ""},
		{"a slow start", m, m, disturb(func(i, _ int) bool { return i < 4 }, 3), result.Passed, "", ""},
		{"one spike", m, m, disturb(func(i, _ int) bool { return i == 17 }, 20), result.Passed, "", ""},
		{"one impossibly quick sample", m, m, disturb(func(i, op int) bool { return i == 17 && op == 0 }, 0.1), result.Passed, "", ""},
		{"a tiny operator +50%", m, m.scaled(1.5, 19), quiet, result.Passed, "", ""},
		{"everything faster", m, m.scaled(0.7), quiet, result.Passed, "", ""},
		{"everything faster but one", m, m.scaled(0.7).scaled(1/0.7, 1), quiet, result.Passed, "", ""},
		{"one operator's slow start", m, m, disturb(func(i, op int) bool { return i < 6 && op == 8 }, 2), result.Passed, "", ""},
		{"an operator much slower among faster ones", m, uneven.scaled(1.3, 0), quiet, result.Failed, "operator:op0", ""},
		{"throttling", m, m, disturb(func(i, _ int) bool { return i >= 15 }, 1.6), result.Failed, "total:total", "drift:warn"},
		{"slow on every fourth inference", m, m, disturb(func(i, op int) bool { return op == 8 && i%4 == 3 }, 3), result.Failed, "operator:op8", ""},
	} {
		for _, runs := range [][2]int{{1, 1}, {2, 2}, {3, 3}, {5, 5}, {10, 1}} {
			t.Run(fmt.Sprint(c.name, runs), func(t *testing.T) {
				for seed := range 3 {
					random := seeded(seed)
					res := mustCompare(t, quiet.runs(random, c.baseline, runs[0]), c.device.runs(random, c.current, runs[1]), DefaultPolicy())
					if res.Verdict != c.verdict || !strings.HasPrefix(findingsOf(res), c.findings) || c.findings == "" && len(res.Findings) > 0 || c.regressed != "" && rowByID(t, res, c.regressed).Status != result.Regressed {
						t.Fatalf("seed %d: %s, want %s:\n%s", seed, res.Verdict, c.verdict, explain(res))
					}
				}
			})
		}
	}
}

func TestASlowTailCounts(t *testing.T) {
	policy := DefaultPolicy()
	policy.Variance = result.Off
	for name, slow := range map[string]func(i, op int) float64{
		"most inferences":       func(i, _ int) float64 { return when(i%5 != 0, 1.6) },
		"every tenth inference": func(i, op int) float64 { return when(op == 0 && i%10 == 5, 20) },
	} {
		random := seeded(1)
		res := mustCompare(t, quiet.runs(random, mixed(), 1), quiet.disturbed(slow).runs(random, mixed(), 1), policy)
		if total := res.Total(); total.Status != result.Regressed || *total.Change < 0.2 {
			t.Errorf("%s:\n%s", name, explain(res))
		}
	}
	random := seeded(1)
	current := slices.Concat(quiet.runs(random, mixed(), 3), quiet.runs(random, mixed().scaled(2), 2))
	if res := mustCompare(t, quiet.runs(random, mixed(), 5), current, policy); res.Total().Status != result.Unsure {
		t.Errorf("two runs of five:\n%s", explain(res))
	}
}

func TestAnOperatorThatGotSteadierHasNotRegressed(t *testing.T) {
	random := seeded(1)
	oftenQuick := quiet.disturbed(func(i, op int) float64 { return when(op == 2 && i%8 == 3, 0.7) })
	if res := mustCompare(t, oftenQuick.runs(random, mixed(), 1), quiet.runs(random, mixed(), 1), DefaultPolicy()); res.Verdict != result.Passed {
		t.Error(explain(res))
	}
}

func TestASummedTotalIsComparedWithASum(t *testing.T) {
	random, measured := seeded(1), quiet
	measured.overhead, measured.template.Format = 2000, "another"
	res := mustCompare(t, quiet.runs(random, mixed(), 1), measured.runs(random, mixed(), 1), DefaultPolicy())
	if res.Verdict != result.Passed || res.Total().Name != "sum of operators" {
		t.Error(explain(res))
	}
}

// A table's footer can equal its operators without saying that it is their sum.
func TestWhetherATotalIsASumDependsOnAllWarmRuns(t *testing.T) {
	measured := quiet
	measured.overhead, measured.template.Format = 2000, "another"
	coldOnly := quiet.disturbed(func(i, op int) float64 { return when(op < 0 && i > 0, 0) })
	coldOnly.overhead, coldOnly.warmup = 5000, new(1)
	random := seeded(1)
	current := measured.runs(random, mixed(), 3)
	if res := mustCompare(t, coldOnly.runs(random, mixed(), 3), current, DefaultPolicy()); res.Total().Name != "sum of operators" {
		t.Errorf("a total that has overhead only in its warmup was taken for a measured one:\n%s", explain(res))
	}
	withOverhead := quiet
	withOverhead.overhead = 2000
	lastIsSum := append(withOverhead.runs(random, mixed(), 2), quiet.runs(random, mixed(), 1)...)
	if res := mustCompare(t, lastIsSum, current, DefaultPolicy()); res.Total().Name != "total" {
		t.Errorf("the last run alone decided:\n%s", explain(res))
	}
}

func TestAClockWithTwoLevels(t *testing.T) {
	flipping := func(fastOfTen int) device {
		return quiet.disturbed(func(i, _ int) float64 { return when(i*3%10 >= fastOfTen, 1.7) })
	}
	for _, fast := range [][2]int{{8, 2}, {2, 8}, {4, 0}, {0, 4}} {
		t.Run(fmt.Sprint(fast), func(t *testing.T) {
			random := seeded(1)
			baseline := flipping(fast[0]).runs(random, mixed(), 1)
			if res := mustCompare(t, baseline, flipping(fast[1]).runs(random, mixed(), 1), DefaultPolicy()); res.Verdict == result.Failed {
				t.Errorf("an unchanged model failed:\n%s", explain(res))
			}
			res := mustCompare(t, baseline, flipping(fast[1]).runs(random, mixed().scaled(1.3, 2), 1), DefaultPolicy())
			if got := operatorsWith(res, result.Regressed); got != "op2" {
				t.Errorf("regressed: %q, want op2:\n%s", got, explain(res))
			}
		})
	}
}

func TestTheOverheadTellsTheMachineFromTheModel(t *testing.T) {
	busy := device{within: 0.05, between: 0.01, overhead: 500}
	loaded := busy.disturbed(func(_, op int) float64 { return 1.5 - 0.02*float64((op+1)%7) })
	heavierRuntime := busy
	heavierRuntime.overhead = 4000
	for _, c := range []struct {
		name    string
		current model
		device  device
		total   result.Status
	}{
		{"the machine is slower", mixed(), loaded, result.Unsure},
		{"the model is slower", mixed().scaled(1.3), busy, result.Regressed},
		{"both are slower", mixed().scaled(1.3), loaded, result.Regressed},
		{"the runtime is slower", mixed(), heavierRuntime, result.Regressed},
	} {
		random := seeded(1)
		res := mustCompare(t, busy.runs(random, mixed(), 1), c.device.runs(random, c.current, 1), DefaultPolicy())
		if total := res.Total(); total.Status != c.total || total.Level == "" {
			t.Errorf("%s: want a total that is %s:\n%s", c.name, c.total, explain(res))
		}
	}
}

func TestTheOverheadOfAnotherGraphIsNotTheMachine(t *testing.T) {
	const perOperator = 10
	for _, c := range []struct {
		name              string
		baseline, current model
		total             result.Status
	}{
		{"more operators, and a slower model", mixed(), mixed().scaled(1.2).with(0, tiny(10)...), result.Regressed},
		{"more operators that cost little", mixed(), mixed().with(0, tiny(10)...), result.OK},
		{"fewer operators, and a machine that is a little slower", mixed().with(0, tiny(10)...), mixed().scaled(1.08), result.OK},
	} {
		random := seeded(1)
		runs := func(m model) []*trace.Run {
			return device{within: 0.05, between: 0.01, overhead: perOperator * float64(len(m))}.runs(random, m, 5)
		}
		if res := mustCompare(t, runs(c.baseline), runs(c.current), DefaultPolicy()); res.Total().Status != c.total {
			t.Errorf("%s: want a total that is %s:\n%s", c.name, c.total, explain(res))
		}
	}
}

func TestOnlyAMeasuredGainExcusesAnOperatorOfARewrittenGraph(t *testing.T) {
	busy, random := device{within: 0.05, between: 0.01, overhead: 200}, seeded(1)
	heavierRuntime := busy
	heavierRuntime.overhead = 300
	current := mixed().scaled(2.5, 8).with(0, tiny(1)...)
	res := mustCompare(t, busy.runs(random, mixed(), 5), heavierRuntime.runs(random, current, 5), DefaultPolicy())
	if res.Verdict != result.Failed {
		t.Error(explain(res))
	}
}

func TestAStoredBaselineFromAFasterMachineIsNoRegression(t *testing.T) {
	busy, random := device{within: 0.05, between: 0.01, overhead: 500}, seeded(1)
	loaded := busy.disturbed(func(_, op int) float64 { return 1.5 - 0.01*float64((op+1)%7) })
	res := mustCompare(t, busy.runs(random, mixed(), 5), loaded.runs(random, mixed(), 5), DefaultPolicy())
	if res.Verdict != result.Warned || findingsOf(res) != "uniform:note" {
		t.Error(explain(res))
	}
}

func TestOneTickOfTheTimerIsNoChange(t *testing.T) {
	coarse := quiet
	coarse.whole = true
	random := seeded(1)
	baseline := coarse.runs(random, uniform(10, 4.8), 1)
	if res := mustCompare(t, baseline, coarse.runs(random, uniform(10, 4.8).scaled(1.08, 0), 1), DefaultPolicy()); res.Verdict != result.Passed {
		t.Errorf("4 to 5 ticks:\n%s", explain(res))
	}
	if res := mustCompare(t, baseline, coarse.runs(random, uniform(10, 4.8).scaled(1.6, 0), 1), DefaultPolicy()); operatorsWith(res, result.Regressed) != "op0" {
		t.Errorf("4 to 7 ticks:\n%s", explain(res))
	}
}

func TestSmallOperatorsContributeToATotalWithoutRegressing(t *testing.T) {
	random := seeded(1)
	m := uniform(400, 50).scaled(2, 7)
	res := mustCompare(t, quiet.runs(random, m, 1), quiet.runs(random, m.scaled(1.2), 1), DefaultPolicy())
	if row := rowByID(t, res, "operator:op7"); !row.Contributes || row.Status != result.OK || operatorsWith(res, result.Regressed) != "" {
		t.Errorf("op7 is %s:\n%s", row.Status, explain(res))
	}
	if a := res.Account; math.Abs(a.Total-a.Matched) > 1e-6 || math.Abs(a.Remainder) > 1e-6 || a.Total != *res.Total().Delta {
		t.Errorf("account %+v", a)
	}
}

// With a threshold of 0 only the tests stand between noise and a red result.
func TestAlphaHoldsOverAllRows(t *testing.T) {
	const trials, alpha = 150, 0.1
	for name, d := range map[string]device{
		"operators vary by run": {within: 0.01, between: 0.03, overhead: 100},
		"whole runs vary":       {within: 0.03, between: 0.005, common: 0.15, overhead: 100},
	} {
		for _, runs := range []int{3, 5} {
			random, alarms := seeded(runs), 0
			for trial := range trials {
				policy := Policy{Settings: result.Settings{Ceiling: 0.5, Alpha: alpha, Variance: result.Off, Paired: trial%3 == 0}}
				if mustCompare(t, d.runs(random, mixed(), runs), d.runs(random, mixed(), runs), policy).Verdict == result.Failed {
					alarms++
				}
			}
			if alarms > alpha*trials {
				t.Errorf("%s, %d runs: %d false alarms in %d", name, runs, alarms, trials)
			}
		}
	}
}

func TestSpendingAddsUpToAlpha(t *testing.T) {
	for _, start := range []int{3, 4} {
		sum := 0.0
		for rounds := start; rounds < 10000; rounds += 2 {
			sum += alphaSpending(rounds)
		}
		if sum > 1 || sum < 0.99 {
			t.Errorf("from %d rounds: %v", start, sum)
		}
	}
}

func TestPairingSeesThroughWhatRoundsShare(t *testing.T) {
	random := seeded(1)
	var baseline, current []*trace.Run
	for _, heat := range []float64{1, 1.5, 1.1, 1.9, 1.3, 1.7} {
		baseline = append(baseline, quiet.runs(random, mixed().scaled(heat), 1)...)
		current = append(current, quiet.runs(random, mixed().scaled(heat*1.15), 1)...)
	}
	policy := DefaultPolicy()
	if res := mustCompare(t, baseline, current, policy); res.Total().Status != result.Unsure {
		t.Errorf("unpaired:\n%s", explain(res))
	}
	policy.Paired = true
	if total := mustCompare(t, baseline, current, policy).Total(); total.Status != result.Regressed || math.Abs(*total.Change-0.15) > 0.02 {
		t.Errorf("paired: %s by %v", total.Status, *total.Change)
	}
	if _, err := Compare(baseline, current[1:], policy); err == nil {
		t.Error("sides of unequal length were paired")
	}
}

func summary(rows ...*trace.Row) []*trace.Run {
	return []*trace.Run{{Warm: true, Independent: true, Rows: rows}}
}

func bench(name string, mean float64, stddev *float64) *trace.Row {
	return &trace.Row{Scope: trace.Operator, Name: name, Unit: trace.Microseconds, Value: trace.Series{Summary: &trace.Summary{Mean: mean, StdDev: stddev, N: 20}}}
}

func TestSummaries(t *testing.T) {
	rate := func(value float64) *trace.Row {
		row := bench("case", value, nil)
		row.Unit, row.Better = "tokens/s", trace.Higher
		return row
	}
	for _, c := range []struct {
		name              string
		baseline, current *trace.Row
		status            result.Status
		change            float64
		interval          bool
	}{
		{"bare figures over the threshold", bench("case", 100, nil), bench("case", 112, nil), result.Regressed, 0.12, false},
		{"bare figures at the threshold", bench("case", 100, nil), bench("case", 110, nil), result.OK, 0.1, false},
		{"a small deviation", bench("case", 100, new(2.0)), bench("case", 115, new(2.0)), result.Regressed, 0.15, true},
		{"a large deviation", bench("case", 100, new(40.0)), bench("case", 115, new(40.0)), result.Unsure, 0.15, true},
		{"a rate that fell", rate(50), rate(40), result.Regressed, 0.2, false},
		{"a rate that rose", rate(50), rate(60), result.Improved, -0.2, false},
		{"a rate that fell to 0", rate(50), rate(0), result.Regressed, 1, false},
	} {
		row := mustCompare(t, summary(c.baseline), summary(c.current), DefaultPolicy()).Rows[0]
		if row.Status != c.status || math.Abs(*row.Change-c.change) > 1e-9 || (row.Interval != nil) != c.interval {
			t.Errorf("%s: %s by %v in %v", c.name, row.Status, *row.Change, row.Interval)
		}
	}
}

func TestIndependentBenchmarksHaveNoFloorAndNoGraph(t *testing.T) {
	baseline := summary(bench("huge", 1e6, nil), bench("tiny", 10.5, nil))
	res := mustCompare(t, baseline, summary(bench("huge", 1e6, nil), bench("tiny", 14.5, nil)), DefaultPolicy())
	if operatorsWith(res, result.Regressed) != "tiny" || res.Total() != nil {
		t.Errorf("a tiny case:\n%s", explain(res))
	}
	res = mustCompare(t, baseline, summary(bench("huge", 1e6, nil), bench("tiny", 10.5, nil), bench("new", 1e6, nil)), DefaultPolicy())
	if res.Verdict != result.Passed || operatorsWith(res, result.Added) != "new" {
		t.Errorf("a new case:\n%s", explain(res))
	}
	if res = mustCompare(t, baseline, summary(bench("huge", 1e6, nil)), DefaultPolicy()); findingsOf(res) != "unmeasured:warn" {
		t.Errorf("a missing case:\n%s", explain(res))
	}
}

func TestVarianceLevels(t *testing.T) {
	random := seeded(1)
	jittery := quiet.disturbed(func(_, op int) float64 { return when(op == 2, math.Exp(0.06*random.NormFloat64())) })
	baseline, current := quiet.runs(random, mixed(), 1), jittery.runs(random, mixed(), 1)
	for level, want := range map[result.Level]result.Verdict{result.Warn: result.Warned, result.Fail: result.Failed, result.Off: result.Passed} {
		policy := DefaultPolicy()
		policy.Variance = level
		res := mustCompare(t, baseline, current, policy)
		if res.Verdict != want || (rowByID(t, res, "operator:op2").Spread == result.Noisier) == (level == result.Off) {
			t.Errorf("variance %s: %s:\n%s", level, res.Verdict, explain(res))
		}
	}
	if row := rowByID(t, mustCompare(t, current, baseline, DefaultPolicy()), "operator:op2"); row.Spread != result.Steadier || row.Level != "" {
		t.Errorf("the other way round: %s, %s", row.Spread, row.Level)
	}
}

func TestMeasureNoise(t *testing.T) {
	noise, err := MeasureNoise(device{within: 0.02, between: 0.01, common: 0.08}.runs(seeded(1), mixed(), 40), DefaultPolicy())
	if err != nil {
		t.Fatal(err)
	}
	row := noise.Rows[1]
	if math.Abs(*row.Within-0.02) > 0.004 || math.Abs(*row.Between-0.08) > 0.02 || math.Abs(*row.BetweenAdjusted-0.011) > 0.004 {
		t.Errorf("%s: within %v, between %v, own %v", row.Name, *row.Within, *row.Between, *row.BetweenAdjusted)
	}
	_, three := noise.Detectable(3)
	_, ten := noise.Detectable(10)
	if *ten <= 0.1 || *three <= *ten {
		t.Errorf("detectable with 3 runs %v, with 10 %v", *three, *ten)
	}
}
