package trace

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func runOf(totals ...float64) *Run {
	return &Run{Inferences: len(totals), Rows: []*Row{{Scope: Total, Name: "total", Unit: Microseconds, Value: Series{Samples: totals}}}}
}

func TestAutoWarmup(t *testing.T) {
	for _, c := range []struct {
		totals []float64
		want   int
	}{
		{[]float64{90}, 0},
		{[]float64{90, 10}, 0},
		{[]float64{10, 10, 10}, 1},
		{[]float64{90, 40, 20, 10, 10, 10, 10, 10, 10, 10}, 3},
		{[]float64{90, 10, 40, 30, 10, 10, 10, 10, 10, 10}, 4},
		{[]float64{90, 80, 70, 60, 50, 40, 10, 10, 10, 10}, 5},
		{[]float64{5, 5, 5, 10, 10, 10, 10, 10}, 1},
		{[]float64{10, 10.3, 10.2, 10, 10, 10, 10, 10}, 1},
	} {
		run := runOf(c.totals...)
		if err := run.DropWarmup(AutoWarmup); err != nil || run.Warmup != c.want || !slices.Equal(run.Total().Value.Samples, c.totals[c.want:]) {
			t.Errorf("%v: dropped %d, want %d (%v)", c.totals, run.Warmup, c.want, err)
		}
	}
}

func TestWarmupLeavesAnInferenceAndWhatIsWarm(t *testing.T) {
	if err := runOf(1, 2).DropWarmup(2); err == nil {
		t.Error("all inferences were dropped")
	}
	run := runOf(3, 2, 1)
	once := &Row{Scope: Metric, Once: true, Value: Series{Samples: []float64{7}}}
	run.Rows = append(run.Rows, once)
	for range 2 {
		if err := run.DropWarmup(1); err != nil || run.Inferences != 2 || len(once.Value.Samples) != 1 {
			t.Errorf("%d inferences, %v once (%v)", run.Inferences, once.Value.Samples, err)
		}
	}
}

func TestPoolEqualsDescribingAllSamples(t *testing.T) {
	a, b := []float64{2, 4, 4, 4}, []float64{5, 5, 7, 9, 5}
	for _, got := range []Summary{Pool([]Summary{Series{Samples: a}.Describe(), Series{Samples: b}.Describe()}), Series{Samples: slices.Concat(a, b)}.Describe()} {
		if got.N != 9 || got.Mean != 5 || math.Abs(*got.StdDev-2) > 1e-12 || *got.Min != 2 || *got.Max != 9 {
			t.Errorf("n %d, mean %v, deviation %v, from %v to %v", got.N, got.Mean, *got.StdDev, *got.Min, *got.Max)
		}
	}
}

func TestThinKeepsTheSummaryAndAPeriodicSlowdown(t *testing.T) {
	totals := make([]float64, 4000)
	for i := range totals {
		totals[i] = float64(1 + 2*(i%4/3))
	}
	run := runOf(totals...)
	run.Thin(1000)
	series := run.Total().Value
	kept := Series{Samples: series.Samples}.Describe()
	if sum := series.Describe(); sum.N != 4000 || sum.Mean != 1.5 || kept.N != 1000 || math.Abs(kept.Mean-1.5) > 0.1 || len(run.Kept) != 1000 {
		t.Errorf("all: %+v, kept: %+v", sum, kept)
	}
}

func TestThinningGivesTheSummaryThatDescribeGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	totals := make([]float64, 3000)
	for i := range totals {
		totals[i] = 100 + random.ExpFloat64()
	}
	run := runOf(totals...)
	want := run.Total().Value.Describe()
	run.Thin(1000)
	got := run.Total().Value.Describe()
	if got.Mean != want.Mean || *got.Min != *want.Min || *got.Max != *want.Max || math.Abs(*got.StdDev-*want.StdDev) > 1e-12 {
		t.Errorf("got %v, want %v", got.Figures(), want.Figures())
	}
}

func TestSetClockScalesAllThatWasInCycles(t *testing.T) {
	row := &Row{Scope: Total, Cycles: Series{Samples: []float64{2000}}, Starts: []float64{1000}}
	run := &Run{Rows: []*Row{row}, Dropped: []float64{8000}}
	run.SetClock(1e9)
	run.SetClock(2e9)
	if got := [3]float64{row.Value.Samples[0], row.Starts[0], run.Dropped[0]}; got != [3]float64{1, 0.5, 4} || !row.Derived {
		t.Errorf("time, start and dropped: %v", got)
	}
}

func TestRepeatsGetColumnsAndIDsOfTheirOwn(t *testing.T) {
	var run Run
	for _, name := range []string{"a", "a#2", "a"} {
		run.Rows = append(run.Rows, &Row{Scope: Operator, Name: name})
	}
	var ids []string
	used := IDs{}
	for _, column := range Columns([]*Run{&run, &run}) {
		ids = append(ids, used.Next(column.Scope, column.Name))
	}
	if want := []string{"operator:a", "operator:a#2", "operator:a#3"}; !slices.Equal(ids, want) {
		t.Errorf("got %v", ids)
	}
}
