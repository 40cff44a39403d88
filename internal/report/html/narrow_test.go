package html

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	phoneWidth = 390
	longName   = "/encoder/layers.11/self_attention/output_projection/MatMulInteger_quantized"
	longType   = "DynamicQuantizeMatMulWithBiasAndActivation"
)

// onPhone narrows the window, and waits for the charts to follow.
func (b *tab) onPhone() *tab {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(phoneWidth, 800))
	b.await(fmt.Sprintf(`innerWidth === %[1]d && document.documentElement.scrollWidth <= %[1]d &&
		[...document.querySelectorAll(".history, .drawing, #plot, #distribution")].every((n) => !n.checkVisibility() || n.firstChild?.clientWidth === n.clientWidth)`, phoneWidth))
	return b
}

// wantReadable checks that no text is cut off, and that every table, scrolled to its end, shows each line's
// name beside or above its last figure.
func (b *tab) wantReadable() {
	b.t.Helper()
	faults := evaluate[[]string](b, `{
		const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((n) => n.checkVisibility());
		const box = (n) => n.getBoundingClientRect();
		const within = (n, frame) => box(n).left >= box(frame).left - 1 && box(n).right <= box(frame).right + 1;
		const hides = (n) => getComputedStyle(n).overflowX === "hidden" && (n.scrollWidth > n.clientWidth + 1 || n.scrollHeight > n.clientHeight + 1);
		const cut = all("main :not(svg, svg *, .drawing)").filter(hides);
		const shortened = all("main :is(th, h2, figcaption)").filter((n) => n.textContent.includes("…"));
		const outside = all("svg text:not(.label)").filter((n) => !within(n, n.closest("svg")));
		const apart = all(".overflow, .scroller").flatMap((frame) => {
			frame.scrollLeft = frame.scrollWidth;
			return all("tbody th", frame).filter((name) => {
				const last = name.parentNode.lastChild;
				return !within(name, frame) || (box(last).left < box(name).right - 1 && box(last).top < box(name).bottom - 1);
			});
		});
		Object.entries({ cut, shortened, outside, apart }).flatMap(([fault, nodes]) => nodes.map((n) => fault + ": " + n.textContent));
	}`)
	if len(faults) > 0 {
		b.t.Errorf("at %d px:\n%s", phoneWidth, strings.Join(faults, "\n"))
	}
}

func withLongNames(runs []*trace.Run) []*trace.Run {
	for _, run := range runs {
		run.Rows[3].Name, run.Rows[3].Type, run.Total().Name = longName, longType, "Accelerator (execute excluding wait) time"
		work := metric(longName+": memory bandwidth", "GB/s", trace.Higher, 5)
		work.Of = longName
		run.Rows = append(run.Rows, work, metric("token-generation-rate of the draft model", "toks/sec", trace.Higher, 20))
	}
	return runs
}

func TestBrowserPhoneShowsNamesWithFigures(t *testing.T) {
	baseline, current := model{operators: 10, inferences: 32}.slowed(t, 2)
	slower := judge(t, withLongNames(baseline), withLongNames(current))
	calls := twoLayers(3)
	calls.Rows[4].Bars = [][]trace.Bar{1: {{Lane: "GPU 0 (first device), stream 1234567", Dur: 150}}}
	for name, page := range map[string]string{
		"comparison": comparisonPage(t, joinCases([]string{longName + longName, "decode"}, slower, slower)),
		"inspection": inspectionPage(t, current...),
		"rates":      rates(t, trace.Metric),
		"calls":      inspectionPage(t, calls),
	} {
		t.Run(name, func(t *testing.T) { open(t, page).onPhone().wantReadable() })
	}
}

func TestBrowserPhoneShowsAllOfAHistory(t *testing.T) {
	machine := pastMachine("first", 3, 40)
	name := strings.Repeat(longName, 2)
	machine.Series[3].Name, machine.Commits[39].Subject = name, strings.Repeat("Replace the attention kernel. ", 3)
	b := open(t, pastPage(t, machine))
	b.enter("#search", "encoder")
	b.onPhone().wantReadable()
	b.wantText("#all figcaption", name)
}

func TestBrowserTapReadsAnInference(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10, inferences: 12}.regression(t, 1))).onPhone()
	b.click("#history .current .warmup-point")
	b.wantText("#history-readout", "Current, run 1, inference 1 (warmup): 10.8")
}
