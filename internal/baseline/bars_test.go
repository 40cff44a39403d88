package baseline

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// withBars returns a run in which each of two operators has the given number of calls in each inference.
// The inferences get faster, and a call's duration is the number of its inference.
func withBars(calls ...int) *trace.Run {
	run := model(1, len(calls), 1, "a", "b")
	for i, n := range calls {
		run.Total().Value.Samples[i] = float64(1000 - i)
		for _, row := range run.Operators() {
			row.Bars = append(row.Bars, slices.Repeat([]trace.Bar{{Lane: "thread 1", Start: -1.5, Dur: float64(i)}}, n))
		}
	}
	return run
}

func TestBarsOfOneInferenceAreStored(t *testing.T) {
	for _, c := range []struct {
		calls []int
		want  []int
	}{
		{[]int{2, 2, 2, 2, 2}, []int{2}},
		{[]int{0, 2, 0, 0, 0, 2, 2}, []int{5}},
		{[]int{0, 0, 0, 2, 0, 2, 2}, []int{3}},
		{[]int{2, 2, 2, 0, 0, 0, 0}, []int{2}},
		{[]int{2, maxBars, maxBars}, []int{0}},
		{[]int{maxBars, maxBars}, nil},
	} {
		run := withBars(c.calls...)
		data := encode(t, run)
		got := decode(t, data)[0]
		if samples := got.SamplesWithBars(); !slices.Equal(samples, c.want) {
			t.Errorf("%v: the samples %v have calls, want %v", c.calls, samples, c.want)
		}
		for _, sample := range c.want {
			if have, want := got.Rows[2].BarsAt(sample), run.Rows[2].BarsAt(sample); !reflect.DeepEqual(have, want) {
				t.Errorf("%v: got the calls %v, want %v", c.calls, have, want)
			}
		}
		if !bytes.Equal(encode(t, got), data) || !reflect.DeepEqual(run, withBars(c.calls...)) {
			t.Errorf("%v: saving changed the run, or saving again changed the file", c.calls)
		}
	}
}

func TestBarsFollowThinnedSamples(t *testing.T) {
	got := decode(t, encode(t, withBars(slices.Repeat([]int{1}, 900)...)))[0]
	sample := got.SamplesWithBars()[0]
	if call := got.Rows[1].BarsAt(sample)[0]; int(call.Dur) != got.Kept[sample] {
		t.Errorf("inference %d has the call of inference %v", got.Kept[sample], call.Dur)
	}
}

func TestDamagedBars(t *testing.T) {
	testRefusals(t, encode(t, withBars(1, 1, 1)), []damage{
		{`"sample":1`, `"sample":3`, "a sample that it lacks"},
		{`"sample":1`, `"sample":-1`, "a sample that it lacks"},
		{`"sample":1`, `"sample":2`, "more than one sample"},
		{`[-1.5,1]`, `[-1.5]`, "not pairs"},
		{`[-1.5,1]`, `[-1.5,-1]`, "not pairs"},
		{`[-1.5,1]`, `[null,1]`, "a value of the wrong kind"},
		{`[-1.5,1]`, "[" + strings.Repeat("0,1,", maxBars) + "0,1]", `too many "bars"`},
	})
}
