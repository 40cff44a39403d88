package html

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// visitEveryRow selects each listed row, and checks that the page never shows NaN, undefined or the like.
func (b *tab) visitEveryRow() {
	b.t.Helper()
	broken, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`(async () => {
		for (const button of document.querySelectorAll("`+rowNames+`")) {
			button.click();
			while (document.querySelector("#distribution:empty")) await new Promise(requestAnimationFrame);
			const page = document.querySelector("main").innerHTML;
			const at = page.search(/NaN|undefined|Infinity|∞|\[object/);
			if (at >= 0) return button.title + ": " + page.slice(at - 80, at + 40);
		}
		return "";
	})()`, chromedp.EvalAwaitPromise))
	if err != nil || broken != "" {
		b.t.Fatalf("a broken figure (%v) at %s", err, broken)
	}
}

func (b *tab) wantNoMarkup() {
	b.t.Helper()
	if evaluate[bool](b, `"hacked" in window || document.images.length > 0 || document.scripts.length !== 2`) {
		b.t.Error("a name became markup")
	}
}

func TestBrowserSummary(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10, inferences: 52}.regression(t, 3)))
	b.wantText("h1", "Failed", slowName)
	b.wantText("#sides", "Runs Inferences Warmup dropped Average Std dev Min Median Tail (p95) Tail (p99) Max", "Baseline 3 150 6 3.41 ms", "Current 3 150 6 3.61 ms")
	b.wantText("#waterfall-operator", "Baseline total 3.41 ms "+slowName, "9 other operators", "Current total 3.61 ms")
	b.wantText("#by-type", "Softmax 600 µs 800 µs")
	b.wantText("#by-partition", "graph_0 1.500 ms 1.700 ms")
	b.wantHidden("#by-provider") // there is only one
	b.await(`document.querySelector("#history svg")`)
	if runs, dropped := len(b.texts("#history .trend")), len(b.texts("#history .warmup-point")); runs != 6 || dropped != 6*warmup {
		t.Errorf("the history has %d runs and %d dropped inferences, want 6 and %d", runs, dropped, 6*warmup)
	}
}

func TestBrowserShapesOfData(t *testing.T) {
	for name, test := range map[string]struct {
		sides func() (baseline, current *trace.Run)
		sees  map[string]string
		lacks string
	}{
		"summaries only": {
			func() (_, _ *trace.Run) { return summaries(100, 200, 0), summaries(100, 300, 0) },
			map[string]string{"#readout": "Baseline 200 µs Current 300 µs", "#waterfall-operator": "Baseline total 300 µs", "#detail": "box: quartiles"},
			"#history, #units",
		},
		"independent benchmarks": {
			func() (baseline, current *trace.Run) {
				baseline, current = summaries(100, 200), summaries(100, 300, 50)
				baseline.Independent, current.Independent = true, true
				return baseline, current
			},
			map[string]string{"#changes-benchmark": "200 µs 300 µs +50.0%", "#tiles": "1 added", ".tile .figure": "3 from 2"},
			"#waterfall-operator, #timeline, #timeline-link, #by-type",
		},
		"a language model": {
			func() (_, _ *trace.Run) {
				run := func(rate float64) *trace.Run {
					return &trace.Run{Warm: true, Rows: []*trace.Row{
						metric("time-to-first-token", trace.Microseconds, trace.Lower, 80_000),
						metric("token-generation-rate", "toks/sec", trace.Higher, rate),
					}}
				}
				return run(20), run(15)
			},
			map[string]string{"#tiles": "token-generation-rate 15 toks/sec from 20 ▼ regressed judged change −25.0%", "#metrics": "time-to-first-token 80.0 ms 80.0 ms"},
			"#plot, #history",
		},
		"sizes": {
			func() (_, _ *trace.Run) {
				run := func(weights float64) *trace.Run {
					run := summaries(100, 200)
					run.Rows = append(run.Rows, metric(trace.Weights, trace.SizeUnit, trace.Lower, weights),
						metric(trace.Activations, trace.SizeUnit, trace.Lower, 300<<10), metric(trace.PeakMemory, trace.SizeUnit, trace.Lower, 3<<30))
					return run
				}
				return run(22 << 20), run(88 << 20)
			},
			map[string]string{"#tiles": "Weights 88.0 MiB from 22.0 MiB ▲ regressed", ".tile .figure": "300 KiB from 300 KiB 3.00 GiB"},
			"#metrics",
		},
		"a changed graph with kernels, repeats and layer metrics": {
			func() (baseline, current *trace.Run) {
				baseline, current = model{operators: 6, inferences: 8}.run(t), model{operators: 6, inferences: 8, seed: 1}.run(t)
				for _, run := range []*trace.Run{baseline, current} {
					kernel := *run.Rows[0]
					kernel.Scope, kernel.Name = trace.Kernel, "gemm_kernel"
					run.Rows[1].Name, run.Rows[2].Name = "twin", "twin"
					first, second := metric("twin: efficiency", "%", trace.Higher, 11), metric("twin: efficiency", "%", trace.Higher, 22)
					first.Of, second.Of = "twin", "twin"
					run.Rows = append(run.Rows, &kernel, first, second)
				}
				current.Rows[0].Provider = "CPU"
				current.Rows[5].Name, current.Rows[5].Type = "newcomer", "Transpose"
				return baseline, current
			},
			map[string]string{
				"#plot text": "kernels", "#waterfall-kernel": "gemm_kernel", "#by-provider": "CPU 0 µs", "#status": "removed (",
				"#waterfall-operator": "µs added", "#work tbody tr:first-child th": "twin #2", "#work tbody tr:first-child td:last-child": "22",
				"#rows thead": "efficiency (%)",
			},
			"#changes-benchmark",
		},
	} {
		t.Run(name, func(t *testing.T) {
			baseline, current := test.sides()
			b := open(t, comparisonPage(t, judge(t, []*trace.Run{baseline}, []*trace.Run{current})))
			for selector, want := range test.sees {
				b.wantText(selector, want)
			}
			b.wantHidden(test.lacks)
			b.visitEveryRow()

			b = open(t, inspectionPage(t, current))
			b.wantHidden(".badge, #status")
			b.visitEveryRow()
		})
	}
}

