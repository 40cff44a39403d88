package html

import (
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (b *tab) wantNoText(selector string, unwanted ...string) {
	b.t.Helper()
	got := strings.Join(b.texts(selector), " ")
	for _, text := range unwanted {
		if got == "" || strings.Contains(got, text) {
			b.t.Errorf("%s shows %q, want some text without %q", selector, got, text)
		}
	}
}

func TestBrowserClock(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10, inferences: 52}.regression(t, 3)))
	const row = "#rows [aria-current]"
	b.wantText(row, "400 µs 600 µs")
	measured, change := b.texts("#sides tbody, #tiles"), b.texts(row+" .toned")

	b.click("#unit-cycles")
	b.wantText(row, "400 kcycles 600 kcycles")
	b.wantText("#plot .tick", "Mcycles")

	b.enter("#clock", "4000")
	b.wantText(row, "100.0 µs* 150.0 µs*")
	b.wantText("#clock-note", "* Cycles at the typed clock of 4000 MHz")
	b.wantNoText("#timeline-note", "The whole inference")
	b.choose("#current-run", "average")
	b.wantText("#readout", "Current 150.0 µs*")
	b.wantText("#sides tbody, #tiles", measured...)
	b.wantText(row+" .toned", change...)

	b.wantText("#waterfall-operator", "Baseline sum 850 µs*", "+50.0 µs*", "Current sum 900 µs*", "The total does not follow the typed clock")
	b.wantNoText("#waterfall-operator", "Outside the operators")
	if rows := b.exportedRows(); rows[0]["Unit"] != "us" || rows[1]["Unit"] != "us at 4000 MHz" {
		t.Errorf("the CSV has the total in %q and an operator in %q", rows[0]["Unit"], rows[1]["Unit"])
	}
	if text, _ := xmlText(t, b.download("#export-svg", "optrace-timeline.svg")); !strings.Contains(text, "µs*") || !strings.Contains(text, "4000 MHz") {
		t.Errorf("the SVG does not mark the typed clock:\n%s", text)
	}
}

func TestBrowserRefusedClock(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10, inferences: 52}.regression(t, 3)))
	for _, text := range []string{"0", "-5", "2000000", "1e"} {
		b.enter("#clock", text)
		b.wantText("#clock-error", "Not used: enter a number from 0.001 to 1,000,000")
		b.wantText("#rows [aria-current]", "400 µs 600 µs")
		b.wantHidden(".clock-note")
	}
	b.enter("#clock", "")
	b.wantNoText(".top", "Not used")
}

func TestBrowserClockLeavesMeasuredOperatorsApart(t *testing.T) {
	run := model{operators: 4, inferences: 12}.run(t)
	run.Rows = run.Rows[:4]
	onCPU := run.Rows[1]
	onCPU.Cycles, onCPU.Derived, onCPU.Provider = trace.Series{}, false, "CPU"
	b := open(t, inspectionPage(t, run))
	b.wantText("#heaviest-operator", onCPU.Name, "40.0%")
	sum := b.texts("#sides tbody")

	b.enter("#clock", "500")
	for _, chart := range []string{"#heaviest-operator", "#by-type", "#timeline"} {
		b.wantText(chart, "µs*", "Rows that do not follow the typed clock are left out (1)")
		b.wantNoText(chart, onCPU.Type)
	}
	b.wantNoText("#heaviest-operator, #rows tbody, #detail", "%")
	b.wantText("#sides tbody", sum...)
}

func TestBrowserBudgetFollowsTheClock(t *testing.T) {
	for _, budget := range []result.Budget{{Limit: 500, Unit: trace.Microseconds}, {Limit: 500_000, Unit: trace.Cycles}} {
		res := model{operators: 10, inferences: 12}.regression(t, 1)
		res.Rows[slices.IndexFunc(res.Rows, func(row *result.Row) bool { return row.Name == slowName })].Budget = &budget
		b := open(t, comparisonPage(t, res))
		b.wantText("#detail", "Budget 500 ")
		b.enter("#clock", "2000")
		b.wantText("#detail", "Budget 250 µs*", "As judged, without the typed clock")
	}
}

func TestBrowserCyclesWithoutClock(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10, inferences: 52, noClock: true, starts: true}.regression(t, 3)))
	if !evaluate[bool](b, `document.querySelector("#unit-time").disabled`) {
		t.Error("time is offered without a clock")
	}
	b.wantText("#rows [aria-current]", "400 kcycles 600 kcycles")
	b.enter("#clock", "500")
	b.wantText("#rows [aria-current]", "0.800 ms* 1.200 ms*")
	b.wantText("#sides tbody", "6.82 ms*")
	b.wantText("#waterfall-operator", "Baseline total 6.82 ms*")
	b.wantText("#timeline-note", "real start times")
	b.await(`document.querySelector("#history svg")?.textContent.includes(" ms*")`)
}
