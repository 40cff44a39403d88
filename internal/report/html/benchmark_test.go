package html

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// BenchmarkOpen measures a page of 10,000 operators from navigation until all of it is drawn, as
// medians: the time on the clock, and the processor time of the page's main thread, which
// changes little when the machine is busy.
func BenchmarkOpen(b *testing.B) {
	for _, metrics := range []bool{false, true} {
		b.Run(fmt.Sprintf("layer metrics=%v", metrics), func(b *testing.B) {
			baseline, current := model{operators: 10_000, inferences: 32, starts: true}.slowed(b, 3)
			if metrics {
				baseline, current = withLayerMetrics(baseline), withLayerMetrics(current)
			}
			page := comparisonPage(b, judge(b, baseline, current))
			var wall, busy []float64
			for b.Loop() {
				tab := open(b, page)
				tab.await(`document.querySelector("#history svg")`)
				wall, busy = append(wall, evaluate[float64](tab, "performance.now()")), append(busy, 1000*tab.threadSeconds())
				tab.do(chromedp.Navigate("about:blank"))
			}
			b.ReportMetric(wall[trace.MedianIndex(wall)], "wall-ms")
			b.ReportMetric(busy[trace.MedianIndex(busy)], "cpu-ms")
			b.ReportMetric(float64(len(page))/1e6, "MB")
		})
	}
}

// threadSeconds returns the processor time that the tab's main thread has used since open.
func (b *tab) threadSeconds() float64 {
	b.t.Helper()
	res, err := chromedp.Call(b.ctx, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		b.t.Fatal(err)
	}
	for _, metric := range res.Metrics {
		if metric.Name == "ThreadTime" {
			return metric.Value
		}
	}
	b.t.Fatal("the browser reports no ThreadTime")
	return 0
}

// BenchmarkRedraw measures one redraw of a timeline that has 8,000 calls on each side.
func BenchmarkRedraw(b *testing.B) {
	runs := []*trace.Run{manyCalls(8000, 12)}
	page := comparisonPage(b, judge(b, runs, runs))
	tab := open(b, page)
	before := tab.threadSeconds()
	for b.Loop() {
		evaluate[float64](tab, `{ document.querySelector("#zoom-fit").click(); document.body.offsetHeight }`)
	}
	b.ReportMetric(1000*(tab.threadSeconds()-before)/float64(b.N), "cpu-ms")
	b.ReportMetric(1000*before, "open-cpu-ms")
	b.ReportMetric(float64(len(page))/1e6, "MB")
}
