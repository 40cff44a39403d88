package html

import (
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rates returns a page on which one rate fell by 30%, another rose by 40%, and a time rose by 20%.
func rates(t *testing.T, scope trace.Scope) string {
	run := func(decode, prefill, wait float64) []*trace.Run {
		rows := []*trace.Row{
			metric("decode", "toks/sec", trace.Higher, decode), metric("prefill", "toks/sec", trace.Higher, prefill),
			metric("first token", trace.Microseconds, trace.Lower, wait),
		}
		for _, row := range rows {
			row.Scope = scope
		}
		return []*trace.Run{{Format: "synthetic", Warm: true, Independent: scope == trace.Operator, Rows: rows}}
	}
	return comparisonPage(t, judge(t, run(20, 100, 1000), run(14, 140, 1200)))
}

func TestBrowserArrowsFollowTheFigure(t *testing.T) {
	b := open(t, rates(t, trace.Metric))
	b.wantText("#rows", "decode metric ▼ regressed −30.0%", "prefill metric ▲ improved +40.0%", "first token metric ▲ regressed +20.0%")
	b.wantText("#tiles", "▼ regressed judged change −30.0%")
	b.wantText("#metrics", "−30.0% ▼ regressed")
	b.wantText("#detail h3", "decode ▼ regressed")

	b = open(t, rates(t, trace.Operator))
	b.wantText("#tiles .badge", "2 regressed ▲ 1 improved")
	b.wantNoText("#tiles .regressed", "▲", "▼")
}

func TestBrowserSortingSaysWorstFirst(t *testing.T) {
	b := open(t, rates(t, trace.Metric))
	b.wantText("#count", "3 rows, worst first")
	for _, column := range []string{"Status", "Change"} {
		b.click(`#rows [name="` + column + `"]`)
		b.wantText(`#rows [aria-sort="other"]`, column+" worst first")
		b.wantRows("decode", "first token", "prefill")
	}
	b.click(`#rows [name="Change"]`)
	b.wantText(`#rows [aria-sort="other"]`, "Change worst last")
	b.wantRows("prefill", "first token", "decode")
	b.wantNoText("#count", "worst")
}

// waits returns a comparison of three times, of which one rose from 0, one by 50%, and one by 1%.
func waits(t *testing.T) *result.Result {
	run := func(copying, queue, decode float64) []*trace.Run {
		return []*trace.Run{{Format: "synthetic", Warm: true, Independent: true, Rows: []*trace.Row{
			metric("copy", trace.Microseconds, trace.Lower, copying), metric("queue", trace.Microseconds, trace.Lower, queue),
			metric("decode", trace.Microseconds, trace.Lower, decode),
		}}}
	}
	return judge(t, run(0, 1000, 1000), run(800, 1500, 1010))
}

func TestBrowserRiseFromZeroIsTheWorstChange(t *testing.T) {
	b := open(t, comparisonPage(t, waits(t)))
	b.click(`#rows [name="Change"]`)
	b.wantText("#rows", "copy metric ▲ regressed –")
	b.wantRows("copy", "queue", "decode")
}

func TestBrowserFailingRowHasTheWorstStatus(t *testing.T) {
	res := waits(t)
	for _, row := range res.Rows {
		switch row.Name {
		case "copy":
			row.Level = result.Note
		case "queue":
			row.Level = result.Warn
		case "decode":
			row.Level, row.OverBudget = result.Fail, true
		}
	}
	b := open(t, comparisonPage(t, res))
	b.click(`#rows [name="Status"]`)
	b.wantRows("decode", "queue", "copy")
}
