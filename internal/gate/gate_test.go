package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// table returns a synthetic trace of one operator that takes about the given microseconds.
func table(name string, microseconds, inferences int) string {
	text := "iteration,name,duration_us\n"
	for i := range inferences {
		text += fmt.Sprintf("%d,%s,%d\n", i, name, microseconds+i%3)
	}
	return text
}

// benchmark returns a Google Benchmark report in which two benchmarks of three may have crashed.
func benchmark(crashed bool) string {
	const entry = `{"name": %q, "run_type": "iteration", "error_occurred": %t, "iterations": 9, "real_time": 5, "cpu_time": 5, "time_unit": "us"}`
	return fmt.Sprintf(`{"context": {"num_cpus": 1}, "benchmarks": [`+entry+","+entry+","+entry+"]}", "a", false, "b", crashed, "c", crashed)
}

// judge runs the main job on the given files' contents, and returns its JSON report and its error.
func judge(t *testing.T, baseline, current, configText string) (result.Result, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"base.csv": baseline, config.DefaultFile: configText} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var stdout strings.Builder
	con := &console.Console{Stdin: strings.NewReader(current), Stdout: &stdout, Stderr: io.Discard, Getenv: func(string) string { return "" }}
	err := Execute(con, Request{Command: config.Judge, Flags: config.Flags{"baseline": {"base.csv"}, "current": {"-"}, "format": {"json"}}})
	var res result.Result
	if err := json.Unmarshal([]byte(stdout.String()), &res); err != nil {
		t.Fatal(err)
	}
	return res, err
}

func TestTheErrorAgreesWithTheReport(t *testing.T) {
	baseline := table("conv", 100, 20)
	if res, err := judge(t, baseline, table("conv", 101, 20), ""); res.Verdict != result.Passed || err != nil {
		t.Errorf("an unchanged model gives %s and %v", res.Verdict, err)
	}
	if res, err := judge(t, baseline, table("conv", 200, 20), ""); res.Verdict != result.Failed || !errors.Is(err, ErrRegression) {
		t.Errorf("a slower model gives %s and %v", res.Verdict, err)
	}
	if res, err := judge(t, baseline, "", ""); res.Verdict != result.Unjudged || err == nil || err.Error() != res.Error.Error() {
		t.Errorf("an empty trace gives %s and %v", res.Verdict, err)
	}
}

func TestAnErrorOffersANewBaselineOnlyIfThatWouldHelp(t *testing.T) {
	const p99 = "rules: [{match: conv, statistic: p99}]"
	short, long := table("conv", 100, 20), table("conv", 100, 200)
	for _, test := range []struct {
		name, baseline, current, config string
		offered                         bool
	}{
		{"another model", short, table("lstm", 100, 20), "", true},
		{"too few samples on both sides", short, short, p99, false},
		{"too few current samples", long, short, p99, false},
		{"too few samples in the baseline alone", short, long, p99, true},
		{"benchmarks that now crash", benchmark(false), benchmark(true), "", false},
		{"a budget in the wrong unit", short, short, "rules: [{match: conv, budget: 5 cycles}]", false},
		{"rules that ignore everything", short, short, `rules: [{match: "*", ignore: true}]`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			res, err := judge(t, test.baseline, test.current, test.config)
			if res.Verdict != result.Unjudged || (res.UpdateCommand != "") != test.offered {
				t.Errorf("got %s (%v) with the command %q", res.Verdict, err, res.UpdateCommand)
			}
		})
	}
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := catchPanic(func() (output.Outcome, error) { panic("a bug") })
	if err == nil || !strings.Contains(err.Error(), "internal error: a bug") {
		t.Errorf("got %v", err)
	}
}
