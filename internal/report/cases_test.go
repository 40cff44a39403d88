package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// asCases joins synthetic results, worst first, into one with a case for each name.
func asCases(names []string, parts ...*result.Result) *result.Result {
	res := *parts[0]
	res.Rows, res.Findings = nil, nil
	for i, part := range parts {
		name := names[i]
		res.Cases = append(res.Cases, &result.Case{
			Name: name, Verdict: part.Verdict, Baseline: part.Baseline, Current: part.Current,
			Advice: part.Advice, Evidence: part.Evidence, Account: part.Account,
		})
		for _, original := range part.Rows {
			row := *original
			row.Case, row.ID = name, row.ID+result.CaseSuffix(name)
			row.ExplainedBy += ifElse(row.ExplainedBy == "", "", result.CaseSuffix(name))
			res.Rows = append(res.Rows, &row)
		}
		for _, finding := range part.Findings {
			finding.Case = name
			res.Findings = append(res.Findings, finding)
		}
	}
	return &res
}

func weights(beforeMiB, afterMiB float64) rowSpec {
	return row(trace.Metric, trace.Weights, beforeMiB*(1<<20), afterMiB*(1<<20), unit(trace.SizeUnit), meansOnly, func(s *rowSpec) { s.Gating = trace.Advisory })
}

// model has two blocks of two operators and a head, whose times grow by the given factors.
func model(attention, head float64, more ...rowSpec) *result.Result {
	return compared(append([]rowSpec{
		row(trace.Total, "model_run", 9900, 4000+3000*attention+2900*head),
		op("/layer.3/attention/MatMul", 2000, 2000*attention), op("/layer.3/attention/Softmax", 1000, 1000*attention),
		op("/layer.3/mlp/MatMul", 3000, 3000), op("/layer.3/mlp/Gelu", 1000, 1000),
		op("/lm_head/MatMul", 2900, 2900*head),
	}, more...)...)
}

// largerBatch is 3.5 times as slow, with a synthetic cause and one symptom.
func largerBatch() *result.Result {
	res := compared(row(trace.Total, "model_run", 6000, 21000), op("conv1", 3000, 10500), op("conv2", 3000, 10500))
	for _, row := range res.Rows[1:] {
		row.Level, row.Reason = result.Note, result.LargerInput
	}
	res.Advice = []string{"Record both sides with the same batch."}
	res.Findings = []result.Finding{
		{Kind: result.ShapeChanged, Level: result.Warn, Title: "shapes changed", Message: "The shape of 2 operators changed.", Symptom: true},
		{
			Kind: result.InputChanged, Level: result.Warn, Title: "the batch changed", Cause: true,
			Message: "The batch went from 1 to 4. Each item takes 13% less time.", Symptoms: "No operator slowed down beyond that.",
		},
	}
	return res
}

func manyCases(n, failing, operators int) *result.Result {
	names, parts := make([]string, n), make([]*result.Result, n)
	bad, good := manyFailed(operators), compared(layers(operators, 100, 100, meansOnly)...)
	for i := range n {
		names[i], parts[i] = fmt.Sprintf("1x%d", i+1), ifElse(i < failing, bad, good)
	}
	return asCases(names, parts...)
}

func caseExamples() map[string]*result.Result {
	phases := asCases([]string{"prefill", "decode"}, model(1, 4), model(1, 1))
	phases.Advice = append(slices.Clone(phases.Advice), "If the change is intended, add the label `perf-accepted` to the pull request.")
	return map[string]*result.Result{
		"block":  model(1.4, 1),
		"cause":  largerBatch(),
		"phases": phases,
		"models": asCases([]string{"resnet", "encoder", "decoder, prefill", "decoder, decode"},
			largerBatch(), model(1.2, 1), model(1, 1, weights(22, 88)), model(1, 1, weights(22, 88))),
	}
}

// leadOf returns a comment's lines before its first table or fold, without the empty ones.
func leadOf(t *testing.T, res *result.Result) string {
	t.Helper()
	lead := regexp.MustCompile(`(?m)^\||<details`).Split(rendered(t, Markdown, res), 2)[0]
	return strings.ReplaceAll(strings.TrimSpace(lead), "\n\n", "\n")
}

