package html

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// barBox is where a bar lies in the picture.
type barBox struct{ X, Y, Width float64 }

func barSelector(res *result.Result, name string) string {
	index := slices.IndexFunc(res.Rows, func(row *result.Row) bool { return row.Kind == trace.Operator && row.Name == name })
	return fmt.Sprintf(`#plot rect[data-row="%d"]`, index)
}

func (b *tab) bars(selector string) []barBox {
	b.t.Helper()
	return evaluate[[]barBox](b, `[...document.querySelectorAll(%q)].map((n) => n.getBBox()).map((r) => ({X: r.x, Y: r.y, Width: r.width}))`, selector)
}

func TestBrowserChoosers(t *testing.T) {
	baseline, current := model{operators: 10, inferences: 12}.slowed(t, 2)
	for _, row := range current[1].Rows {
		if row.Name == slowName {
			row.Value.Samples[4] = 777 // inference 7, counting the warmup
		}
	}
	res := judge(t, baseline, current)
	b := open(t, comparisonPage(t, res))
	b.wantText("#timeline-note", "laid end to end")
	bars := b.bars(barSelector(res, slowName) + ".regressed")
	if len(bars) != 2 || bars[0].Y >= bars[1].Y || math.Abs(bars[1].Width/bars[0].Width-1.5) > 0.05 {
		t.Errorf("want the baseline's bar above a current one that is 50%% longer, got %v", bars)
	}

	b.choose("#current-run", "2")
	b.choose("#current-inference", "7")
	b.wantText("#readout", slowName, "Current 777 µs")
	b.choose("#baseline-run", "average")
	b.wantText("#readout", "Baseline 400 µs", "Current 777 µs")

	b.choose("#partition", "graph_1")
	if all, slow := b.bars("#plot rect[data-row]"), b.bars(barSelector(res, slowName)); len(all) != 10 || len(slow) != 0 {
		t.Errorf("graph_1 has %d bars, %d of them from graph_0; want 10 and 0", len(all), len(slow))
	}
}

func TestBrowserRealStarts(t *testing.T) {
	run := &trace.Run{Format: "synthetic", Inferences: 1, Warm: true}
	for i, start := range []float64{0, 300, 320} { // an idle gap, then two at once
		run.Rows = append(run.Rows, &trace.Row{
			Scope: trace.Operator, Name: operatorName(i), Unit: trace.Microseconds,
			Value: trace.Series{Samples: []float64{100}}, Starts: []float64{start},
		})
	}
	b := open(t, inspectionPage(t, run))
	b.wantText("#timeline-note", "real start times")
	bars := b.bars("#plot rect[data-row]")
	if len(bars) != 3 || math.Abs((bars[1].X-bars[0].X)/bars[0].Width-3) > 0.05 || bars[0].Y != bars[1].Y || bars[2].Y <= bars[1].Y {
		t.Errorf("want the second bar to start three bar lengths later, and the third below it, got %v", bars)
	}
}

func TestBrowserZoomAndSelection(t *testing.T) {
	res := model{operators: 10, inferences: 12}.regression(t, 1)
	b := open(t, comparisonPage(t, res))
	slow := barSelector(res, slowName)
	whole := b.bars(slow)[0].Width
	zoomed := func(want float64) {
		t.Helper()
		if got := b.bars(slow)[0].Width / whole; math.Abs(got-want) > 0.05 {
			t.Errorf("the zoom is %.2f, want %v", got, want)
		}
	}
	b.click("#zoom-in")
	zoomed(2)
	b.click("#zoom-fit")
	zoomed(1)

	b.click(barSelector(res, operatorName(4)))
	b.wantText("#rows [aria-current], #detail h3", operatorName(4)+" ok")
	b.press(kb.ArrowLeft + "++-")
	b.wantText("#rows [aria-current]", slowName)
	zoomed(2)
	b.press("0")
	zoomed(1)

	// A row chosen in the table is brought into view.
	b.click("#zoom-row")
	b.enter("#search", operatorName(9))
	b.click("#rows tbody button")
	if len(b.bars(barSelector(res, operatorName(9)))) == 0 {
		t.Error("the timeline did not move to the selected row")
	}
	// A bar chosen in the timeline is shown in the table, whatever the search.
	b.click("#zoom-fit")
	b.click(slow)
	b.wantText("#rows [aria-current]", slowName)
}

// xmlText returns the text and the elements of a document, which must be well formed.
func xmlText(t *testing.T, document string) (text string, elements []xml.StartElement) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(document))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, elements
		} else if err != nil {
			t.Fatalf("the SVG is not well formed: %v", err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text += string(token) + "\n"
		case xml.StartElement:
			elements = append(elements, token.Copy())
		}
	}
}

func TestBrowserExportSVG(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 6, inferences: 12}.regression(t, 1)))
	b.choose("#current-inference", "5")
	text, elements := xmlText(t, b.download("#export-svg", "optrace-timeline.svg"))
	for _, want := range []string{"▲ " + slowName, "Current: run 1, inference 5.", "laid end to end"} {
		if !strings.Contains(text, want) {
			t.Errorf("the SVG lacks %q:\n%s", want, text)
		}
	}
	if root := elements[0].Name; root != (xml.Name{Space: "http://www.w3.org/2000/svg", Local: "svg"}) {
		t.Errorf("the root is %v", root)
	}
	for _, element := range elements {
		painted := slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "fill" && !strings.Contains(a.Value, "var(") })
		if slices.Contains([]string{"rect", "path", "text"}, element.Name.Local) && !painted {
			t.Errorf("%v depends on the page's style sheet", element)
		}
	}
}
