package study

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	trials = flag.Int("trials", 20, "unchanged comparisons for each model and set-up; as many slower ones are added")
	data   = flag.String("data", "", "score this recording too: a directory written by recorder/pack.py")
)

var setups = []Setup{
	{Name: "5, same rounds", Baseline: 5, Current: 5, Together: true},
	{Name: "5, stored", Baseline: 5, Current: 5},
	{Name: "3, stored", Baseline: 3, Current: 3},
	{Name: "10 stored, 1 current", Baseline: 10, Current: 1},
	{Name: "10 in a history, 1 current", Baseline: 10, Current: 1, History: true},
	{Name: "1", Baseline: 1, Current: 1},
}

// recordings are the columns of the tables in the manual, with their directories.
var recordings = []struct {
	name string
	dirs []string
}{
	{"first", []string{"data/xeon", "data/zoo"}},
	{"second", []string{"data/epyc", "data/epyc-2"}},
	{"held-out", []string{"data/epyc-3"}},
}

// claimed reads one recording's figures for a set-up from the two tables in the manual.
func claimed(t *testing.T, setup Setup, column int) (s Score) {
	t.Helper()
	manual, err := os.ReadFile("../docs/reference/verdict.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| `+regexp.QuoteMeta(setup.Name)+` \|(.*)`).FindAllStringSubmatch(string(manual), -1)
	if len(rows) != 2 {
		t.Fatalf("the manual has %d rows for %q", len(rows), setup.Name)
	}
	for i, figures := range [][]*float64{{&s.Red, &s.NotClean, &s.Caught}, {&s.Gross, &s.WorstGross, &s.Inverted}} {
		cell := strings.ReplaceAll(strings.Split(rows[i][1], "|")[1+column], "*", "") // the first is the aim
		if _, err := fmt.Sscanf(cell, " %f / %f / %f", figures[0], figures[1], figures[2]); err != nil {
			t.Fatalf("%q: %v", cell, err)
		}
		for _, figure := range figures {
			*figure /= 100
		}
	}
	return s
}

func measure(t *testing.T, models []Model, setup Setup) Score {
	t.Helper()
	got, err := Measure(models, setup, *trials)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("red / red or warned / caught: %.1f / %.1f / %.1f; gross / worst kind / inverted: %.1f / %.1f / %.1f",
		100*got.Red, 100*got.NotClean, 100*got.Caught, 100*got.Gross, 100*got.WorstGross, 100*got.Inverted)
	return got
}

func load(t *testing.T, dirs ...string) (models []Model) {
	t.Helper()
	for _, dir := range dirs {
		more, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, more...)
	}
	return models
}

// A figure may be worse than the manual's only by the luck of so few trials.
func TestRecordings(t *testing.T) {
	for column, recording := range recordings {
		models := load(t, recording.dirs...)
		for _, setup := range setups {
			t.Run(recording.name+"/"+setup.Name, func(t *testing.T) {
				t.Parallel()
				got, want, n := measure(t, models, setup), claimed(t, setup, column), float64(len(models)**trials)
				for name, c := range map[string]struct{ got, want, trials float64 }{
					"false alarms": {got.Red, want.Red, n}, "warnings": {got.NotClean, want.NotClean, n}, "misses": {1 - got.Caught, 1 - want.Caught, n},
					"gross misses": {1 - got.Gross, 1 - want.Gross, n / 5}, "gross misses of one kind": {1 - got.WorstGross, 1 - want.WorstGross, n / 5},
					"inverted ladders": {got.Inverted, want.Inverted, n / 5},
				} {
					const rounding, unlikely = 0.001, 0.005
					if (distuv.Binomial{N: math.Ceil(c.trials), P: min(1, c.want+rounding)}).Survival(math.Round(c.got*c.trials)-1) < unlikely {
						t.Errorf("%s: %.1f%%, and the manual has %.1f%%", name, 100*c.got, 100*c.want)
					}
				}
			})
		}
	}
}

// The figures in docs/reference/history.md come from -v.
func TestStepsInRecordings(t *testing.T) {
	for _, recording := range recordings {
		t.Run(recording.name, func(t *testing.T) {
			t.Parallel()
			got, err := MeasureSteps(load(t, recording.dirs...))
			if t.Logf("false steps / steps found: %.0f / %.0f", 100*got.False, 100*got.Found); err != nil || got.False > 0.2 || got.Found < 0.6 {
				t.Errorf("too many false steps, or too few true ones (%v)", err)
			}
		})
	}
}

func TestYourOwnRecording(t *testing.T) {
	if *data == "" {
		t.Skip("-data names no recording")
	}
	models := load(t, *data)
	for _, setup := range setups {
		t.Run(setup.Name, func(t *testing.T) {
			if got := measure(t, models, setup); got.Inverted > 0.01 {
				t.Error("a slower build turned red to green in more than one ladder in a hundred")
			}
		})
	}
}

func TestAQuietDevice(t *testing.T) {
	models := []Model{quietModel(1, 20), quietModel(2, 40), quietModel(3, 60)}
	for _, setup := range setups {
		t.Run(setup.Name, func(t *testing.T) {
			t.Parallel()
			if got := measure(t, models, setup); got != (Score{Caught: 1, Gross: 1, WorstGross: 1}) {
				t.Error("a quiet device should give no false alarm, no warning and no miss")
			}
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
			run, machine := &trace.Run{Inferences: inferences}, vary()
			for i, time := range times {
				row := &trace.Row{Scope: trace.Operator, Name: fmt.Sprint("/rest/", i), Unit: trace.Microseconds}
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
