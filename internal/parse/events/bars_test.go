package events

import (
	"reflect"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestBarsFollowTheListedInferences(t *testing.T) {
	tally := Tally{Budget: &Budget{}}
	row := tally.NewRow(trace.Row{Name: "mm"})
	for inference := range 3 {
		tally.Add(row, inference, 0, 500)
		tally.NoteBar(row, inference, "thread 1", int64(inference)*1000, 500)
	}
	want := [][]trace.Bar{{{Lane: "thread 1", Start: 1, Dur: 0.5}}, {{Lane: "thread 1", Start: 2, Dur: 0.5}}}
	if got := tally.Finish([]int{1, 2})[0].Bars; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBarsKeepWholeInferences(t *testing.T) {
	for _, tc := range []struct{ inferences, callsPerLane, kept int }{
		{10, 100, 10},
		{100, 4000, 12},
		{7, 40_000, 1},
		{4, maxBars, 0},
	} {
		tally := Tally{Budget: &Budget{}}
		row := tally.NewRow(trace.Row{Name: "mm"})
		var all []int
		for inference := range tc.inferences {
			all = append(all, inference)
			tally.Add(row, inference, 0, 1)
		}
		for _, lane := range []string{"thread 1", "GPU 0, stream 7"} {
			for i := range tc.inferences * tc.callsPerLane {
				tally.NoteBar(row, i/tc.callsPerLane, lane, int64(i), 1)
			}
		}
		kept, last := 0, 0
		for sample, bars := range tally.Finish(all)[0].Bars {
			if len(bars) == 0 {
				continue
			}
			if kept, last = kept+1, sample; len(bars) != 2*tc.callsPerLane {
				t.Errorf("%v: inference %d has %d calls", tc, sample, len(bars))
			}
		}
		if kept != tc.kept || kept > 0 && last < tc.inferences/2 {
			t.Errorf("%v: kept %d inferences, the last of which is %d", tc, kept, last)
		}
	}
}

func TestEveryInferenceOfALongProfileHasStarts(t *testing.T) {
	const rows, inferences = 300, 1500
	tally := Tally{Budget: &Budget{}}
	for range rows {
		tally.NewRow(trace.Row{})
	}
	for inference := range inferences {
		for _, row := range tally.Rows {
			tally.Add(row, inference, 0, 500)
			tally.NoteStart(row, inference, 1000)
		}
	}
	if got := len(tally.Finish(trace.SpreadOver(inferences, inferences))[0].Starts); got != inferences {
		t.Errorf("%d of %d inferences have start times", got, inferences)
	}
}
