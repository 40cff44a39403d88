package html

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// joinCases makes a synthetic result with a case for each part. The first must be the worst.
func joinCases(names []string, parts ...*result.Result) *result.Result {
	res := result.New(parts[0].Verdict)
	res.Baseline, res.Current, res.Settings, res.Advice = parts[0].Baseline, parts[0].Current, parts[0].Settings, parts[0].Advice
	for i, part := range parts {
		name := names[i]
		res.Cases = append(res.Cases, &result.Case{Name: name, Verdict: part.Verdict, Baseline: part.Baseline, Current: part.Current, Advice: part.Advice, Evidence: part.Evidence})
		for _, row := range part.Rows {
			own := *row
			own.Case, own.ID = name, row.ID+result.CaseSuffix(name)
			res.Rows = append(res.Rows, &own)
		}
		for _, finding := range part.Findings {
			finding.Case = name
			res.Findings = append(res.Findings, finding)
		}
	}
	return res
}

func (m model) unchanged(t testing.TB) *result.Result {
	t.Helper()
	return judge(t, m.runs(t, 1), m.runs(t, 1))
}

// oneSided returns the result of a case that is new or, if status is Removed, was not run.
func (m model) oneSided(t testing.TB, status result.Status) *result.Result {
	t.Helper()
	res := m.unchanged(t)
	for i, row := range res.Rows {
		res.Rows[i] = &result.Row{Label: row.Label, Status: status, Reason: result.OnlyCurrent, Current: row.Current}
		if status == result.Removed {
			res.Rows[i] = &result.Row{Label: row.Label, Status: status, Reason: result.OnlyBaseline, Baseline: row.Baseline}
		}
	}
	if status == result.Removed {
		res.Current = nil
	} else {
		res.Baseline = nil
	}
	return res
}

func numberedCases(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("model %d", i+1)
	}
	return names
}

func (b *tab) chooseCase(place int) {
	b.t.Helper()
	b.click(fmt.Sprintf("#case-list label:nth-child(%d)", place+1))
}

func TestFiftyCasesShareTheSamples(t *testing.T) {
	part := model{operators: 100, inferences: 200, starts: true}.regression(t, 2)
	res := joinCases(numberedCases(50), slices.Repeat([]*result.Result{part}, 50)...)
	var kept []int
	numbers := 0
	for _, c := range comparisonData(res).Cases {
		kept = append(kept, len(c.Sides[1].Series[0].Kept))
		for _, row := range c.Rows {
			for _, run := range row.Cells[1].Runs {
				if run != nil {
					numbers += len(run.Shown) + len(run.Cycles) + len(run.Starts)
				}
			}
		}
	}
	if numbers > maxNumbers || kept[0] < 20 || kept[49] < 1 || kept[0] < 10*kept[49] {
		t.Errorf("a side has %d numbers, and the cases keep %v inferences; want some for each, and most for the worst", numbers, kept)
	}
	size := len(comparisonPage(t, res))
	if t.Logf("%d bytes", size); size > 3_000_000 {
		t.Error("want under 3 MB")
	}
}

func TestBrowserShowsOnlyTheChosenCase(t *testing.T) {
	benchmarks := func() []*trace.Run {
		run := summaries(100, 200)
		run.Independent = true
		return []*trace.Run{run}
	}
	b := open(t, comparisonPage(t, joinCases([]string{"prefill", "decode", "micro"},
		model{operators: 10, inferences: 22}.regression(t, 3), model{operators: 3, inferences: 12}.unchanged(t), judge(t, benchmarks(), benchmarks()))))
	b.wantText("#case-list", "prefill fail +5.", "decode pass")
	b.wantText(".case-verdict", "prefill Failed", slowName)
	b.wantText("#tiles", "Operators 10")
	b.choose("#kind", "operator")
	b.click(`#rows [name="Average, current"]`)

	b.chooseCase(1)
	b.wantText("h1", "Failed")
	b.wantText("#case option:checked, #case", "decode")
	b.wantText(".case-verdict", "decode Passed")
	b.wantText("#tiles", "Operators 3")
	b.wantText("#sides", "Current 1 10 2")
	b.wantRows(operatorName(2), operatorName(1), operatorName(0)) // the filter and the order stay
	if shown := strings.Join(b.texts("#cases, #tiles, #panels, #timeline, #explorer"), " "); strings.Contains(shown, "Softmax") {
		t.Errorf("the other case still shows: %s", shown)
	}
	if rows := b.exportedRows(); len(rows) != 3 {
		t.Errorf("the CSV has %d rows, want 3", len(rows))
	}
	b.visitEveryRow()

	b.choose("#case", "micro")
	b.wantText("#case-list label:has(:checked)", "micro")
	b.wantHidden("#timeline, #timeline-link, #units")
	b.visitEveryRow()

	b.chooseCase(0)
	b.click(".case-verdict [data-row]")
	b.wantText("#detail h3", slowName)
	b.wantText("#readout", slowName)
}

