package html

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// withLayerMetrics gives every operator five metrics of its own.
func withLayerMetrics(runs []*trace.Run) []*trace.Run {
	for _, run := range runs {
		for _, layer := range run.Rows {
			for i := range 5 {
				row := metric(fmt.Sprintf("%s: metric %d", layer.Name, i), "MB/s", trace.Higher, layer.Value.Samples[i])
				row.Of, row.Gating = layer.Name, trace.Informative
				run.Rows = append(run.Rows, row)
			}
		}
	}
	return runs
}

func TestSize(t *testing.T) {
	const megabyte = 1_000_000
	for name, test := range map[string]struct {
		model   model
		runs    int
		metrics bool
		limit   int
	}{
		"usual":              {model{operators: 100, inferences: 30, starts: true}, 1, false, megabyte},
		"ten runs":           {model{operators: 300, inferences: 50, starts: true}, 10, false, megabyte},
		"long runs":          {model{operators: 20, inferences: 5000, starts: true}, 2, false, megabyte},
		"10,000 operators":   {model{operators: 10_000, inferences: 22, starts: true}, 2, false, 10 * megabyte},
		"and 50,000 metrics": {model{operators: 10_000, inferences: 8}, 1, true, 10 * megabyte},
	} {
		t.Run(name, func(t *testing.T) {
			baseline, current := test.model.slowed(t, test.runs)
			if test.metrics {
				baseline, current = withLayerMetrics(baseline), withLayerMetrics(current)
			}
			size := len(comparisonPage(t, judge(t, baseline, current)))
			if t.Logf("%d bytes", size); size >= test.limit {
				t.Errorf("want under %d bytes", test.limit)
			}
		})
	}
}

func TestKeptSamplesAreThoseOfTheNamedInferences(t *testing.T) {
	const inferences, spike = 3000, trace.MaxSamples/2 + 17
	run := model{operators: 50, inferences: inferences}.run(t)
	for i := range run.Rows[0].Value.Samples {
		run.Rows[0].Value.Samples[i] = float64(warmup + i + 1)
	}
	run.Thin(trace.MaxSamples)
	run.Total().Value.Samples[spike] *= 10

	d := inspectionData(compare.Inspect([]*trace.Run{run})).Cases[0]
	kept, shown := d.Sides[0].Series[0].Kept, d.Rows[1].Cells[0].Runs[0].Shown
	if len(kept) < 100 || len(kept) >= trace.MaxSamples || kept[len(kept)-1] < 0.99*inferences {
		t.Fatalf("want a part of the inferences, from all over the run, got %v", kept)
	}
	if !slices.EqualFunc(kept, shown, func(number int, value float64) bool { return float64(number) == value }) {
		t.Errorf("inferences %v have the samples %v", kept, shown)
	}
	if slowest := warmup + run.Kept[spike] + 1; !slices.Contains(kept, slowest) {
		t.Errorf("the slowest inference, %d, was not kept", slowest)
	}
}

func TestKeepsAnInferenceWithStartTimes(t *testing.T) {
	run := model{operators: 200, inferences: 1000, starts: true}.run(t)
	for _, row := range run.Rows {
		row.Starts = row.Starts[:min(1, len(row.Starts))]
	}
	d := inspectionData(compare.Inspect([]*trace.Run{run})).Cases[0]
	if first, starts := d.Sides[0].Series[0].Kept[0], d.Rows[2].Cells[0].Runs[0].Starts; first != warmup+1 || len(starts) != 1 {
		t.Errorf("the page begins at inference %d and has the starts %v, want the one inference that has them", first, starts)
	}
}

func TestRunsAreLeftOutWhenNotAllFit(t *testing.T) {
	d := inspectionData(compare.Inspect(model{operators: 2000, inferences: 3, starts: true}.runs(t, 20))).Cases[0]
	held := 0
	for i, run := range d.Sides[0].Series {
		if has := d.Rows[1].Cells[0].Runs[i] != nil; has == run.Omitted || len(run.History) != 3 {
			t.Errorf("run %d: omitted %v, has samples %v, history %v", i, run.Omitted, has, run.History)
		} else if has {
			held++
		}
	}
	if held == 0 || held == 20 {
		t.Errorf("%d of 20 runs have samples", held)
	}
}

func TestHostileTextIsInertInTheFile(t *testing.T) {
	wantInert(t, comparisonPage(t, hostile(t)))
}

func wantInert(t *testing.T, page string) {
	t.Helper()
	for _, raw := range []string{"<script>window", "<img src", "<svg onload", "<!--", "\x00", "\x1b", "\xff", "\n::", "##["} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
}

func TestPageIsSelfContainedAndRepeatable(t *testing.T) {
	res := hostile(t)
	page := comparisonPage(t, res)
	if !strings.Contains(page, `content="default-src &#39;none&#39;;`) || strings.Contains(page, "unsafe-") {
		t.Error("the content security policy does not forbid everything by default")
	}
	if addresses := regexp.MustCompile(`https?://[^\s"]*`).FindAllString(page, -1); !slices.Equal(addresses, []string{"http://www.w3.org/2000/svg"}) {
		t.Errorf("the page names %q, want only the SVG namespace", addresses)
	}
	if page != comparisonPage(t, res) {
		t.Error("two pages of one result differ")
	}
}

func TestResultWithoutSamples(t *testing.T) {
	res := model{operators: 5, inferences: 8}.regression(t, 1)
	res.Baseline.Traces, res.Current.Traces = nil, nil
	for _, row := range res.Rows {
		row.Baseline.Column, row.Current.Column, row.SpreadChange = nil, nil, new(math.Inf(1))
	}
	page := comparisonPage(t, res)
	if !strings.Contains(page, "<code>"+slowName+"</code>") {
		t.Error("the verdict does not name the slow operator")
	}
	open(t, page).visitEveryRow()
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"`a<b` & `c`":  "<code>a&lt;b</code> &amp; <code>c</code>",
		"a lone ` <i>": "a lone ` &lt;i&gt;",
	} {
		if got := string(sentence(text)); got != want {
			t.Errorf("sentence(%q) = %q, want %q", text, got, want)
		}
	}
}

// The modules share one scope once joined, which neither ESLint nor tsc knows.
func TestModulesCanBeJoined(t *testing.T) {
	wantJoinable(t, reportLayout)
	wantJoinable(t, historyLayout)
}

func wantJoinable(t *testing.T, l layout) {
	t.Helper()
	assets, err := l.bundle()
	if err != nil {
		t.Fatal(err)
	}
	script := string(assets.Script)
	if left := regexp.MustCompile(`(?m)^import .*|</script|<!--`).FindString(script); left != "" {
		t.Errorf("the script holds %q", left)
	}
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:const|let|function|class) (\w+)`).FindAllStringSubmatch(script, -1) {
		if seen[match[1]] {
			t.Errorf("two modules declare %s", match[1])
		}
		seen[match[1]] = true
	}
	modules, _ := fs.Glob(files, path.Dir(l.script)+"/*.js")
	for _, module := range modules {
		if name := strings.TrimPrefix(module, "assets/"); path.Base(name) != "types.js" && !strings.Contains(script, "// ---- "+name) {
			t.Errorf("nothing imports %s", name)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorIsReturned(t *testing.T) {
	if err := Comparison(fullDisk{}, result.Skip("why")); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}
