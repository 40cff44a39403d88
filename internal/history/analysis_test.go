package history

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// TestMain seeds the property tests, and keeps them quick. -rapid.seed=0 explores further.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func from(first int, slower map[string]float64) func(int) map[string]float64 {
	return func(commit int) map[string]float64 {
		if commit < first {
			return nil
		}
		return slower
	}
}

func TestOneCauseIsOneEvent(t *testing.T) {
	for name, c := range map[string]struct {
		slower       map[string]float64
		lead, behind string
		change       float64
	}{
		"an operator":             {map[string]float64{"/b0/op1": 1.3}, "/b0/op1", "", 0.3},
		"an operator and a total": {map[string]float64{"/b0/op1": 2.6}, "run", "/b0/op1", 0.2},
		"a block":                 {map[string]float64{"/b1": 1.15}, "/b1", "/b1/op4 /b1/op5 /b1/op6 /b1/op7", 0.15},
		"a block and a total":     {map[string]float64{"/b1": 1.6}, "run", "/b1", 0.3},
		"two blocks' operators":   {map[string]float64{"/b0/op0": 2, "/b1/op7": 1.8}, "run", "/b0/op0 /b1/op7", 0.225},
		"everything":              {map[string]float64{"/": 0.8}, "run", "", -0.2},
	} {
		t.Run(name, func(t *testing.T) {
			events := must(filled(t, 16, from(10, c.slower)).Show(t.Context(), "", 0.1, "")).Machines[0].Events
			if len(events) != 1 {
				t.Fatalf("the events are %+v", events)
			}
			e := events[0]
			behind := strings.Join(slices.Sorted(slices.Values(slice.Map(e.Behind, func(s *result.Series) string { return s.Name }))), " ")
			if e.From != 9 || e.To != 10 || e.Series.Name != c.lead || behind != c.behind || math.Abs(e.Change-c.change) > 0.015 || e.Widespread != (name == "everything") {
				t.Errorf("%s leads, with %q behind it: %+v", e.Series.Name, behind, e)
			}
		})
	}
}

// counted counts the files that are read.
type counted struct {
	Files
	read int
}

func (c *counted) Read(ctx context.Context, paths []string) ([][]byte, error) {
	c.read += len(paths)
	return c.Files.Read(ctx, paths)
}

func TestSlowCreepIsFoundInAFewFiles(t *testing.T) {
	const commits, growth = 200, 1.001
	s := filled(t, commits, func(commit int) map[string]float64 {
		return map[string]float64{"/b0/op2": math.Pow(growth, float64(commit))}
	})
	files := &counted{Files: s.Files}
	res := must(judge(t, &Store{Files: files}, start, map[string]float64{"/b0/op2": math.Pow(growth, commits)}))
	if files.read != recentCommits+olderCommits {
		t.Errorf("%d files were read", files.read)
	}
	if res.Verdict != result.Warned || len(res.Findings) != 1 || res.Findings[0].Kind != result.Creep || !slices.Equal(res.Findings[0].Rows, []string{"operator:/b0/op2"}) {
		t.Errorf("the verdict is %s, with %+v", res.Verdict, res.Findings)
	}
}

func TestAStaleHistorySaysSo(t *testing.T) {
	s := filled(t, 3, unchanged)
	for days, want := range map[int]int{29: 0, 45: 1} {
		if res := must(judge(t, s, start.AddDate(0, 0, days), nil)); len(res.Notices) != want || res.Verdict != result.Passed {
			t.Errorf("after %d days the verdict is %s, with the notices %q", days, res.Verdict, res.Notices)
		}
	}
}

func TestAMergedStepPassesAndASecondFails(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		before, after := rapid.IntRange(1, 8).Draw(r, "before"), rapid.IntRange(1, 4).Draw(r, "after")
		prefix := rapid.SampledFrom([]string{"/", "/b1", "/b0/op3"}).Draw(r, "prefix")
		factor := rapid.SampledFrom([]float64{0.5, 0.8, 1.08, 1.15, 1.4, 3}).Draw(r, "factor")
		s := filled(t, before+after, from(before, map[string]float64{prefix: factor}))
		for more, want := range map[float64]result.Verdict{1: result.Passed, 1.25: result.Failed} {
			if res := must(judge(t, s, start, map[string]float64{prefix: factor * more})); res.Verdict != want {
				r.Errorf("%g times the merged level gives %s, against %v", more, res.Verdict, res.History.Commits)
			}
		}
	})
}

func TestARevertedRegressionCannotReturn(t *testing.T) {
	for _, prefix := range []string{"/", "/b0/op3"} {
		for length := 1; length <= 4; length++ {
			slower := map[string]float64{prefix: 1.16}
			s := filled(t, 8+length, func(commit int) map[string]float64 {
				if commit >= 6+length {
					return nil
				}
				return from(6, slower)(commit)
			})
			if res := must(judge(t, s, start, slower)); res.Verdict != result.Failed {
				t.Errorf("%s, reverted after %d commits, gives %s against %v", prefix, length, res.Verdict, res.History.Commits)
			}
		}
	}
}

