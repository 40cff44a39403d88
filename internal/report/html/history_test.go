package html

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func commitURL(i int) string { return "https://example.com/commit/" + commitHash(i) }

func commitHash(i int) string { return fmt.Sprintf("c%06d%033d", i, 0) }

// pastMachine has a total and operators with 1% of noise. The total and the last operator get 20% slower at the
// middle commit, and the total recovers at three quarters. The first operator creeps.
func pastMachine(name string, operators, commits int) *result.MachineHistory {
	m := &result.MachineHistory{Name: name}
	for i := range commits {
		m.Commits = append(m.Commits, result.Commit{
			ID: commitHash(i), Subject: fmt.Sprintf("Change number %d", i), URL: commitURL(i), Time: time.Date(2025, 1, 1+i, 12, 0, 0, 0, time.UTC),
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	add := func(kind trace.Scope, name string, level func(at int) float64) *result.Series {
		s := &result.Series{Label: result.Label{ID: string(kind) + ":" + name, Kind: kind, Name: name, Unit: trace.Microseconds}}
		for at := range commits {
			v := level(at) * (1 + 0.01*random.NormFloat64())
			s.At, s.Values = append(s.At, int32(at)), append(s.Values, v)
			s.Low, s.High = append(s.Low, v*(0.98-0.01*random.Float64())), append(s.High, v*(1.03+0.02*random.Float64()))
		}
		m.Series = append(m.Series, s)
		return s
	}
	worse, better := commits/2, commits*3/4
	slowed := func(level float64, until int) func(int) float64 {
		return func(at int) float64 {
			if worse <= at && at < until {
				return 1.2 * level
			}
			return level
		}
	}
	total := add(trace.Total, "total", slowed(10_000, better))
	creeping := add(trace.Operator, "/creeping/Add", func(at int) float64 { return 100 + 10*float64(at)/float64(commits) })
	for i := range operators - 2 {
		add(trace.Operator, fmt.Sprintf("/layer.%d/Conv", i), slowed(float64(20+7*i), 0))
	}
	slow := add(trace.Operator, "/head/MatMul", slowed(5000, commits))
	if commits < 4 {
		return m
	}
	total.Steps = []result.Move{
		{From: worse - 1, To: worse, Before: 10_000, After: 12_000, Change: 0.2},
		{From: better - 1, To: better, Before: 12_000, After: 10_000, Change: -1.0 / 6},
	}
	slow.Steps = []result.Move{{From: worse - 1, To: worse, Before: 5000, After: 6000, Change: 0.2}}
	creeping.Creep = &result.Move{To: commits - 1, Before: 100, After: 110, Change: 0.1}
	m.Events = []result.Event{
		{Move: *creeping.Creep, Creep: true, Series: creeping},
		{Move: total.Steps[1], Series: total, Widespread: true},
		{Move: total.Steps[0], Series: total, Behind: []*result.Series{slow}},
	}
	return m
}

func pastPage(t testing.TB, machines ...*result.MachineHistory) string {
	t.Helper()
	var out strings.Builder
	if err := History(&out, &result.History{Threshold: 0.05, Machines: machines, Warnings: hostileNames}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHistoryReadsWithoutScripts(t *testing.T) {
	long, steady := pastMachine("a", 2, 40), pastMachine("a", 2, 3)
	for len(long.Events) < listedEvents+2 {
		long.Events = append(long.Events, long.Events[2])
	}
	for want, machines := range map[string][]*result.MachineHistory{
		"No measurements yet":                  nil,
		"Only one commit":                      {pastMachine("a", 2, 1)},
		"No step or creep of 5% or more":       {steady},
		"leaves out 2 older changes":           {long},
		`<a href="` + commitURL(19) + `"`:      {long},
		"because of <code>/head/MatMul</code>": {long},
		"2 machines, 40 commits: 1 step for the worse, 1 step for the better, 1 creep": {steady, pastMachine("b", 2, 40)},
	} {
		if text, _, _ := strings.Cut(pastPage(t, machines...), "<script"); !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestEachPageHasOnlyItsOwnScript(t *testing.T) {
	if strings.Contains(comparisonPage(t, hostile(t)), "// ---- history/") || strings.Contains(pastPage(t, pastMachine("a", 2, 5)), "// ---- js/data.js") {
		t.Error("a page carries the other's modules")
	}
}

func TestHistoryPoints(t *testing.T) {
	for _, test := range []struct {
		values, high []float64
		want         points
	}{
		{[]float64{12.3456, 12.4, 0}, nil, points{Exponent: -2, Deltas: []int64{1235, 5, -1240}}},
		{[]float64{0, 0, 0}, nil, points{Deltas: []int64{0, 0, 0}}},
		{[]float64{1e-30, 2e20, 2e20}, nil, points{Exponent: 6, Deltas: []int64{0, 2e14, 0}}},
		{[]float64{2, 2, 2}, []float64{2, 2.5, 2}, points{Exponent: -3, Deltas: []int64{2000, 0, 0}, Below: []int64{0, 0, 0}, Above: []int64{0, 500, 0}}},
	} {
		s := &result.Series{At: []int32{2, 3, 7}, Values: test.values, Low: test.values, High: test.values}
		if test.high != nil {
			s.High = test.high
		}
		test.want.Runs = [][2]int32{{2, 2}, {7, 1}}
		if got := newPoints(s); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%v: got %+v, want %+v", test.values, got, test.want)
		}
	}
}

func TestBrowserHistoryChart(t *testing.T) {
	m := pastMachine("a", 3, 40)
	total := m.Series[0]
	total.Values[1], total.Low[1], total.High[1] = 900_000, 800_000, 950_000
	b := open(t, pastPage(t, m))
	b.await(`document.querySelector("#totals .off-scale")`)
	b.wantText("#totals svg text", "10 ms", "12 ms", "2025-01-01")
	for tone, at := range map[string]int{"regressed": 20, "improved": 30} {
		if got := evaluate[string](b, `document.querySelector("#totals .%s a").getAttribute("href")`, tone); got != commitURL(at) {
			t.Errorf("the %s step links to %s", tone, got)
		}
	}
	b.click("#totals .drawing")
	b.press(kb.Home + kb.ArrowRight)
	b.wantText("#totals .readout", "900 ms (800 ms to 950 ms)", "c000001 2025-01-02 Change number 1")

	b.click(".events li:nth-child(3) button")
	b.wantText("#chosen figcaption", "Whole model", "/head/MatMul")
	b.wantText("#chosen .large .readout", "20.0% worse", "c000020")
	b.choose("#last", "Last 30")
	b.await(`document.querySelector("#totals .trend") && !document.querySelector("#totals .off-scale")`)
	b.click("#close")
	b.wantHidden("#chosen")
}

func TestBrowserHistoryMarksDoNotOverlap(t *testing.T) {
	m := pastMachine("a", 2, 2000)
	for i := range m.Series[0].Steps {
		m.Series[0].Steps[i].From, m.Series[0].Steps[i].To = 1997+i, 1998+i
	}
	b := open(t, pastPage(t, m))
	b.await(`document.querySelector("#totals .step-mark")`)
	if !evaluate[bool](b, `{ const [a, b, chart] = ["#totals .regressed a", "#totals .improved a", "#totals svg"].map((s) => document.querySelector(s).getBoundingClientRect());
		a.right <= b.left + 1 && b.right <= chart.right }`) {
		t.Error("a step and its revert cannot both be seen")
	}
}

func TestBrowserHistorySearchAndAddress(t *testing.T) {
	imported := pastMachine("imported", 60, 40)
	imported.Series, imported.Events = imported.Series[1:], nil
	b := open(t, pastPage(t, pastMachine("first", 3, 1), imported))
	b.wantText(".machine", "Only one commit")
	b.choose("#machine", "imported")
	b.wantHidden("#totals")
	if got := b.texts("#all figcaption a"); len(got) != 24 || got[0] != "/head/MatMul" || got[1] != "/creeping/Add" {
		t.Errorf("want a page of series, those that moved most first, got %q", got)
	}
	b.click("#all .more")
	b.wantText("#all .more", "12 left")
	b.enter("#search", "conv LAYER.57")
	b.wantText("#found", "1 of 60")
	b.await(`location.hash === "#machine=imported&q=conv+LAYER.57"`)
	evaluate[bool](b, `history.back(), true`)
	b.await(`document.querySelector("#search").value === ""`)
	b.wantText("#found", "60 series")
	evaluate[bool](b, `location.hash = "machine=gone&q=nothing&series=gone&last=-1", true`)
	b.await(`document.querySelector("#found").textContent === "No series matches."`)
	b.wantText(".machine h2", "first")
}

func TestBrowserHistoryHostileText(t *testing.T) {
	all := strings.Join(hostileNames, "")
	m := pastMachine(all, len(hostileNames), len(hostileNames))
	for i, name := range hostileNames {
		m.Commits[i] = result.Commit{ID: name, Subject: all, URL: []string{"javascript:window.hacked=1", "https://example.com/" + all}[i%2]}
		m.Series[i].Label = result.Label{ID: name, Kind: m.Series[i].Kind, Name: name, Case: all, Type: name, Unit: name}
	}
	m.Series[0].Steps[0].Change = math.Inf(1)
	page := pastPage(t, m, pastMachine("other", 2, 5))
	wantInert(t, page)
	b := open(t, page)
	b.click(".events li:nth-child(3) button")
	b.await(`document.querySelector("#chosen svg")`)
	b.click(`#all figcaption a[title^="]]>"]`)
	b.wantText("#chosen figcaption a", "]]>&amp;")
	b.wantNoMarkup()
	if !evaluate[bool](b, `[...document.querySelectorAll("a")].every((a) => /^(#|https:)/.test(a.getAttribute("href")))`) {
		t.Error("a link leads to something other than a web page")
	}
	b.do(chromedp.EmulateViewport(380, 800))
	b.await(`document.documentElement.scrollWidth <= 380`)
}

func TestBrowserHistoryLarge(t *testing.T) {
	for _, size := range [][2]int{{500, 2000}, {25, 12_000}} {
		page := pastPage(t, pastMachine("a", size[0], size[1]))
		if t.Logf("%v: %d bytes", size, len(page)); len(page) > 6*size[0]*size[1]+500_000 {
			t.Error("want at most 6 bytes a point, beside the commits and the script")
		}
		b := open(t, page)
		b.enter("#search", "matmul")
		b.await(`document.querySelector("#all .large .step-mark")`)
		b.wantText("#all .readout", fmt.Sprintf("Change number %d", size[1]-1))
	}
}