func TestBrowserCaseWithOneSide(t *testing.T) {
	m := model{operators: 5, inferences: 12, starts: true}
	b := open(t, comparisonPage(t, joinCases([]string{"1x64", "1x128", "1x256"}, m.regression(t, 1), m.oneSided(t, result.Removed), m.oneSided(t, result.Added))))
	b.wantText("#case-list", "not run", "new")
	for i, want := range []struct{ side, status string }{{"Baseline", "removed"}, {"Current", "added"}} {
		b.chooseCase(i + 1)
		b.wantText(".case-verdict", "Only the "+strings.ToLower(want.side)+" side ran this case")
		b.wantText("#sides tbody", want.side+" 1 10 2")
		b.wantText("#tiles", "5 "+want.status)
		b.wantText("#heaviest-operator", operatorName(4))
		b.wantText("#plot .label", operatorName(4))
		b.wantHidden(`#waterfall-operator, #rows [name="Change"]`)
		b.visitEveryRow()
	}
}

func TestBrowserFiftyCasesByKeyboard(t *testing.T) {
	var parts []*result.Result
	for i := range 50 {
		parts = append(parts, model{operators: i + 1, inferences: 6}.unchanged(t))
	}
	b := open(t, comparisonPage(t, joinCases(numberedCases(50), parts...)))
	b.tabTo("#case-list input")
	b.press(kb.ArrowDown)
	b.wantText("#tiles", "Operators 2 ")
	b.press(kb.ArrowUp + kb.ArrowUp) // it wraps around
	b.wantText("#tiles", "Operators 50 ")
	b.await(`document.querySelector("#case-scroller").scrollTop > 0 && document.querySelector("#cases").offsetHeight < 400`)
	b.press(kb.Tab)
	b.await(`!document.activeElement.matches("#case-list input")`)
}

func TestBrowserOneCaseHasNoChooser(t *testing.T) {
	open(t, comparisonPage(t, model{operators: 5, inferences: 8}.regression(t, 1))).wantHidden("#cases, #case")
}

func TestBrowserHostileCaseNames(t *testing.T) {
	names := append(slices.Clone(hostileNames), strings.Repeat("long", 200))
	page := comparisonPage(t, joinCases(names, slices.Repeat([]*result.Result{model{operators: 4, inferences: 8}.regression(t, 1)}, len(names))...))
	wantInert(t, page)
	b := open(t, page)
	for place := range names {
		b.chooseCase(place)
		b.wantText("#tiles", "Operators 4 ")
	}
	b.wantText("#case-list", hostileNames[0], hostileNames[1])
	b.wantNoMarkup()
	b.do(chromedp.EmulateViewport(380, 800))
	b.await(`document.documentElement.scrollWidth <= 380`)
}

func TestBrowserInspectionOfCases(t *testing.T) {
	in := &result.Inspection{}
	for i, name := range []string{"encoder", "decoder"} {
		part := compare.Inspect(model{operators: 2 + i, inferences: 8}.runs(t, 1))
		in.Side, in.Cases = part.Side, append(in.Cases, &result.Case{Name: name, Current: &part.Side})
		for _, row := range part.Rows {
			row.Case, row.ID = name, row.ID+result.CaseSuffix(name)
		}
		in.Rows = append(in.Rows, part.Rows...)
	}
	var page bytes.Buffer
	if err := Inspection(&page, in); err != nil {
		t.Fatal(err)
	}
	b := open(t, page.String())
	b.wantText("#case-list", "encoder 30", "decoder 60")
	b.chooseCase(1)
	b.wantRows("execute", operatorName(0), operatorName(1), operatorName(2))
	b.wantHidden(".badge")
}

func TestBrowserCauseComesFirst(t *testing.T) {
	part := model{operators: 5, inferences: 8}.regression(t, 1)
	part.Advice = []string{"Go back to one item."}
	part.Findings = []result.Finding{
		{Kind: result.ShapeChanged, Level: result.Warn, Message: "A symptom in full.", Symptom: true},
		{Kind: result.InputChanged, Level: result.Note, Message: "The batch grew.", Cause: true, Symptoms: "Five shapes changed."},
	}
	for _, res := range []*result.Result{part, joinCases([]string{"a", "b"}, part, model{operators: 3, inferences: 8}.unchanged(t))} {
		b := open(t, comparisonPage(t, res))
		outcome, reason := report.Headline(res)
		b.wantText(".card.verdict", outcome+" "+reason, "Cause: The batch grew. Five shapes changed.", "What to do Go back to one item.")
		if shown := b.texts("#summary")[0]; strings.Count(shown, "Cause:") != 1 || strings.Count(shown, "Go back") != 1 || strings.Contains(shown, "in full") {
			t.Errorf("want the cause and the advice once, and the symptom folded: %s", shown)
		}
	}
}

func TestBrowserCauseInAPassNamesItsCase(t *testing.T) {
	m := model{operators: 3, inferences: 8}
	rewritten := m.unchanged(t)
	rewritten.Findings = []result.Finding{{Kind: result.Rewritten, Level: result.Note, Message: "The model was quantized.", Cause: true}}
	b := open(t, comparisonPage(t, joinCases([]string{"a", "b"}, m.unchanged(t), rewritten)))
	b.wantText(".card.verdict", "Passed", "What changed in b: The model was quantized.")
}

func TestBrowserNotedRegressionsAreNotRed(t *testing.T) {
	res := model{operators: 5, inferences: 8}.regression(t, 1)
	for _, row := range res.Rows[1:] {
		if row.Level == result.Fail {
			row.Level, row.Reason = result.Note, result.LargerInput
		}
	}
	b := open(t, comparisonPage(t, res))
	b.wantText("#tiles .badge.note", "1 regressed")
	b.wantText("#plot text", "regressed, only noted")
	b.wantHidden("#plot .span.regressed")
}
