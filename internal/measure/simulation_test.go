package measure

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	trials = flag.Int("trials", 200, "simulated gates in each case")
	// A few hundred trials cannot tell 1% from 2%, but they can tell 20% from 40%.
	alpha = flag.Float64("alpha", 0.2, "the error rate that the simulation must hold")
)

// device is a simulated machine. Its noise levels are standard deviations of the logarithm of a time.
type device struct {
	operators int
	machine   float64 // noise between processes, common to all operators
	operator  float64 // noise between processes, separate for each operator
	heat      float64 // what each command adds to all later times, as a fraction of the initial time
	slower    float64 // the true change of every operator
	first     float64 // an additional change of the first operator
}

// gate measures the device through the real schedule and the real comparison.
func (d device) gate(t *testing.T, seed int, policy compare.Policy) *result.Result {
	t.Helper()
	random, commands := rand.New(rand.NewPCG(uint64(seed), 6)), 0
	policy.Paired = true
	var res *result.Result
	schedule := Schedule{Runs: 6, MaxRuns: 16, Progress: progress.Display{Out: io.Discard}}
	schedule.Judge = func(baseline, current []*trace.Run) (unsure int, err error) {
		if res, err = compare.Compare(baseline, current, policy); err != nil {
			return 0, err
		}
		return res.Undecided(), nil
	}
	_, err := schedule.Measure(t.Context(), func(_ context.Context, step Step) ([]*trace.Run, error) {
		commands++
		return []*trace.Run{d.run(random, step.Side, commands-1)}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func (d device) run(random *rand.Rand, side Side, commandsBefore int) *trace.Run {
	const inferences, jitter = 8, 0.01
	noise := func(sd float64) float64 { return math.Exp(sd * random.NormFloat64()) }
	total := &trace.Row{Scope: trace.Total, Name: "total", Unit: trace.Microseconds, Value: trace.Series{Samples: make([]float64, inferences)}}
	run := &trace.Run{Format: "synthetic", Warm: true, Inferences: inferences, Rows: []*trace.Row{total}}
	speed := (1 + d.heat*float64(commandsBefore)) * noise(d.machine)
	for i := range d.operators {
		level := 100 * float64(2+i) * speed * noise(d.operator)
		if side == Current {
			level *= 1 + d.slower
		}
		if side == Current && i == 0 {
			level *= 1 + d.first
		}
		row := &trace.Row{Scope: trace.Operator, Name: fmt.Sprint("op", i), Unit: trace.Microseconds}
		for k := range inferences {
			row.Value.Samples = append(row.Value.Samples, level*noise(jitter))
			total.Value.Samples[k] += row.Value.Samples[k]
		}
		run.Rows = append(run.Rows, row)
	}
	return run
}

// bareTests is a policy with no threshold and no floor, so only the statistical tests prevent false alarms.
func bareTests() compare.Policy {
	policy := compare.DefaultPolicy()
	policy.Threshold, policy.MinShare, policy.Alpha = 0, 0, *alpha
	return policy
}

// tally simulates n gates, and counts those that failed and those that added rounds.
func (d device) tally(t *testing.T, n int, policy compare.Policy) (failed, extended int) {
	t.Helper()
	for seed := range n {
		res := d.gate(t, seed, policy)
		if res.Verdict == result.Failed {
			failed++
		}
		if res.Current.Runs > 6 {
			extended++
		}
	}
	t.Logf("of %d gates at alpha %g, %d failed and %d added rounds", n, policy.Alpha, failed, extended)
	return failed, extended
}

func TestJudgingRepeatedlyHoldsAlpha(t *testing.T) {
	for name, d := range map[string]device{
		"one operator":   {operators: 1, machine: 0.05},
		"quiet device":   {operators: 8, machine: 0.005, operator: 0.01},
		"busy machine":   {operators: 8, machine: 0.15, operator: 0.04},
		"heating device": {operators: 8, machine: 0.005, operator: 0.01, heat: 0.02},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failed, extended := d.tally(t, *trials, bareTests())
			// A true rate of alpha gives this many failures, or more, in under one simulation of a hundred.
			if chance := (distuv.Binomial{N: float64(*trials), P: *alpha}).Survival(float64(failed - 1)); chance < 0.01 {
				t.Errorf("%d false alarms in %d gates is more than alpha %g allows", failed, *trials, *alpha)
			}
			if extended < *trials/4 {
				t.Errorf("only %d gates added rounds, which is too few to test anything", extended)
			}
		})
	}
}

// The device is 22% slower by the end of the sixth round.
func TestHeatingIsNoRegression(t *testing.T) {
	d := device{operators: 8, machine: 0.005, operator: 0.01, heat: 0.02}
	for seed := range 20 {
		if res := d.gate(t, seed, compare.DefaultPolicy()); res.Verdict != result.Passed || math.Abs(*res.Total().Change) > 0.03 {
			t.Errorf("seed %d: the verdict is %s, and the total changed by %.3f", seed, res.Verdict, *res.Total().Change)
		}
	}
}

// A gate that never failed would also hold alpha, so this checks that real regressions are caught.
func TestAddedRoundsCatchRegressions(t *testing.T) {
	const n = 40
	for name, d := range map[string]device{
		"one operator":       {operators: 8, machine: 0.15, operator: 0.08, first: 0.35},
		"everything, heated": {operators: 8, machine: 0.07, operator: 0.01, heat: 0.02, slower: 0.25},
	} {
		if failed, extended := d.tally(t, n, compare.DefaultPolicy()); failed < n*9/10 || extended == 0 {
			t.Errorf("%s: %d of %d were caught, and %d added rounds", name, failed, n, extended)
		}
	}
}
