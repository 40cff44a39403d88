package validate

import (
	"math"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func runOf(totals ...float64) *trace.Run {
	return &trace.Run{Inferences: len(totals), Rows: []*trace.Row{{Scope: trace.Total, Name: "total", Unit: trace.Microseconds, Value: trace.Series{Samples: totals}}}}
}

func TestRun(t *testing.T) {
	onlyHostSide := runOf(0, 0)
	onlyHostSide.Rows = append(onlyHostSide.Rows, &trace.Row{Scope: trace.Metric, Gating: trace.Informative, Value: trace.Series{Samples: []float64{5}}})
	for _, c := range []struct {
		run  *trace.Run
		want string
	}{
		{runOf(1, math.NaN()), "NaN"},
		{runOf(1, math.Inf(1)), "+Inf"},
		{runOf(1, -2), "-2"},
		{runOf(0, 0), "nothing was measured"},
		{onlyHostSide, "nothing was measured"},
		{&trace.Run{}, "no measurement"},
	} {
		if err := Run(c.run); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if err := Run(runOf(0, 1)); err != nil {
		t.Error(err)
	}
}

func TestRepeats(t *testing.T) {
	changed := func(change func(*trace.Run)) *trace.Run {
		run := runOf(1, 2)
		change(run)
		return run
	}
	for want, other := range map[string]*trace.Run{
		"profiled in different ways": changed(func(r *trace.Run) { r.Basis = trace.ColdInference }),
		"separate benchmarks":        changed(func(r *trace.Run) { r.Independent = true }),
		`in "bytes" in the other`:    changed(func(r *trace.Run) { r.Rows[0].Unit = "bytes" }),
		"no row in common":           changed(func(r *trace.Run) { r.Rows[0].Scope = trace.Metric }),
	} {
		if err := Repeats([]*trace.Run{runOf(1, 2), other}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := Repeats([]*trace.Run{runOf(1, 2), runOf(3)}); err != nil {
		t.Error(err)
	}
}
