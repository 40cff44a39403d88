package html

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ramp returns a synthetic run of n inferences, whose operator takes from 0.5 up to 1.5 times the median.
func ramp(n int, median float64) *trace.Run {
	row := calledRow(trace.Operator, "conv", n, trace.Bar{Start: 10})
	run := stepsOf(0, n, row)
	row.Bars = nil
	for i := range n {
		row.Value.Samples[i] = median * (0.5 + float64(i)/float64(n-1))
		run.Total().Value.Samples[i] = 10 + row.Value.Samples[i]
	}
	return run
}

func saved(t *testing.T, runs ...*trace.Run) []*trace.Run {
	t.Helper()
	data, err := baseline.Encode(runs)
	if err == nil {
		runs, err = baseline.Decode("b.json", bytes.NewReader(data))
	}
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

// wantChosen checks the text of the option that a list shows.
func (b *tab) wantChosen(selector, want string) {
	b.t.Helper()
	if got := evaluate[string](b, `document.querySelector(%q).selectedOptions[0].text`, selector); got != want {
		b.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func TestBrowserSavedBaselineOpensOnTheMedian(t *testing.T) {
	runs := []*trace.Run{ramp(21, 600), ramp(21, 200), ramp(21, 400)}
	b := open(t, comparisonPage(t, judge(t, saved(t, runs...), runs)))
	for _, side := range []string{"#baseline", "#current"} {
		b.wantChosen(side+"-run", "3 (median)")
		b.wantChosen(side+"-inference", "11 (typical)")
	}
	b.click("#plot rect[data-row]")
	b.wantText("#readout", "Baseline 400 µs Current 400 µs")
	b.wantText("#timeline-note", "The whole inference: Baseline 410 µs, Current 410 µs.", "Bars sit at their real start times")
	b.choose("#baseline-run", "1")
	b.wantChosen("#baseline-inference", "11 (median)")
	b.choose("#current-run", "average")
	b.wantText("#timeline-note", "The whole inference: Baseline 610 µs.")
}

func TestBrowserLongRunsOpenOnTheMedianRun(t *testing.T) {
	for slow := range 5 {
		runs := []*trace.Run{ramp(1500, 400), ramp(1500, 401), ramp(1500, 402), ramp(1500, 403)}
		runs = slices.Insert(runs, slow, ramp(1500, 800))
		for _, run := range runs {
			run.Thin(trace.MaxSamples)
		}
		b := open(t, inspectionPage(t, runs...))
		b.click("#plot rect[data-row]")
		b.wantText("#readout", "Takes 402 µs")
	}
}

func TestBrowserMedianRunIsNeverLeftOut(t *testing.T) {
	runs := model{operators: 2000, inferences: 3, starts: true}.runs(t, 21)
	for i, run := range runs {
		run.Total().Value.Samples[0] = float64(1000 + (i+10)%21)
	}
	open(t, inspectionPage(t, runs...)).wantChosen("#current-run", "1 (median)")
}

func TestBrowserMedianWithoutStartTimes(t *testing.T) {
	old := ramp(21, 400)
	old.Rows[1].Starts = old.Rows[1].Starts[:4]
	b := open(t, inspectionPage(t, saved(t, old)...))
	b.wantChosen("#current-inference", "11 (typical)")
	b.wantText("#timeline-note", "laid end to end", "start times were kept only for inferences 1–4")
}

func TestBrowserMedianWithoutCalls(t *testing.T) {
	old := ramp(21, 400)
	calls := []trace.Bar{{Lane: hostLane, Dur: 100}, {Lane: hostLane, Start: 100, Dur: 100}}
	old.Rows[1].Calls, old.Rows[1].Bars = 2, [][]trace.Bar{calls, calls, calls, calls}
	b := open(t, inspectionPage(t, old))
	b.wantChosen("#current-inference", "4")
	b.wantText("#timeline-note", "the calls of the median inference, 11, were not kept, and 4 is the closest")
	if got := b.texts("#choosers")[0]; strings.Contains(got, "typical") {
		t.Errorf("another inference is called typical: %s", got)
	}
}
