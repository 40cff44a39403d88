package html

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	hostLane   = "thread 1"
	deviceLane = "GPU 0, stream 7"
)

// calledRow returns a row that has the same calls in each of the steps.
func calledRow(scope trace.Scope, name string, steps int, calls ...trace.Bar) *trace.Row {
	row := &trace.Row{Scope: scope, Name: name, Unit: trace.Microseconds, Node: trace.Node{Calls: float64(len(calls))}}
	sum := 0.0
	for _, call := range calls {
		sum += call.Dur
	}
	row.Value.Samples, row.Starts = slices.Repeat([]float64{sum}, steps), slices.Repeat([]float64{max(0, calls[0].Start)}, steps)
	row.Bars = slices.Repeat([][]trace.Bar{calls}, steps)
	return row
}

func stepsOf(length float64, steps int, rows ...*trace.Row) *trace.Run {
	total := &trace.Row{Scope: trace.Total, Name: "step", Unit: trace.Microseconds, Value: trace.Series{Samples: slices.Repeat([]float64{length}, steps)}}
	return &trace.Run{Format: "synthetic", Warm: true, Inferences: steps, Rows: append([]*trace.Row{total}, rows...)}
}

// twoLayers has steps of 1 ms in which an operator runs twice around another. Its second kernel ends
// after the step, and a copy on another stream starts before it.
func twoLayers(steps int) *trace.Run {
	return stepsOf(1000, steps,
		calledRow(trace.Operator, "linear", steps, trace.Bar{Lane: hostLane, Dur: 200}, trace.Bar{Lane: hostLane, Start: 600, Dur: 200}),
		calledRow(trace.Operator, "addmm", steps, trace.Bar{Lane: hostLane, Start: 100, Dur: 100}, trace.Bar{Lane: hostLane, Start: 600, Dur: 100}),
		calledRow(trace.Kernel, "gemm", steps, trace.Bar{Lane: deviceLane, Start: 200, Dur: 100}, trace.Bar{Lane: deviceLane, Start: 900, Dur: 300}),
		calledRow(trace.Kernel, "copy", steps, trace.Bar{Lane: "GPU 0, stream 20", Start: -100, Dur: 150}))
}

// manyCalls has 200 operators and kernels, which make the given number of calls in each step.
func manyCalls(calls, steps int) *trace.Run {
	const names = 200
	rows := make([]*trace.Row, names)
	for i := range rows {
		scope, lane := []trace.Scope{trace.Operator, trace.Kernel}[i%2], []string{hostLane, deviceLane}[i%2]
		var bars []trace.Bar
		for k := i; k < calls; k += names {
			bars = append(bars, trace.Bar{Lane: lane, Start: 10*float64(k) + float64(k*k%997)/1000, Dur: 5 + float64(k*k%9973)/1000})
		}
		rows[i] = calledRow(scope, fmt.Sprintf("call%d", i), steps, bars...)
	}
	return stepsOf(10*float64(calls), steps, rows...)
}

func callSelector(res *result.Result, side int, name string) string {
	index := slices.IndexFunc(res.Rows, func(row *result.Row) bool { return row.Name == name })
	return fmt.Sprintf(`#plot [data-side="%d"] rect[data-row="%d"]`, side, index)
}

func TestBrowserDrawsEachCall(t *testing.T) {
	res := judge(t, []*trace.Run{twoLayers(3)}, []*trace.Run{twoLayers(3)})
	b := open(t, comparisonPage(t, res))
	b.wantText("#timeline-note", "Each bar is one call")
	b.wantText("#plot .heading", "thread 1: 4 calls, busy for 400 µs GPU 0, stream 7: 2 calls", "stream 7: 2 calls, busy for 400 µs GPU 0, stream 20: 1 call")

	outer, inner := b.bars(callSelector(res, 1, "linear")), b.bars(callSelector(res, 1, "addmm"))
	kernels, copies := b.bars(callSelector(res, 1, "gemm")), b.bars(callSelector(res, 1, "copy"))
	if len(outer) != 2 || len(inner) != 2 || len(kernels) != 2 || len(copies) != 1 {
		t.Fatalf("want a bar for each call, got %v, %v, %v and %v", outer, inner, kernels, copies)
	}
	timeAt := func(x float64) float64 { return 600 * (x - outer[0].X) / (outer[1].X - outer[0].X) }
	end := b.bars("#plot .inference-end")[0]
	for want, x := range map[float64]float64{-100: copies[0].X, 100: inner[0].X, 900: kernels[1].X, 1000: end.X, 1200: kernels[1].X + kernels[1].Width} {
		if math.Abs(timeAt(x)-want) > 3 {
			t.Errorf("what belongs at %v µs is drawn at %.0f", want, timeAt(x))
		}
	}
	if outer[0].Y != outer[1].Y || inner[0].Y != inner[1].Y || inner[0].Y <= outer[0].Y || copies[0].Y <= kernels[0].Y {
		t.Errorf("want inner calls under outer ones, and a lane for each stream, got %v, %v, %v and %v", outer, inner, kernels, copies)
	}

	// The keys go from call to call, though both belong to one row.
	b.click(callSelector(res, 1, "gemm"))
	b.wantText("#readout", "gemm This call 100 µs, at 200 µs", "Current 400 µs in 2 calls")
	b.press(kb.ArrowRight)
	b.wantText("#readout", "This call 300 µs, at 900 µs")
	b.click("#zoom-row")
	if got := b.bars(callSelector(res, 1, "gemm")); len(got) != 1 {
		t.Errorf("want only the picked call in view, got %v", got)
	}

	b.choose("#current-run", "average")
	b.wantText("#timeline-note", "end to end")
	if text, _ := xmlText(t, b.download("#export-svg", "optrace-timeline.svg")); !strings.Contains(text, deviceLane) {
		t.Errorf("the SVG lacks the stream's name:\n%s", text)
	}
}