func TestBrowserInspectionWithoutTotal(t *testing.T) {
	run := model{operators: 4, inferences: 52}.run(t)
	run.Rows = run.Rows[:4]
	b := open(t, inspectionPage(t, run))
	b.enter("#clock", "2000")
	b.wantText("#sides", "1 50 2 500 µs", "the sum of its operators")
	b.wantText("#heaviest-operator tr:first-child", slowName, "40.0%")
}

func TestBrowserHostileNames(t *testing.T) {
	b := open(t, comparisonPage(t, hostile(t)))
	b.visitEveryRow()
	b.wantNoMarkup()
	b.enter("#search", "onerror")
	b.click(rowNames)
	b.wantText("#detail h3", hostileNames[1])
	b.enter("#search", "")

	_, elements := xmlText(t, b.download("#export-svg", "optrace-timeline.svg"))
	for _, element := range elements {
		if !slices.Contains([]string{"svg", "title", "defs", "pattern", "g", "rect", "path", "line", "text"}, element.Name.Local) {
			t.Errorf("the SVG holds %v", element)
		}
	}

	formula := regexp.MustCompile(`(^|;)\s*[=+\-@]`)
	var names []string
	for _, row := range b.exportedRows() {
		names = append(names, row["Name"])
		for title := range row {
			if formula.MatchString(title) {
				t.Fatalf("the heading %q is a formula", title)
			}
		}
		if text := row["Name"] + ";" + row["Type"] + ";" + row["Unit"]; formula.MatchString(text) {
			t.Errorf("%q holds a formula", text)
		}
	}
	for _, want := range []string{"'=SUM(1,2)", "back`tick`s, \"quotes\"", hostileNames[0]} {
		if !slices.Contains(names, want) {
			t.Errorf("the CSV lacks the name %q among %q", want, names)
		}
	}
}

func TestBrowserManyOperators(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 10_000, inferences: 22, starts: true}.regression(t, 1)))
	kept := len(evaluate[[]string](b, `[...document.querySelector("#current-inference").options].map((o) => o.text)`))
	if kept < 2 || kept >= 20 {
		t.Errorf("the page holds %d of 20 inferences", kept)
	}
	b.wantText("#timeline-note", "Current, run 1: this page holds", "of 20 inferences (")
	b.enter("#search", "block9998/")
	b.click(rowNames)
	b.click("#zoom-row")
	b.wantText("#plot .label", operatorName(9998))
}

func TestBrowserThemesAndNarrowWindow(t *testing.T) {
	b := open(t, comparisonPage(t, hostile(t)))
	var backgrounds []string
	for _, theme := range []string{"Light", "Dark"} {
		b.choose("#theme", theme)
		backgrounds = append(backgrounds, evaluate[string](b, `getComputedStyle(document.body).backgroundColor`))
	}
	if backgrounds[0] == backgrounds[1] {
		t.Errorf("both themes have the background %s", backgrounds[0])
	}
	b.do(chromedp.EmulateViewport(380, 800))
	b.await(`document.documentElement.scrollWidth <= 380`)
}

func TestBrowserPagesWithoutRows(t *testing.T) {
	b := open(t, comparisonPage(t, result.Unjudgeable(&diag.Error{File: "<b>.csv", Line: 41, Cause: "the cause", Cure: "the cure"})))
	b.wantText(".verdict", "Could not judge", "Where <b>.csv:41 Cause the cause Cure the cure")
	b.wantHidden("#table, #waiting, nav")

	b = open(t, comparisonPage(t, result.Skip("there is no baseline at `main.json`")))
	b.wantText(".verdict", "Not compared", "there is no baseline at main.json")
	if style := evaluate[string](b, `getComputedStyle(document.querySelector(".card")).display`); !strings.Contains(style, "flex") {
		t.Error("the style sheet was not applied")
	}
}
