package study

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	trials = flag.Int("trials", 30, "unchanged comparisons for each model and set-up; as many slower ones are added")
	data   = flag.String("data", "", "score this recording too: a directory written by recorder/pack.py")
)

// target is the aim for a set-up.
type target struct {
	Setup
	aim Score
}

var targets = []target{
	{Setup{Name: "5 v 5, same rounds", Baseline: 5, Current: 5, Together: true}, Score{0.01, 0.95}},
	{Setup{Name: "5 v 5, stored", Baseline: 5, Current: 5}, Score{0.04, 0.95}},
	{Setup{Name: "10 v 1", Baseline: 10, Current: 1}, Score{0.12, 0.75}},
	{Setup{Name: "1 v 1", Baseline: 1, Current: 1}, Score{0.20, 0.75}},
}

// shortOfTheAim has the catches that five runs a side reach where they miss the aim, as
// docs/statistics.md says. The test guards those instead.
var shortOfTheAim = map[string]float64{"data/epyc": 0.90, "data/epyc-2": 0.85}

// expect fails a score that is worse than its aim by more than the luck of so many trials: two
// standard errors.
func expect(t *testing.T, models []Model, target target) {
	t.Helper()
	got, err := Measure(models, target.Setup, *trials)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("false alarms %.1f%%, caught %.1f%%", 100*got.FalseAlarms, 100*got.Caught)
	luck := func(p float64) float64 { return 2 * math.Sqrt(p*(1-p)/float64(len(models)**trials)) }
	if aim := target.aim; got.FalseAlarms > aim.FalseAlarms+luck(aim.FalseAlarms) || got.Caught < aim.Caught-luck(aim.Caught) {
		t.Errorf("the aim is at most %.0f%% and at least %.0f%%", 100*aim.FalseAlarms, 100*aim.Caught)
	}
}

func TestRecordings(t *testing.T) {
	dirs := []string{"data/xeon", "data/epyc", "data/epyc-2"}
	if *data != "" {
		dirs = append(dirs, *data)
	}
	for _, dir := range dirs {
		models, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, target := range targets {
			t.Run(filepath.Base(dir)+"/"+target.Name, func(t *testing.T) {
				t.Parallel()
				if reached, short := shortOfTheAim[dir]; short && target.Current == 5 {
					target.aim.Caught = reached
				}
				expect(t, models, target)
			})
		}
	}
}

func TestAQuietDevice(t *testing.T) {
	models := []Model{quietModel(1, 20), quietModel(2, 40), quietModel(3, 60)}
	for _, target := range targets {
		t.Run(target.Name, func(t *testing.T) {
			target.aim = Score{0, 1}
			expect(t, models, target)
		})
	}
}

// quietModel is synthetic, with an NPU's kind of noise: 1% for each operator in each inference, 1%
// for it in each run, and 1% for the whole run. Its block is two operators, each of about a
// twentieth of the model.
func quietModel(seed uint64, operators int) Model {
	const rounds, inferences, noise = 60, 30, 0.01
	random := rand.New(rand.NewPCG(seed, 1))
	vary := func() float64 { return math.Exp(noise * random.NormFloat64()) }
	times := make([]float64, operators)
	for i := range times {
		times[i] = 1000 * random.ExpFloat64() / float64(operators)
	}
	times[0], times[1] = 55, 55
	model := Model{Changed: map[string]string{"wide25": "/block/", "wide50": "/block/"}, Runs: map[string][]*trace.Run{}}
	for _, variant := range []struct {
		name        string
		block, rest float64
	}{{baseline, 1, 1}, {unchanged, 1, 1}, {"wide25", 1.25, 1}, {"wide50", 1.5, 1}, {"bigger", 1.2, 1.2}} {
		for range rounds {
			run, machine := &trace.Run{Inferences: inferences, Warm: true}, vary()
			for i, time := range times {
				row := &trace.Row{Kind: trace.Operator, Name: fmt.Sprint("/rest/", i), Unit: trace.Microseconds}
				factor := variant.rest
				if i < 2 {
					row.Name, factor = fmt.Sprint("/block/", i), variant.block
				}
				level := time * factor * machine * vary()
				for range inferences {
					row.Value.Samples = append(row.Value.Samples, level*vary())
				}
				run.Rows = append(run.Rows, row)
			}
			model.Runs[variant.name] = append(model.Runs[variant.name], run)
		}
	}
	return model
}
