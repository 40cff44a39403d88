package gate

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// modelRun returns a warm run of a total and the named operators, of 100 us each times the scale.
func modelRun(seed uint64, scale float64, names ...string) *trace.Run {
	const inferences = 30
	random := rand.New(rand.NewPCG(seed, 0))
	total := &trace.Row{Scope: trace.Total, Name: "model_run", Unit: "us", Value: trace.Series{Samples: make([]float64, inferences)}}
	run := &trace.Run{Format: "test", Source: "b.json", Warm: true, Inferences: inferences, Rows: []*trace.Row{total}}
	for _, name := range names {
		row := &trace.Row{Scope: trace.Operator, Name: name, Unit: "us"}
		for i := range inferences {
			row.Value.Samples = append(row.Value.Samples, scale*(100+random.NormFloat64()))
			total.Value.Samples[i] += row.Value.Samples[i]
		}
		run.Rows = append(run.Rows, row)
	}
	return run
}

func TestFindShifts(t *testing.T) {
	var stored []*trace.Run
	for seed := range uint64(4) {
		stored = append(stored, modelRun(seed, 1, "a", "b"))
	}
	policy := compare.DefaultPolicy()
	policy.Rules = []compare.Rule{{Kind: trace.Total, Budget: &result.Budget{Limit: 1}}} // missed, but not a shift
	for scale, want := range map[float64]string{1: "^$", 1.5: "^total `model_run` is (49|50|51)% worse$", 0.5: "^total `model_run` is (49|50|51)% better$"} {
		shifts, err := findShifts(stored, []*trace.Run{modelRun(9, scale, "a", "b")}, policy)
		if first := append(shifts, "")[0]; err != nil || !regexp.MustCompile(want).MatchString(first) {
			t.Errorf("scale %v: shifts %q and error %v, want %q first", scale, shifts, err, want)
		}
	}
	_, err := findShifts(stored, []*trace.Run{modelRun(9, 1, "x", "y")}, policy)
	if err == nil || !strings.Contains(err.Error(), "different model") {
		t.Errorf("another model gives %v", err)
	}
}