func TestTheVerdictAfterAnEventfulPast(t *testing.T) {
	steady := func(n int, factor float64) []float64 { return slices.Repeat([]float64{factor}, n) }
	for name, c := range map[string]struct {
		prefix  string
		past    []float64
		current float64
		want    result.Verdict
	}{
		"an early gain is undone":            {"/b0/op1", slices.Concat(steady(2, 1), steady(10, 0.5)), 1, result.Failed},
		"an early step is no creep":          {"/b0/op1", slices.Concat(steady(2, 1), steady(4, 1.3)), 1.3, result.Passed},
		"a partial fix is undone":            {"/b0/op1", append(steady(12, 1), 2, 1.3), 2, result.Failed},
		"an older partial fix is undone":     {"/b0/op1", append(steady(12, 1), 2, 2, 1.3, 1.3, 1.3), 2, result.Failed},
		"a gain after a loss is undone":      {"/", append(steady(12, 1), 2, 0.7), 1, result.Failed},
		"a reverted total is no noise":       {"/", append(steady(12, 1), 2, 1, 1), 1.25, result.Failed},
		"a spike that recurs":                {"/b0/op1", append(steady(12, 1), 1.5, 1, 1, 1, 1.5, 1, 1, 1), 1.5, result.Warned},
		"beyond a spike that recurs":         {"/b0/op1", append(steady(12, 1), 1.5, 1, 1, 1, 1.5, 1, 1, 1), 1.8, result.Failed},
		"a blip does not make a spike recur": {"/b0/op1", append(steady(12, 1), 1.06, 1, 1, 1, 1.5, 1, 1, 1), 1.5, result.Failed},
		"spikes that became the level":       {"/b0/op1", slices.Concat(steady(8, 1), []float64{1.3, 1, 1, 1, 1.3, 1, 1, 1}, steady(5, 1.3)), 1.69, result.Failed},
		"frequent spikes are noise":          {"/b0/op1", slices.Repeat([]float64{1, 1.3, 1, 1}, 5), 1.3, result.Passed},
		"two steps are no creep":             {"/b0/op1", slices.Concat(steady(12, 1), steady(6, 1.3), steady(6, 1.65)), 1.65, result.Passed},
		"two small steps are creep":          {"/b0/op1", slices.Concat(steady(8, 1), steady(6, 1.07), steady(6, 1.14)), 1.14, result.Warned},
		"the change that fixes the creep":    {"/b0/op1", slices.Concat(steady(8, 1), steady(6, 1.07), steady(6, 1.14)), 1, result.Passed},
	} {
		s := filled(t, len(c.past), func(commit int) map[string]float64 { return map[string]float64{c.prefix: c.past[commit]} })
		if res := must(judge(t, s, start, map[string]float64{c.prefix: c.current})); res.Verdict != c.want {
			t.Errorf("%s: %s against %v, with %+v", name, res.Verdict, res.History.Commits, res.Findings)
		}
	}
}

func TestASpikeBesideAStepLeavesItsSize(t *testing.T) {
	past := append(slices.Repeat([]float64{1}, 12), 2, 0.7)
	s := filled(t, len(past), func(commit int) map[string]float64 { return map[string]float64{"/": past[commit]} })
	if events := must(s.Show(t.Context(), "", 0.1, "")).Machines[0].Events; len(events) != 1 || math.Abs(events[0].Change+0.3) > 0.015 {
		t.Errorf("the events are %+v", events)
	}
}

func TestASlowSpellHidesNoOperator(t *testing.T) {
	s, random := &Store{Files: Directory(t.TempDir())}, rand.New(rand.NewPCG(1, 1))
	busy := func(slower map[string]float64) []*trace.Run {
		runs := synthetic(random, slower)
		for k := range runs[0].Inferences { // load slows every row of an inference
			load := 1 + 0.3*random.Float64()
			runs[0].Rows[0].Value.Samples[k] += 40 * cmp.Or(slower["/"], 1) // the time between operators shows the machine's speed
			for _, row := range runs[0].Rows {
				row.Value.Samples[k] *= load
			}
		}
		return runs
	}
	for i := range 10 {
		must(s.Add(t.Context(), "npu", Commit{ID: strconv.Itoa(i)}, busy(from(9, map[string]float64{"/": 1.8})(i)), start))
	}
	for name, c := range map[string]struct {
		slower map[string]float64
		fails  bool
	}{"the spell lasts": {map[string]float64{"/": 1.8}, false}, "it is over": {nil, false}, "it is over, and an operator is slower": {map[string]float64{"/b0/op1": 1.4}, true}} {
		current := busy(c.slower)
		b := must(s.Baseline(t.Context(), Query{Machine: "npu", Window: 10, Threshold: 0.1, Now: start, Current: current}))
		if res := must(b.Compare(current, compare.DefaultPolicy(), isFailed)); isFailed(res) != c.fails {
			t.Errorf("%s: %s against %v", name, res.Verdict, res.History.Commits)
		}
	}
}
