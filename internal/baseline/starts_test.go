package baseline

import (
	"bytes"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestStartsOfTheMedianInferenceAreStored(t *testing.T) {
	for _, inferences := range []int{3, 5, 30, 1500} {
		for seed := range uint64(10) {
			data := encode(t, model(seed, inferences, 1, "a", "b"))
			got := decode(t, data)[0]
			median := trace.MedianIndex(got.InferenceTotals())
			// The second operator starts when the first ends.
			if starts, _ := got.Rows[2].StartsAt([]int{median}); !slices.Equal(starts, got.Rows[1].Value.Samples[median:median+1]) {
				t.Errorf("%d inferences, seed %d: the median one starts its second operator at %v", inferences, seed, starts)
			}
			if len(got.Rows[2].Starts) != min(inferences, maxStarts) || !bytes.Equal(encode(t, got), data) {
				t.Errorf("%d inferences, seed %d: %d starts were stored, or saving again changed the file", inferences, seed, len(got.Rows[2].Starts))
			}
		}
	}
}

// slowingDown returns a run of 21 inferences whose median is the eleventh.
func slowingDown() *trace.Run {
	run := model(1, 21, 1, "a", "b")
	slices.Sort(run.Total().Value.Samples)
	return run
}

func TestOtherStartsDoNotHideACopy(t *testing.T) {
	old := slowingDown()
	for _, row := range old.Operators() {
		row.Starts = row.Starts[:maxStarts]
	}
	fresh, skipped, err := SkipIdentical(decode(t, encode(t, old)), []*trace.Run{slowingDown()})
	if err != nil || len(fresh) != 0 || len(skipped) != 1 {
		t.Errorf("%d runs are new and %d are copies (%v), want one copy", len(fresh), len(skipped), err)
	}
}

func TestDamagedStarts(t *testing.T) {
	testRefusals(t, encode(t, slowingDown()), []damage{
		{`"starts_from":7`, `"starts_from":-1`, `"starts_from" that is out of range`},
		{`"starts_from":7`, `"starts_from":256`, `"starts_from" that is out of range`},
	})
}
