package calibrate_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/calibrate"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// record makes n runs of eight operators that vary by 2% within a run. Between runs, the first
// operator, which is called name, varies by firstNoise, and the others by otherNoise.
func record(t *testing.T, n int, name string, firstNoise, otherNoise float64) []*trace.Run {
	t.Helper()
	const inferences = 22
	random := rand.New(rand.NewPCG(1, 2))
	runs := make([]*trace.Run, n)
	for k := range runs {
		total := &trace.Row{Scope: trace.Total, Name: "total", Unit: trace.Microseconds, Value: trace.Series{Samples: make([]float64, inferences)}}
		runs[k] = &trace.Run{Format: "synthetic", Inferences: inferences, Rows: []*trace.Row{total}}
		for i := range 8 {
			row, between := &trace.Row{Scope: trace.Operator, Name: fmt.Sprint("op", i), Unit: trace.Microseconds}, otherNoise
			if i == 0 {
				row.Name, between = name, firstNoise
			}
			level := 500 * math.Exp(between*random.NormFloat64())
			for j := range inferences {
				sample := level * math.Exp(0.02*random.NormFloat64())
				if j < 2 {
					sample *= 2
				}
				row.Value.Samples, total.Value.Samples[j] = append(row.Value.Samples, sample), total.Value.Samples[j]+sample
			}
			runs[k].Rows = append(runs[k].Rows, row)
		}
		if err := runs[k].DropWarmup(3); err != nil {
			t.Fatal(err)
		}
	}
	return runs
}

