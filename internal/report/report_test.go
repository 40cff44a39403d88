package report

import (
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// TestMain seeds the property tests. -rapid.seed=0 explores further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestMarkdownKeepsWithinAnyLimit(t *testing.T) {
	some := rapid.OneOf(rapid.Custom(hostileResult), rapid.Map(rapid.IntRange(2, 150), manyFailed))
	rapid.Check(t, func(t *rapid.T) {
		results := rapid.SliceOfN(some, 1, 3).Draw(t, "results")
		limit := rapid.OneOf(rapid.IntRange(0, 3000), rapid.IntRange(0, commentLimit)).Draw(t, "limit")
		text := MarkdownWithin(results, limit)
		if len(text) > limit {
			t.Fatalf("%d bytes for a limit of %d", len(text), limit)
		}
		checkMarkdown(t, text)
		cut := text != MarkdownWithin(results, 1<<30)
		if says := regexp.MustCompile(`(?i)not shown|Shortened to fit|does not fit`); cut && limit > 100 && !says.MatchString(text) {
			t.Fatalf("the cut is not mentioned:\n%s", text)
		}
	})
}

func TestTheWorstRowsAreTheLastToBeCut(t *testing.T) {
	huge := manyFailed(20_000)
	for _, limit := range []int{2000, 4000, 20_000, commentLimit} {
		text := MarkdownWithin([]*result.Result{huge}, limit)
		shown := strings.Count(text, "| ❌\u00a0`/layers.")
		if !strings.Contains(text, "| ❌\u00a0`/layers.0/MatMul`") || !strings.Contains(text, huge.UpdateCommand) {
			t.Errorf("limit %d: the worst row or the command is missing:\n%s", limit, text)
		}
		if strings.Contains(text, "No regression") && shown < 100 {
			t.Errorf("limit %d: unchanged rows are shown, but only %d that fail", limit, shown)
		}
	}
}

