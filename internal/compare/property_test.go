package compare

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// forRandomSides calls check with seeded comparisons of all sizes, noises and changes.
func forRandomSides(t *testing.T, check func(t *testing.T, random *rand.Rand, baseline, current []*trace.Run)) {
	for seed := range 150 {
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

func TestAResultAgreesWithItself(t *testing.T) {
	forRandomSides(t, func(t *testing.T, _ *rand.Rand, baseline, current []*trace.Run) {
		res := mustCompare(t, baseline, current, DefaultPolicy())
		if _, err := json.Marshal(res); err != nil { // as it does on a NaN
			t.Error(err)
		}
		for _, row := range res.Rows {
			over := row.Change == nil || *row.Change > *row.Threshold
			if (row.Status == result.Regressed || row.Status == result.Unsure) && (!over || row.Level == "") {
				t.Errorf("%s is %s at level %q, by %v", row.ID, row.Status, row.Level, row.Change)
			}
			if row.Interval != nil && (row.Interval[0] > *row.Change || row.Interval[1] < *row.Change) {
				t.Errorf("%s: %v lies outside %v", row.ID, *row.Change, *row.Interval)
			}
		}
	})
}