func TestLeads(t *testing.T) {
	two := func(a, b *result.Result) *result.Result { return asCases([]string{"a", "b"}, a, b) }
	without := func(side int) *result.Result {
		res := result.New(result.Warned)
		res.Baseline, res.Current = ifElse(side == 0, nil, &result.Side{}), ifElse(side == 1, nil, &result.Side{})
		res.Findings = []result.Finding{{Kind: result.CasesChanged, Level: result.Warn, Message: "A side lacks it."}}
		return res
	}
	ignored := model(1, 1)
	for _, row := range ignored.Rows {
		row.Status, row.Reason = result.Ignored, result.ByRule
	}
	for _, c := range []struct {
		res  *result.Result
		want string // a pattern in which … stands for any text within a line
	}{
		{model(0.5, 0.5), "### ✅ Passed: the model is 30% faster (9.9 → 6.9 ms)"},
		{model(1, 1, weights(22, 88)), "### ⚠️ Warning: `weights` grew from 22 to 88 MiB\n…\n…"},
		{model(1, 2, weights(22, 88)), "### ❌ Failed: `/lm_head/MatMul` is …\n…\n**What to do:** …\n⚠️ `weights` grew from 22 to 88 MiB."},
		{two(model(1, 1), model(1, 1)), "### ✅ Passed: no regression found in 2 cases"},
		{two(model(1, 1), ignored), "### ✅ Passed: no regression found in 1 case (1 ignored)"},
		{two(model(1, 1), model(0.5, 0.5)), "### ✅ Passed: `b` is 30% faster (9.9 → 6.9 ms)\n`a` is unchanged."},
		{two(model(1, 1, weights(22, 88)), model(1, 1, weights(22, 88))), "### ⚠️ Warning: in `a` and `b`, `weights` grew from 22 to 88 MiB\n**What to do:** …"},
		{two(largerBatch(), largerBatch()), "### ❌ Failed: `a` is 3.5× as slow (6.0 → 21.0 ms)\n**Cause:** The batch …\n**What to do:** …\n❌ `b` is 3.5× as slow (6.0 → 21.0 ms): the batch changed."},
		{two(without(0), model(1, 1)), "### ⚠️ Warning: `a` has no baseline\n⚠️ A side lacks it.\n`b` is unchanged."},
		{two(without(1), model(1, 1)), "### ⚠️ Warning: `a` did not run\n⚠️ A side lacks it.\n`b` is unchanged."},
		{manyCases(60, 1, 4), "### ❌ Failed: `1x1` is …\n…\n…\nThe other 59 cases are unchanged."},
		{manyCases(60, 50, 4), "### ❌ Failed: `1x1` is …\n…\n…\n❌ `1x2` …\n❌ `1x3` …\n❌ `1x4` …\nOf the other cases, 46 failed, 10 passed."},
	} {
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(c.want), "…", ".*") + "$"
		if got := leadOf(t, c.res); !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestWhatCasesShareIsSaidOnce(t *testing.T) {
	res := asCases([]string{"a", "b", "c"}, largerBatch(), largerBatch(), model(1, 1))
	res.Warnings, res.Notices = []string{"a warning"}, []string{"a notice"}
	text := rendered(t, Markdown, res)
	for _, once := range []string{"a warning", "a notice", res.UpdateCommand, "Settings and set-up", "The batch went", "The shape of", res.Advice[0], res.Evidence.Caveats[0]} {
		if n := strings.Count(text, once); n != 1 {
			t.Errorf("%q is there %d times", once, n)
		}
	}
}

func TestManyCasesFitAComment(t *testing.T) {
	for _, failing := range []int{0, 1, 60} {
		res := manyCases(60, failing, 300)
		for _, results := range [][]*result.Result{{res}, {passed(), res, res}} {
			text := MarkdownWithin(results, commentLimit)
			checkMarkdown(t, text)
			if len(text) > commentLimit || !strings.Contains(text, "`1x1` |") || failing > 0 && !strings.Contains(text, "| ❌\u00a0`/layers.0/MatMul`") {
				t.Errorf("%d failing cases, %d jobs: %d bytes:\n%.3000s", failing, len(results), len(text), text)
			}
		}
	}
}

func TestProblemsFollowTheLead(t *testing.T) {
	res := caseExamples()["models"]
	got := slice.Map(Problems(res, result.Fail), func(line string) string { return line[:40] })
	want := []string{"resnet: The batch went from 1 to 4. Each", "encoder: block /layer.3/attention is 20.", "resnet: the whole model (model_run) is 2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Problems(largerBatch(), result.Warn); len(got) > 0 {
		t.Errorf("the cause or its symptom is repeated: %q", got)
	}
}

func TestJUnitHasASuiteForEachCase(t *testing.T) {
	var got junitSuites
	if err := xml.Unmarshal([]byte(rendered(t, JUnit, withKey("cpu", caseExamples()["phases"]))), &got); err != nil {
		t.Fatal(err)
	}
	names := slice.Map(got.Suites, func(s junitSuite) string { return s.Name })
	if !slices.Equal(names, []string{"optrace-gate cpu", "optrace-gate cpu prefill", "optrace-gate cpu decode"}) || got.Suites[1].Cases[0].Class != "optrace-gate.cpu.prefill.total" {
		t.Errorf("got %+v", got)
	}
}

func TestInspectionHasASectionForEachCase(t *testing.T) {
	var runs []*trace.Run
	for _, name := range []string{"encoder", "decoder"} {
		run := compared(op("/"+name+"/MatMul", 900, 900), op("/"+name+"/Add", 50, 50), weights(22, 22), row(trace.Metric, trace.Activations, 9000, 9000, unit(trace.SizeUnit), meansOnly)).Current.Traces[0]
		run.Source = name + ".json"
		runs = append(runs, run)
	}
	golden(t, "inspect.cases.txt", rendered(t, func(w io.Writer, in *result.Inspection) error {
		return InspectText(w, in, Terminal{Width: 80})
	}, compare.Inspect(runs)))
}

func TestARepeatedNameKeepsItsNumberInACase(t *testing.T) {
	if got := repeatSuffix(&result.Label{ID: "operator:gelu#2@a", Kind: trace.Operator, Name: "gelu", Case: "a"}); got != " (2)" {
		t.Errorf("got %q", got)
	}
}

// hostileCases has hostile text everywhere, with the rows and findings still in their cases.
func hostileCases(t *rapid.T) *result.Result {
	part := rapid.SampledFrom([]func() *result.Result{largerBatch, passed, func() *result.Result { return model(0.5, 1, weights(1, 9)) }})
	var names []string
	var parts []*result.Result
	for i := range rapid.IntRange(2, 3).Draw(t, "cases") {
		names, parts = append(names, hostileText().Draw(t, "name")+fmt.Sprint(i)), append(parts, withHostileText(t, part.Draw(t, "case")()))
	}
	return asCases(names, parts...)
}

func BenchmarkCases(b *testing.B) {
	for _, n := range []int{50, 500} {
		res := manyCases(n, n/2, 200)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if err := Markdown(io.Discard, res); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