func TestAFailedJobComesFirstInAMatrixOfAnySize(t *testing.T) {
	var results []*result.Result
	for i := range 1000 {
		results = append(results, withKey(fmt.Sprint("job-", i), passed()))
	}
	text := MarkdownWithin(append(results, withKey("last", failed())), commentLimit)
	for _, want := range []string{"### ❌ 1,001 jobs: 1 failed, 1,000 passed", "#### ❌ `last`", "| ❌\u00a0`/stem/Conv`", "Not shown: ", "Shortened to fit"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestRowSummary(t *testing.T) {
	for want, s := range map[string]rowSpec{
		"a is 50.0% slower (+50 µs); judged in cycles; 100.0 µs → 150.0 µs":             op("a", 100, 150, meansOnly, inCycles),
		"a fell 20.0% (-5 tokens/s); 25.00 tokens/s → 20.00 tokens/s; higher is better": row(trace.Metric, "a", 25, 20, rate, meansOnly),
		"a rose 20.0% (+5 tokens/s); 25.00 tokens/s → 30.00 tokens/s; higher is better": row(trace.Metric, "a", 25, 30, rate, meansOnly),
		"a rose from zero (+2 ms); 0.000 ms → 2.000 ms":                                 op("a", 0, 2000, meansOnly),
		"a is new (+500 ns); absent → 500.0 ns":                                         op("a", -1, 0.5, meansOnly),
	} {
		rows := scenario{specs: []rowSpec{s, op("b", 10, 10)}, edit: asBenchmarks}.compare().Rows
		if got := RowSummary(slice.Where(rows, func(r *result.Row) bool { return r.Name == "a" })[0]); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHeadlines(t *testing.T) {
	toCPU := func(side int, run *trace.Run) { run.Rows[0].Device = ifElse(side == 1, trace.CPU, trace.NPU) }
	budget := func(limit float64) []compare.Rule {
		return []compare.Rule{{Kind: trace.Total, Budget: &result.Budget{Limit: limit, Unit: trace.Microseconds}}}
	}
	slower := []rowSpec{op("a", 2000, 2400, meansOnly), op("b", 9600, 9604, meansOnly)}
	for want, s := range map[string]scenario{
		"Failed: a is 20.0% slower (+400 µs)":                                       {specs: slower},
		"Failed: the whole model misses its budget of 11.5 ms: its mean is 12 ms":   {specs: slower, rules: budget(11500)},
		"Failed: the whole model misses its budget of 12 ms: its mean is 12.004 ms": {specs: slower, rules: budget(12000)},
		"Failed: the whole model is 20.0% slower (+1.2 ms)":                         {specs: layers(6, 1000, 1200, meansOnly)},
		"Failed: work moved from the accelerator to the CPU":                        {specs: layers(2, 100, 100), edit: toCPU},
	} {
		if got := headlineText(s.compare()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEveryRowSaysWhy(t *testing.T) {
	for name, res := range examples() {
		for _, row := range res.Rows {
			if row.Reason == "" || Why(row) == "" {
				t.Errorf("%s: %s has the reason %q and the sentence %q", name, row.ID, row.Reason, Why(row))
			}
		}
	}
}

func TestFigures(t *testing.T) {
	for _, c := range [][2]string{
		// Package number cannot import the units' names, so they are checked here.
		{number.Amount(0, trace.Microseconds), "0 µs"}, {number.Amount(1500, trace.Microseconds), "1.5 ms"}, {number.Amount(2e6, trace.Microseconds), "2 s"},
		{number.Amount(100, trace.Microseconds), "100 µs"}, {number.Amount(659174, trace.Cycles), "659 kcycles"},
		{number.Amount(3<<20, trace.SizeUnit), "3 MiB"}, {number.Amount(7, ""), "7"},
		{ratioText(8.26), "×8.3"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShortNamesKeepTheirNumbersAndTheirEnd(t *testing.T) {
	got := shorten([]string{"/encoder/layers.10/self_attention/query_projection/MatMul"}, 44)[0]
	if want := "/encoder/layers.10/self_at…/query_p…/MatMul"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortNamesStayDistinct(t *testing.T) {
	piece := rapid.SampledFrom([]string{"/attention", "/attention_output", "1", "2", "é", strings.Repeat("x", 40)})
	name := rapid.Map(rapid.SliceOfN(piece, 1, 8), func(p []string) string {
		return strings.Repeat("head", 10) + strings.Join(p, "") + strings.Repeat("tail", 10)
	})
	rapid.Check(t, func(t *rapid.T) {
		names, limit := rapid.SliceOfNDistinct(name, 2, 30, rapid.ID).Draw(t, "names"), rapid.IntRange(20, 100).Draw(t, "limit")
		short := shorten(names, limit)
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(names) {
			t.Fatalf("some are the same: %q", short)
		}
		if slices.ContainsFunc(short, func(s string) bool { return utf8.RuneCountInString(s) > limit }) {
			t.Fatalf("some are too long: %q", short)
		}
	})
}

func TestColourAddsNothingButColour(t *testing.T) {
	coloured := rendered(t, textIn(Terminal{Width: 80, Color: true}), failed())
	stripped := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")
	if stripped == coloured || stripped != rendered(t, textIn(Terminal{Width: 80}), failed()) {
		t.Errorf("got:\n%s", coloured)
	}
}

func TestALongCommandIsContinued(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the shells of Windows have no continuation in common")
	}
	r := failed()
	r.UpdateCommand = "optrace-gate baseline --out " + strings.Repeat("folder/", 20) + "model.json current.csv # and then commit it"
	text := rendered(t, textIn(Terminal{Width: 60}), r)
	joined := strings.Join(strings.Fields(strings.ReplaceAll(text, "\\\n", "")), " ")
	if maxWidth(strings.Split(text, "\n")) > 60 || !strings.Contains(joined, r.UpdateCommand) {
		t.Errorf("got:\n%s", text)
	}
}

func TestJSONHasNoNull(t *testing.T) {
	all := examples()
	all["bare"] = &result.Result{}
	for name, res := range all {
		if strings.Contains(rendered(t, JSON, res), "null") {
			t.Errorf("%s has a null", name)
		}
	}
}

func TestJUnitFailsWhatTheVerdictFails(t *testing.T) {
	for name, res := range examples() {
		var got junitSuites
		if err := xml.Unmarshal([]byte(rendered(t, JUnit, res)), &got); err != nil {
			t.Fatal(err)
		}
		want := len(slice.Where(res.Rows, func(r *result.Row) bool { return r.Level == result.Fail })) +
			len(slice.Where(res.Findings, func(f result.Finding) bool { return f.Level == result.Fail }))
		tests := slices.Concat(slice.Map(got.Suites, func(s junitSuite) []junitCase { return s.Cases })...)
		failures := len(slice.Where(tests, func(c junitCase) bool { return c.Failure != nil }))
		if failures != want || got.Failures != want || (want > 0) != (res.Verdict == result.Failed) {
			t.Errorf("%s: %d failures, counted as %d; want %d", name, failures, got.Failures, want)
		}
		if (got.Errors == 1) != (res.Verdict == result.Unjudged) {
			t.Errorf("%s: %d errors for the verdict %s", name, got.Errors, res.Verdict)
		}
		seen := map[string]bool{}
		for _, c := range tests {
			seen[c.Class+" "+c.Name] = true
		}
		if len(seen) != got.Tests {
			t.Errorf("%s: %d names for %d tests", name, len(seen), got.Tests)
		}
	}
}

func TestGuidanceForOtherRenderers(t *testing.T) {
	steps := NextSteps(failed())
	if want := "If the change is intended, update the baseline: optrace-gate baseline --out model.json current.csv"; len(steps) != 2 || steps[1].String() != want || steps[1][1].Style != Code {
		t.Errorf("got %v", steps)
	}
	if steps := NextSteps(passed()); len(steps) > 0 {
		t.Errorf("a pass needs no steps, got %v", steps)
	}
	if got := Reliability(passed()).String(); !strings.Contains(got, "11%") || !strings.Contains(got, ". With one run on a side") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyOneSentenceAsksForMoreRuns(t *testing.T) {
	res := failed()
	if got := Reliability(res).String(); !strings.Contains(got, "2 more runs") {
		t.Errorf("a failure has no advice on runs, so this should give their number: %q", got)
	}
	res.Verdict = result.Warned
	if got := Reliability(res).String(); strings.Contains(got, "more runs") {
		t.Errorf("the advice of a warning gives the number of runs, and this repeats it: %q", got)
	}
}