func calibrated(t *testing.T, runs []*trace.Run, policy compare.Policy) *result.Calibration {
	t.Helper()
	c, err := calibrate.Calibrate(runs, calibrate.Options{Policy: policy})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func loadConfig(t *testing.T, text string) compare.Policy {
	t.Helper()
	settings, err := config.Resolve(config.Calibrate, nil, &config.File{Name: "printed.yml", Data: []byte(text)})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return settings.Policy
}

func TestFindsThePlantedNoise(t *testing.T) {
	c := calibrated(t, record(t, 20, "jumpy", 0.2, 0.03), compare.DefaultPolicy())
	for name, test := range map[string]struct{ got, want float64 }{
		"within":          {*c.Operator.Within, 0.02},
		"between":         {*c.Operator.Between, 0.03},
		"the noisy one's": {*c.Rows[0].Between, 0.2},
	} {
		if ratio := test.got / test.want; ratio < 0.67 || ratio > 1.5 {
			t.Errorf("%s: got %.3f, want about %.3f", name, test.got, test.want)
		}
	}
	if c.Rows[0].Name != "jumpy" || c.AlarmCauses[0].Name != "operator:jumpy" || c.SlowStart.Median != 2 {
		t.Errorf("the noisiest is %q, the alarm causes are %v and the warmup is %v", c.Rows[0].Name, c.AlarmCauses, c.SlowStart)
	}
	if !slices.IsSortedFunc(c.Detectable, func(a, b result.Detectable) int { return cmp.Compare(*b.Total, *a.Total) }) {
		t.Error("fewer runs are reported to detect a smaller change")
	}
	if c.ConfigSplits[0].FalseAlarms >= c.Splits[0].FalseAlarms {
		t.Errorf("the config changed the false alarms from %v to %v", c.Splits, c.ConfigSplits)
	}
}

func TestPrintedConfigGivesTheReportedFalseAlarms(t *testing.T) {
	for _, name := range []string{"/block/Conv", `a*b?[c]\d`, "\"#: \n\t\x1b\u202e", "##[error]x", "caf\xe9 \U0001F600"} {
		runs := record(t, 4, name, 0.5, 0.01)
		c := calibrated(t, runs, compare.DefaultPolicy())
		policy := loadConfig(t, c.Config)
		if len(policy.Rules) != 1 || !policy.Rules[0].Names[0].MatchString(name) || policy.Rules[0].Names[0].MatchString("aXbY[c]\\d") {
			t.Errorf("no rule selects just %q in\n%s", name, c.Config)
		}
		if again := calibrated(t, runs, policy); !reflect.DeepEqual(again.Splits, c.ConfigSplits) {
			t.Errorf("%q: the config gives %v, not %v", name, again.Splits, c.ConfigSplits)
		}
		for line := range strings.SplitSeq(c.Config, "\n") {
			if safe.Line(line) != line {
				t.Errorf("the line %q is not inert", line)
			}
		}
	}
}

// twoModels has six rounds of a quiet model, and of a noisy one whose runs a baseline stored under the name.
func twoModels(t *testing.T, name string) []*trace.Run {
	t.Helper()
	quiet, noisy := record(t, 6, "op", 0.002, 0.002), record(t, 6, "op", 0.3, 0.3)
	for k, run := range noisy {
		for _, row := range run.Operators() {
			row.Name = "other " + row.Name
		}
		weights := trace.Series{Samples: slices.Repeat([]float64{1 << 30}, run.Inferences)}
		run.Rows = append(run.Rows, &trace.Row{Scope: trace.Metric, Measure: trace.Bytes, Name: trace.Weights, Unit: trace.SizeUnit, Gating: trace.Advisory, Value: weights})
		run.Saved, run.Case.Model, quiet[k].Source = true, name, "quiet.csv"
	}
	return slices.Concat(quiet, noisy)
}

func TestANoisyCaseGetsItsOwnThreshold(t *testing.T) {
	const name = "no*isy?\n##[x]"
	runs := twoModels(t, name)
	c := calibrated(t, runs, compare.DefaultPolicy())
	if c.Runs != 12 || c.Rounds != 6 || len(c.Cases) != 2 || c.Cases[0].Name != name || *c.Cases[1].Operator.Between > 0.02 {
		t.Fatalf("got %d runs in %d rounds, and the cases %+v", c.Runs, c.Rounds, c.Cases)
	}
	if slices.ContainsFunc(c.Rows, func(row *result.RowNoise) bool { return row.Kind != trace.Operator || row.Case == "" }) {
		t.Error("the rows should all be operators of a case")
	}
	policy := loadConfig(t, c.Config)
	first := policy.Rules[0]
	if policy.Threshold > 0.1 || first.Names != nil || first.Kind != "" || *first.Threshold < 0.2 || !first.Case.MatchString(name) || first.Case.MatchString("quiet") {
		t.Errorf("got\n%s", c.Config)
	}
	if again := calibrated(t, runs, policy); !reflect.DeepEqual(again.Splits, c.ConfigSplits) || reflect.DeepEqual(c.Splits, c.ConfigSplits) {
		t.Errorf("the config changes %v to %v, and was said to give %v", c.Splits, again.Splits, c.ConfigSplits)
	}
}

func TestThresholdFollowsTheEvidence(t *testing.T) {
	for _, test := range []struct {
		name        string
		runs        int
		noise       float64
		least, most float64
	}{
		{"a quiet device, many runs", 10, 0.002, 0.05, 0.05},
		{"a quiet device, few runs", 4, 0.002, 0.1, 0.1},
		{"noise that ten runs cannot average out", 10, 0.3, 0.2, 0.5},
	} {
		c := calibrated(t, record(t, test.runs, "op", test.noise, test.noise), compare.DefaultPolicy())
		if got := loadConfig(t, c.Config).Threshold; got < test.least || got > test.most {
			t.Errorf("%s: got\n%s", test.name, c.Config)
		}
	}
}

func TestDriftShowsInTheHalves(t *testing.T) {
	runs := record(t, 8, "op", 0.01, 0.01)
	for _, run := range runs[4:] {
		for _, row := range run.Rows {
			row.Value = row.Value.Scale(1.3)
		}
	}
	if h := calibrated(t, runs, compare.DefaultPolicy()).Halves; h.Verdict == result.Passed || math.Abs(*h.TotalChange-0.3) > 0.03 {
		t.Errorf("got %s, with a change of %.3f", h.Verdict, *h.TotalChange)
	}
}
