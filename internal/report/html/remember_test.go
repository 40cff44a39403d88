package html

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

// reload loads the page again, and waits for its scripts.
func (b *tab) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.await(`document.body.dataset.ready`)
}

// leaveAndReturn goes to another page and presses Back. A page from a file is then loaded again.
func (b *tab) leaveAndReturn() {
	b.t.Helper()
	b.do(chromedp.Navigate("data:text/html,elsewhere"))
	evaluate[bool](b, `setTimeout(() => history.back()), true`)
	b.until("the page to return", func() bool {
		// The question fails while the document is being replaced.
		ready, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(document.body.dataset.ready)`))
		return ready
	})
}

// back presses Back, for a step within the page, and waits until the browser has scrolled.
func (b *tab) back() {
	b.t.Helper()
	evaluate[bool](b, `window.returned = false;
		addEventListener("popstate", () => requestAnimationFrame(() => requestAnimationFrame(() => (window.returned = true))), {once: true});
		history.back(), true`)
	b.await(`window.returned`)
}

// shown returns the value of every control, and the figures and colours that depend on them.
func (b *tab) shown() []string {
	b.t.Helper()
	controls := evaluate[[]string](b, `[...document.querySelectorAll("input, select")].map((n) => [n.id || n.name, n.value, n.checked].join(" "))`)
	return slices.Concat(controls, b.texts("#tiles, #waterfall-operator, #plot, #rows, #count, #detail h3, #found"), []string{evaluate[string](b, `getComputedStyle(document.body).color`)})
}

func (b *tab) wantTheSameOnReturn() {
	b.t.Helper()
	want := b.shown()
	for _, again := range []func(){b.leaveAndReturn, b.reload} {
		again()
		for i, got := range b.shown() {
			if i >= len(want) || got != want[i] {
				b.t.Fatalf("on returning, the page shows %q, but it showed %q", got, want[min(i, len(want)-1)])
			}
		}
	}
}

func TestBrowserReturnKeepsControlsAndFigures(t *testing.T) {
	b := open(t, comparisonPage(t, joinCases([]string{"prefill", "decode"},
		model{operators: 10, inferences: 12}.regression(t, 1), model{operators: 12, inferences: 12}.regression(t, 3))))
	b.chooseCase(1)
	b.choose("#theme", "Dark")
	b.enter("#clock", "500")
	b.choose("#current-run", "3")
	b.choose("#current-inference", "7")
	b.choose("#baseline-run", "average")
	b.choose("#partition", "graph_0")
	b.click(`nav [href="#table"]`)
	b.enter("#search", "softmax")
	b.choose("#kind", "operator")
	b.click("#columns summary")
	b.click(`#column-list [name="Provider"]`)
	b.wantTheSameOnReturn()

	b.click("#unit-cycles")
	b.wantTheSameOnReturn()
}

func TestBrowserReturnKeepsSelectionOrderAndPage(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 120, inferences: 12}.regression(t, 1)))
	b.click(`#rows [name="Name"]`)
	b.click(`#rows [name="Name"]`)
	b.click("#next")
	b.click("#rows tbody tr:nth-child(2) button")
	b.wantNoText("#detail h3", slowName)
	b.wantTheSameOnReturn()

	// The search hides the selected row, and must not be cleared to show it.
	b.enter("#search", slowName)
	b.wantTheSameOnReturn()
}

func TestBrowserHistoryReturnKeepsControlsAndFigures(t *testing.T) {
	b := open(t, pastPage(t, pastMachine("first", 3, 1), pastMachine("second", 6, 40)))
	b.choose("#theme", "Dark")
	b.choose("#machine", "second")
	b.choose("#last", "Last 30")
	b.enter("#search", "conv")
	b.wantTheSameOnReturn()
}

func TestBrowserBackReturnsToTheVerdict(t *testing.T) {
	page := comparisonPage(t, hostile(t))
	for _, section := range []string{"", "#table", "#timeline"} {
		b := open(t, page)
		for _, link := range []string{".verdict [data-row] code", ".verdict a:not([data-row])", "#waterfall-operator button"} {
			if section != "" {
				b.click(`nav [href="` + section + `"]`)
			}
			from := evaluate[int](b, `document.querySelector(%q).scrollIntoView({block: "center"}), Math.round(scrollY)`, link)
			b.click(link)
			if !evaluate[bool](b, `location.hash === "#table" && scrollY > %d + 500`, from) {
				t.Fatalf("%s does not go to the table", link)
			}
			b.back()
			if at := evaluate[int](b, `Math.round(scrollY)`); at < from-50 || at > from+50 {
				t.Errorf("after %q and %s, Back scrolls to %d, want %d", section, link, at, from)
			}
		}
	}
}