func TestBrowserNeverMergesCalls(t *testing.T) {
	without := func() *trace.Run {
		run := twoLayers(3)
		for _, row := range run.Rows {
			row.Bars = nil
		}
		return run
	}
	for _, current := range []*trace.Run{twoLayers(3), without()} {
		res := judge(t, []*trace.Run{without()}, []*trace.Run{current})
		b := open(t, comparisonPage(t, res))
		b.wantText("#timeline-note", "Baseline", "the separate calls of this inference were not kept")
		if got := b.bars(`#plot [data-side="0"] .span`); len(got) > 0 {
			t.Errorf("a side without its calls has the bars %v", got)
		}
		b.choose("#baseline-run", "average")
		if got := b.bars(callSelector(res, 0, "gemm")); len(got) != 1 {
			t.Errorf("want one bar for the average, got %v", got)
		}
	}
}

func TestBrowserOffersInferencesWithCalls(t *testing.T) {
	runs := []*trace.Run{twoLayers(6), twoLayers(6)}
	for i := range runs[0].Rows[1:] {
		runs[0].Rows[i+1].Bars = nil
		calls := runs[1].Rows[i+1].Bars[0]
		runs[1].Rows[i+1].Bars = [][]trace.Bar{1: calls, 4: calls}
	}
	b := open(t, inspectionPage(t, runs...))
	b.wantText("#timeline-note", "the calls of runs 2 of 2", "2 of 6 inferences (2, 5)")
	b.choose("#current-inference", "5")
	b.wantText("#plot .heading", deviceLane+": 2 calls")
}

func TestBrowserLaneNamesAreInert(t *testing.T) {
	var calls []trace.Bar
	for i, name := range hostileNames {
		calls = append(calls, trace.Bar{Lane: name, Dur: float64(100 - i)})
	}
	page := inspectionPage(t, stepsOf(100, 1, calledRow(trace.Kernel, "gemm", 1, calls...)))
	wantInert(t, page)
	b := open(t, page)
	b.wantText("#plot .heading", hostileNames[0])
	b.wantText("#timeline-note", "streams are left out (2)")
}

func TestCallsAreBounded(t *testing.T) {
	runs := make([]*trace.Run, 10)
	for i := range runs {
		runs[i] = manyCalls(8000, 12)
	}
	if size := len(comparisonPage(t, judge(t, runs, runs))); size > 1_000_000 {
		t.Errorf("the page has %d bytes", size)
	}
	sets := 0
	for _, run := range inspectionData(compare.Inspect(runs)).Cases[0].Sides[0].Series {
		for _, set := range run.Calls {
			if sets++; len(set.Lanes[0].Rows)+len(set.Lanes[1].Rows) != 8000 || set.Inference != run.Opening {
				t.Errorf("want the whole typical inference, %d, got a part or inference %d", run.Opening, set.Inference)
			}
		}
	}
	if sets != maxCalls/8000 {
		t.Errorf("the page holds %d inferences", sets)
	}
}

func TestTypicalFirst(t *testing.T) {
	fastestFirst := []int{7, 3, 11, 15, 19}
	for limit, want := range map[int][]int{1: {11}, 2: {11, 19}, 9: {11, 19, 15, 3, 7}} {
		if got := typicalFirst(fastestFirst, 11, limit); !slices.Equal(got, want) {
			t.Errorf("limit %d: got %v, want %v", limit, got, want)
		}
	}
}
