package compare

import (
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var seeds = flag.Int("seeds", 150, "comparisons for each property")

// forRandomSides calls check with seeded comparisons of all sizes, noises and changes.
func forRandomSides(t *testing.T, check func(t *testing.T, random *rand.Rand, baseline, current []*trace.Run)) {
	for seed := range *seeds {
		random := seeded(seed)
		m := uniform(1+random.IntN(25), 0).edit(func(o *op) { o.time = float64(random.IntN(8)) * random.ExpFloat64() * 100 })
		m[0].time += 3000
		changed := m.scaled(0.9 + 0.3*random.Float64()).edit(func(o *op) { o.time *= when(random.IntN(6) == 0, 0.6+random.Float64()) })
		if at := 1 + random.IntN(40); at < len(m) {
			changed = changed.without(at)
		}
		d := device{within: 0.1 * random.Float64(), between: 0.03 * random.Float64(), common: 0.1 * random.Float64(), overhead: float64(random.IntN(2) * 200)}
		check(t, random, d.runs(random, m, 1+random.IntN(6)), d.runs(random, changed, 1+random.IntN(6)))
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestNothingRegressesAgainstItself(t *testing.T) {
	forRandomSides(t, func(t *testing.T, random *rand.Rand, runs, _ []*trace.Run) {
		policy := Policy{Settings: result.Settings{Alpha: 0.01, Variance: result.Fail, VarianceThreshold: 1, Paired: random.IntN(2) == 0}}
		if res := mustCompare(t, runs, runs, policy); res.Verdict != result.Passed {
			t.Error(explain(res))
		}
	})
}

func statuses(res *result.Result) map[string][2]string {
	all := map[string][2]string{"": {string(res.Verdict), findingsOf(res)}}
	for _, row := range res.Rows {
		all[row.ID] = [2]string{string(row.Status), string(row.Spread)}
	}
	return all
}

func expectSame(t *testing.T, a, b *result.Result) {
	t.Helper()
	other := statuses(b)
	for id, status := range statuses(a) {
		if other[id] != status {
			t.Errorf("%q: %v, then %v", id, status, other[id])
		}
	}
}

func TestTheOrderOfRunsChangesNothing(t *testing.T) {
	forRandomSides(t, func(t *testing.T, random *rand.Rand, baseline, current []*trace.Run) {
		want := mustCompare(t, baseline, current, DefaultPolicy())
		slices.Reverse(baseline)
		random.Shuffle(len(current), func(i, j int) { current[i], current[j] = current[j], current[i] })
		expectSame(t, want, mustCompare(t, baseline, current, DefaultPolicy()))
	})
}

func TestTheScaleOfTimeChangesNothing(t *testing.T) {
	forRandomSides(t, func(t *testing.T, _ *rand.Rand, baseline, current []*trace.Run) {
		want := mustCompare(t, baseline, current, DefaultPolicy())
		for _, run := range slices.Concat(baseline, current) {
			for _, row := range run.Rows {
				row.Value = row.Value.Scale(1e-3)
			}
		}
		expectSame(t, want, mustCompare(t, baseline, current, DefaultPolicy()))
	})
}

func TestARaisedThresholdNeverFailsAPass(t *testing.T) {
	forRandomSides(t, func(t *testing.T, _ *rand.Rand, baseline, current []*trace.Run) {
		policy, passed := DefaultPolicy(), false
		for _, policy.Threshold = range []float64{0, 0.05, 0.1, 0.2, 0.5} {
			failed := mustCompare(t, baseline, current, policy).Verdict == result.Failed
			if failed && passed {
				t.Errorf("it fails again at %v", policy.Threshold)
			}
			passed = passed || !failed
		}
	})
}

func TestFiguresAreHonest(t *testing.T) {
	forRandomSides(t, func(t *testing.T, _ *rand.Rand, baseline, current []*trace.Run) {
		res := mustCompare(t, baseline, current, DefaultPolicy())
		if _, err := json.Marshal(res); err != nil { // as it does on a NaN
			t.Error(err)
		}
		for _, row := range res.Rows {
			over := row.Change == nil || *row.Change > *row.Threshold
			if row.Status == result.Regressed && (!over || row.Level == "") || row.Status == result.Unsure && !over {
				t.Errorf("%s is %s at level %q, by %v", row.ID, row.Status, row.Level, row.Change)
			}
			if row.Change != nil && math.Abs(row.Judged.Baseline**row.Change-row.Added()) > 1e-9*row.Judged.Baseline {
				t.Errorf("%s: %v is not the change from %v to %v", row.ID, *row.Change, row.Judged.Baseline, row.Judged.Current)
			}
			if row.Interval != nil && (1+row.Interval[1])/(1+row.Interval[0]) > 5.001 {
				t.Errorf("%s: the interval %v says nothing", row.ID, *row.Interval)
			}
			if row.Interval != nil && (row.Interval[0] > *row.Change || row.Interval[1] < *row.Change) {
				t.Errorf("%s: %v lies outside %v", row.ID, *row.Change, *row.Interval)
			}
		}
	})
}

// slowed returns copies of runs with each sample times a factor. The total's operator is -1, and
// stands for the time outside the operators.
func slowed(runs []*trace.Run, factor func(run, inference, operator int) float64) []*trace.Run {
	var out []*trace.Run
	for k, from := range runs {
		run := *from
		run.Rows = slice.Map(from.Rows, func(from *trace.Row) *trace.Row {
			row := *from
			row.Value.Samples = slices.Clone(row.Value.Samples)
			return &row
		})
		total := run.Total().Value.Samples
		for i := range total {
			rest, sum := total[i], 0.0
			for j, row := range run.Rows[:len(run.Rows)-1] {
				rest -= row.Value.Samples[i]
				row.Value.Samples[i] *= factor(k, i, j)
				sum += row.Value.Samples[i]
			}
			total[i] = sum + rest*factor(k, i, -1)
		}
		out = append(out, &run)
	}
	return out
}

// timeOnly leaves out the warnings about spread, drift and warmup. They describe the shape of a run,
// which a slower inference can make more even.
func timeOnly(random *rand.Rand, baseline, current []*trace.Run) Policy {
	policy := DefaultPolicy()
	policy.Variance, policy.Paired = result.Off, len(baseline) == len(current) && random.IntN(2) == 0
	policy.Findings = map[result.FindingKind]result.Level{result.Drift: result.Off, result.Warmup: result.Off}
	return policy
}

func TestASlowerInferenceOrRunNeverMakesTheVerdictMilder(t *testing.T) {
	forRandomSides(t, func(t *testing.T, random *rand.Rand, baseline, current []*trace.Run) {
		policy := timeOnly(random, baseline, current)
		was := mustCompare(t, baseline, current, policy)
		for step := range 4 {
			run, every, by := random.IntN(len(current)+1), []int{1, 2, 5, 30}[random.IntN(4)], 1+random.ExpFloat64()*[]float64{0.1, 2}[step/2]
			current = slowed(current, func(k, i, _ int) float64 { return when((k == run || run == len(current)) && i%every == 0, by) })
			now := mustCompare(t, baseline, current, policy)
			if result.Level(now.Verdict).Rank() < result.Level(was.Verdict).Rank() {
				t.Errorf("run %d of %d, every %d, by %.2f:\n%s\nthen:\n%s", run, len(current), every, by, explain(was), explain(now))
			}
			was = now
		}
	})
}

func TestASlowerOperatorNeverMakesItsOwnLevelMilder(t *testing.T) {
	forRandomSides(t, func(t *testing.T, random *rand.Rand, baseline, current []*trace.Run) {
		policy, operator := timeOnly(random, baseline, current), random.IntN(min(4, len(current[0].Rows)-1))
		id := "operator:" + current[0].Rows[operator].Name
		was := rowByID(t, mustCompare(t, baseline, current, policy), id)
		for _, by := range []float64{1.05, 1.1, 1.3, 4} {
			run := random.IntN(2 * len(current))
			current = slowed(current, func(k, _, j int) float64 { return when(j == operator && (k == run || run >= len(current)), by) })
			now := rowByID(t, mustCompare(t, baseline, current, policy), id)
			if now.Level.Rank() < was.Level.Rank() {
				t.Errorf("%s by %v: %s %v, then %s %v", id, by, was.Level, was.Judged, now.Level, now.Judged)
			}
			was = now
		}
	})
}

func TestTheMachineIsExcusedOnlyUpToTheCeiling(t *testing.T) {
	forRandomSides(t, func(t *testing.T, random *rand.Rand, runs, _ []*trace.Run) {
		policy := timeOnly(random, runs, runs)
		policy.Ceiling = 0.2 + random.Float64()
		// The luckiest current run is held against an ordinary one of the baseline, so all are one run.
		runs = slices.Repeat(runs[:1], len(runs))
		res := mustCompare(t, runs, slowed(runs, func(_, _, _ int) float64 { return 1.01 * (1 + policy.Ceiling) }), policy)
		if total := res.Total(); total.Level != result.Fail {
			t.Errorf("a ceiling of %.2f:\n%s", policy.Ceiling, explain(res))
		}
	})
}

func TestNoTailIsFree(t *testing.T) {
	for seed := range *seeds {
		random := seeded(seed)
		baseline, current := quiet.runs(random, mixed(), 1+seed%5), quiet.runs(random, mixed(), 1+seed/5%5)
		order, operator := random.Perm(25), random.IntN(6)-1
		spikes := func(count int) []*trace.Run {
			// Together, all but one add a third to a run.
			by := 1 + 10/float64(max(1, count-1))*when(operator >= 0, 10000/mixed()[max(0, operator)].time)
			return slowed(current, func(k, i, j int) float64 {
				return when(slices.Contains(order[:count], i-k%2) && (operator < 0 || j == operator), by)
			})
		}
		if res := mustCompare(t, baseline, spikes(1), DefaultPolicy()); res.Verdict != result.Passed {
			t.Fatalf("seed %d, one spike a run:\n%s", seed, explain(res))
		}
		count := 2 + random.IntN(22)
		if res := mustCompare(t, baseline, spikes(count), DefaultPolicy()); res.Total().Level != result.Fail {
			t.Fatalf("seed %d, %d spikes a run:\n%s", seed, count, explain(res))
		}
	}
}

func TestOnlyTheGivenWarmupIsDropped(t *testing.T) {
	for seed := range *seeds {
		random := seeded(seed)
		given := quiet
		given.warmup = new(random.IntN(6))
		baseline, slow := given.runs(random, mixed(), 1+seed%3), *given.warmup+2+random.IntN(15)
		res := mustCompare(t, baseline, given.disturbed(func(i, _ int) float64 { return when(i < slow, 5) }).runs(random, mixed(), 1), DefaultPolicy())
		if res.Verdict != result.Failed || res.Total().Current.N != 30-*given.warmup {
			t.Fatalf("seed %d, %d slow after a warmup of %d:\n%s", seed, slow, *given.warmup, explain(res))
		}
	}
}

func TestChangedWorkNeedsLessEvidence(t *testing.T) {
	noisy, decisive := device{within: 0.03, between: 0.04}, 0
	for seed := range *seeds {
		regressed := func(change func(*op)) bool {
			random, m := seeded(seed), mixed().edit(func(o *op) { o.Precision, o.Calls, o.Provider = "int8", 2, "first" })
			res := mustCompare(t, noisy.runs(random, m, 3), noisy.runs(random, m.scaled(1.17, 3).edit(change, 3), 3), DefaultPolicy())
			return rowByID(t, res, "operator:op3").Status == result.Regressed
		}
		alone, reworked := regressed(func(*op) {}), regressed([]func(*op){
			func(o *op) { o.Shape = "9x9" }, func(o *op) { o.Precision = "float" }, func(o *op) { o.Calls = 3 }, func(o *op) { o.Provider = "second" },
		}[seed%4])
		if alone && !reworked {
			t.Fatalf("seed %d: changed work hid a regression", seed)
		}
		if reworked && !alone {
			decisive++
		}
	}
	if decisive < *seeds/10 {
		t.Errorf("changed work decided only %d of %d", decisive, *seeds)
	}
}
