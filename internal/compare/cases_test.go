package compare

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// step is one inference of a synthetic transformer: its new tokens, and those in its cache.
type step struct{ tokens, cached int }

func answer(prompt, length int) []step {
	steps := []step{{prompt, 0}}
	for i := range length {
		steps = append(steps, step{1, prompt + i})
	}
	return steps
}

func prompts(repeats int, lengths ...int) []step {
	return slices.Repeat(slice.Map(lengths, func(n int) step { return step{n, 0} }), repeats)
}

// transformer is a synthetic model of three layers. Its attention grows with the cache.
type transformer struct {
	file   string
	jitter float64                           // 1% if unset
	slow   func(name string, s step) float64 // a factor on an operator's time
}

func (m transformer) runs(random *rand.Rand, n int, steps []step) (runs []*trace.Run) {
	for k := range n {
		run := &trace.Run{Source: fmt.Sprintf("%s-%d.json", m.file, k), Inferences: len(steps)}
		total := &trace.Row{Scope: trace.Total, Name: "total", Unit: trace.Microseconds, Value: trace.Series{Samples: slices.Repeat([]float64{20}, len(steps))}}
		for i := range 12 {
			name, attends := fmt.Sprintf("/%slayer.%d/%s", m.file, i/4, []string{"attention/Scores", "attention/Context", "mlp/Up", "mlp/Down"}[i%4]), i%4 < 2
			row := &trace.Row{Scope: trace.Operator, Name: name, Node: trace.Node{Type: name[strings.LastIndex(name, "/")+1:], Device: trace.CPU}, Unit: trace.Microseconds}
			for _, s := range steps {
				width := 100
				if attends {
					width = s.tokens + s.cached
				}
				time := float64(s.tokens*width) * math.Exp(max(m.jitter, 0.01)*random.NormFloat64())
				if m.slow != nil {
					time *= m.slow(name, s)
				}
				row.Value.Samples, row.Work = append(row.Value.Samples, time), append(row.Work, trace.Work{Shape: fmt.Sprintf("%dx64 -> %dx%d", s.tokens, s.tokens, width), Calls: 1})
			}
			trace.AddSamples(total.Value.Samples, row.Value.Samples)
			run.Rows = append(run.Rows, row)
		}
		run.Rows = append(run.Rows, total)
		run.Inputs = slice.Map(steps, func(s step) string { return fmt.Sprintf("1x%d, 1x2x%dx32", s.tokens, s.cached) })
		classify.Run(run)
		cases.Split(run, trace.AutoWarmup)
		if err := cases.DropWarmup(run, trace.AutoWarmup); err != nil {
			panic(err)
		}
		runs = append(runs, run)
	}
	return runs
}

func slowIn(factor float64, where func(name string, s step) bool) transformer {
	return transformer{slow: func(name string, s step) float64 { return when(where(name, s), factor) }}
}

func verdictsOf(res *result.Result) string {
	return strings.Join(slice.Map(res.Cases, func(c *result.Case) string { return c.Name + ":" + string(c.Verdict) }), " ")
}

func causeOf(res *result.Result) string {
	if i := slices.IndexFunc(res.Findings, func(f result.Finding) bool { return f.Cause }); i >= 0 {
		return strings.TrimSpace(res.Findings[i].Message + " " + res.Findings[i].Symptoms)
	}
	return ""
}

func TestTheSameModelPassesOnAnyAnswerOrMix(t *testing.T) {
	var many []int
	for n := 8; n < 308; n++ {
		many = append(many, n)
	}
	reversed := slices.Clone(many)
	slices.Reverse(reversed)
	drawn := func(seed int) []step {
		random := seeded(seed)
		return slice.Map(many, func(int) step { return step{8 + random.IntN(300), 0} })
	}
	for name, sides := range map[string][2][]step{
		"a longer answer":           {answer(16, 30), answer(16, 400)},
		"two prompts, one longer":   {slices.Concat(answer(400, 20), answer(16, 20)), slices.Concat(answer(400, 20), answer(16, 200))},
		"another order":             {prompts(6, 16, 32, 128), prompts(6, 128, 16, 32)},
		"another mix":               {prompts(6, 16, 16, 16, 128), prompts(6, 16, 128, 128, 128)},
		"many lengths, reversed":    {prompts(1, many...), prompts(1, reversed...)},
		"many lengths, drawn again": {drawn(1), drawn(2)},
	} {
		for seed := range 3 {
			res := mustCompare(t, transformer{}.runs(seeded(seed), 3, sides[before]), transformer{}.runs(seeded(seed+10), 3, sides[after]), DefaultPolicy())
			if res.Verdict != result.Passed || len(res.Cases) < 2 || len(res.Cases) > 4 || strings.Contains(findingsOf(res), "drift") {
				t.Errorf("%s: %s\n%s", name, verdictsOf(res), explain(res))
			}
		}
	}
}

func TestOnlyTheSlowerCaseFails(t *testing.T) {
	requests := slices.Repeat(answer(64, 40), 3)
	var many []step
	for n := 100; n < 400; n++ {
		many = append(many, step{n, 0})
	}
	for name, test := range map[string]struct {
		baseline, current []step
		model             transformer
		failed            string
	}{
		"prefill":          {requests, requests, slowIn(1.3, func(_ string, s step) bool { return s.cached == 0 }), "prefill"},
		"the only prefill": {answer(64, 40), answer(64, 40), slowIn(1.4, func(_ string, s step) bool { return s.cached == 0 }), "prefill"},
		"decode":           {requests, requests, slowIn(1.2, func(_ string, s step) bool { return s.cached > 0 }), "decode"},
		"late positions":   {requests, requests, slowIn(2, func(_ string, s step) bool { return s.cached > 94 }), "decode"},
		"a shorter answer": {answer(16, 400), answer(16, 40), slowIn(1.2, func(_ string, s step) bool { return s.cached > 0 }), "decode"},
		"a cheaper mix":    {prompts(6, 16, 128, 128, 128), prompts(6, 16, 16, 16, 128), slowIn(1.2, func(_ string, s step) bool { return s.tokens > 16 }), "1x128"},
		"long inputs":      {many, many, slowIn(1.3, func(_ string, s step) bool { return s.tokens > 340 }), "1x325-399"},
	} {
		res := mustCompare(t, transformer{}.runs(seeded(1), 5, test.baseline), test.model.runs(seeded(2), 5, test.current), DefaultPolicy())
		if got := verdictsOf(res); res.Verdict != result.Failed || !strings.HasPrefix(got, test.failed+":fail") || strings.Count(got, ":fail") != 1 {
			t.Errorf("%s: %s", name, got)
		}
		ids := map[string]bool{}
		for _, row := range res.Rows {
			if ids[row.ID] || row.Case == "" {
				t.Fatalf("%s: the row %s has a repeated id or no case", name, row.ID)
			}
			ids[row.ID] = true
		}
	}
}

func TestOneSpikeInTheOnlyPrefillIsForgiven(t *testing.T) {
	for _, n := range []int{1, 3, 6} {
		current := transformer{}.runs(seeded(2), n, answer(64, 40))
		prefill := current[0].Cases[0]
		prefill.Rows[0].Value.Samples[0] += 5000
		prefill.Total().Value.Samples[0] += 5000
		if res := mustCompare(t, transformer{}.runs(seeded(1), n, answer(64, 40)), current, DefaultPolicy()); res.Verdict != result.Passed {
			t.Errorf("%d runs:\n%s", n, explain(res))
		}
	}
}

func TestAColdStartOnOneSide(t *testing.T) {
	cold := func(first int) transformer {
		return slowIn(1.4, func(_ string, s step) bool { return s == step{first, 0} })
	}
	baseline := cold(20).runs(seeded(1), 5, slices.Concat(answer(20, 9), answer(40, 9), answer(60, 9)))
	if res := mustCompare(t, baseline, cold(40).runs(seeded(2), 5, slices.Concat(answer(40, 9), answer(20, 9), answer(60, 9))), DefaultPolicy()); res.Verdict != result.Passed {
		t.Errorf("another order of prompts:\n%s", explain(res))
	}
	slow := slowIn(9, func(_ string, s step) bool { return s == step{40, 0} })
	if res := mustCompare(t, baseline, slow.runs(seeded(2), 5, slices.Concat(answer(40, 9), answer(20, 9), answer(60, 9))), DefaultPolicy()); res.Verdict != result.Warned {
		t.Errorf("a far slower first prompt:\n%s", explain(res))
	}
	// With no other prefill to go by, the phase was not really judged.
	baseline = transformer{}.runs(seeded(1), 5, slices.Repeat(answer(20, 9), 4))
	if res := mustCompare(t, baseline, cold(20).runs(seeded(2), 5, answer(20, 9)), DefaultPolicy()); res.Verdict != result.Warned || res.Findings[0].Kind != result.Warmup {
		t.Errorf("fewer requests:\n%s", explain(res))
	}
	far := slowIn(5, func(_ string, s step) bool { return s.cached == 0 })
	if res := mustCompare(t, baseline, far.runs(seeded(2), 5, answer(20, 9)), DefaultPolicy()); res.Verdict != result.Failed {
		t.Errorf("more than a cold start explains:\n%s", explain(res))
	}
}

func TestManyCasesShareTheFalseAlarmRate(t *testing.T) {
	lengths, policy := []int{100, 101, 103, 107, 111, 115, 120, 125, 130, 135, 140, 145}, DefaultPolicy()
	noisy := transformer{jitter: 0.05}
	width := func(lengths ...int) float64 {
		res := mustCompare(t, noisy.runs(seeded(1), 3, prompts(10, lengths...)), noisy.runs(seeded(2), 3, prompts(10, lengths...)), policy)
		interval := res.Total().Interval
		return math.Log1p(interval[1]) - math.Log1p(interval[0])
	}
	if one, twelve := width(100), width(lengths...); twelve < 1.15*one {
		t.Errorf("the total's interval is %.3f wide among twelve cases, and %.3f alone", twelve, one)
	}
}

func TestAChangedInputIsTheCause(t *testing.T) {
	baseline := transformer{}.runs(seeded(1), 3, prompts(8, 16, 100))
	res := mustCompare(t, baseline, transformer{}.runs(seeded(2), 3, prompts(8, 16, 200)), DefaultPolicy())
	want := `^The input length went from 100 to 200\. Each position takes (49|50|51)% more time\. Along with that, the shape of 12 operators changed\. No operator slowed down more than the input explains\.$`
	if verdictsOf(res) != "1x200:fail 1x16:pass" || !regexp.MustCompile(want).MatchString(causeOf(res)) || len(slice.Where(res.Rows, func(r *result.Row) bool { return r.Level.Counts() })) != 1 {
		t.Errorf("%s\n%s", causeOf(res), explain(res))
	}
	// An operator that grew far more than its work did still fails, even if the input shrank.
	slow := slowIn(8, func(name string, s step) bool { return s.tokens == 50 && name == "/layer.1/mlp/Up" })
	res = mustCompare(t, baseline, slow.runs(seeded(2), 3, prompts(8, 16, 50)), DefaultPolicy())
	if rowByID(t, res, "operator:/layer.1/mlp/Up@1x50").Level != result.Fail {
		t.Error(explain(res))
	}
}

func TestCasesThatOneSideLacks(t *testing.T) {
	steps := prompts(8, 16)
	both := slices.Concat(transformer{file: "left"}.runs(seeded(1), 2, steps), transformer{file: "right"}.runs(seeded(2), 2, steps))
	left, policy := transformer{file: "left"}.runs(seeded(3), 2, steps), DefaultPolicy()
	if _, err := Compare(both, left, policy); !errors.Is(err, ErrNothingInCommon) || !strings.Contains(err.Error(), `"right", which the baseline has in right-0.json`) {
		t.Errorf("a missing model: %v", err)
	}
	if res := mustCompare(t, left, both, policy); verdictsOf(res) != "right:warn left:pass" || res.Cases[0].Baseline != nil || res.Total().Status != result.Added {
		t.Errorf("a new model:\n%s", explain(res))
	}
	policy.Rules = []Rule{{Case: regexp.MustCompile("^right$"), Budget: &result.Budget{Limit: 1000, Unit: trace.Microseconds}}}
	if res := mustCompare(t, left, both, policy); verdictsOf(res) != "right:fail left:pass" || len(slice.Where(res.Rows, func(r *result.Row) bool { return r.OverBudget })) != 1 {
		t.Errorf("a new model over its budget:\n%s", explain(res))
	}
	policy.Rules = []Rule{{Case: regexp.MustCompile("^right$"), Ignore: new(true)}}
	if res := mustCompare(t, both, left, policy); res.Verdict != result.Passed {
		t.Errorf("an ignored model:\n%s", explain(res))
	}
	policy.Rules[0].Case = regexp.MustCompile("")
	if _, err := Compare(both, both, policy); err == nil || !strings.Contains(err.Error(), "no row to judge") {
		t.Errorf("all cases ignored: %v", err)
	}
	res := mustCompare(t, transformer{}.runs(seeded(1), 2, prompts(8, 16, 32)), transformer{}.runs(seeded(2), 2, steps), DefaultPolicy())
	if verdictsOf(res) != "1x32:warn 1x16:pass" || res.Cases[0].Current != nil {
		t.Errorf("a dropped shape:\n%s", explain(res))
	}
}

func TestLargerInputsThanTheBaselineHasWarn(t *testing.T) {
	upTo := func(most int) (steps []step) {
		for n := 100; n < most; n++ {
			steps = append(steps, step{n, 0})
		}
		return steps
	}
	res := mustCompare(t, transformer{}.runs(seeded(1), 3, upTo(200)), transformer{}.runs(seeded(2), 3, upTo(300)), DefaultPolicy())
	if findingsOf(res) != "cases:warn" || res.Cases[0].Name != "1x175-199" {
		t.Errorf("%s\n%s", verdictsOf(res), explain(res))
	}
}

func TestAnotherMixOfTwoVaryingInputsPasses(t *testing.T) {
	mix := func(common int) (steps []step) {
		for tokens := 100; tokens < 140; tokens++ {
			for _, context := range []int{7, 1000, common, common} {
				steps = append(steps, step{tokens, context})
			}
		}
		return steps
	}
	if res := mustCompare(t, transformer{}.runs(seeded(1), 3, mix(7)), transformer{}.runs(seeded(2), 3, mix(1000)), DefaultPolicy()); res.Verdict != result.Passed {
		t.Error(explain(res))
	}
}

func TestModelsThatShareSomeNamesAreRefused(t *testing.T) {
	encoder, decoder := transformer{}.runs(seeded(1), 1, prompts(8, 16)), transformer{}.runs(seeded(2), 1, prompts(8, 32))
	encoder[0].Source, decoder[0].Source, decoder[0].Rows = "encoder.json", "decoder.json", decoder[0].Rows[4:]
	policy := DefaultPolicy()
	if _, err := Compare(encoder, decoder, policy); !errors.Is(err, ErrNothingInCommon) {
		t.Errorf("got %v", err)
	}
	policy.TotalsOnly = true
	mustCompare(t, encoder, decoder, policy)
}

func TestRulesSelectCases(t *testing.T) {
	steps := slices.Repeat(answer(64, 20), 6)
	baseline, current := transformer{}.runs(seeded(1), 3, steps), slowIn(1.3, func(string, step) bool { return true }).runs(seeded(2), 3, steps)
	policy := DefaultPolicy()
	policy.Rules = []Rule{{Case: regexp.MustCompile("^prefill$"), Threshold: new(0.4)}, {Label: "x", Case: regexp.MustCompile("^encoder$"), Ignore: new(true)}}
	res := mustCompare(t, baseline, current, policy)
	if verdictsOf(res) != "decode:fail prefill:pass" || len(res.Warnings) != 1 || *rowByID(t, res, "block:/layer.0@prefill").Threshold != 0.4 {
		t.Errorf("%v\n%s", res.Warnings, explain(res))
	}
	policy.Rules = []Rule{{Case: regexp.MustCompile("^decode$"), Level: result.Warn, Statistic: result.Mean}}
	if res := mustCompare(t, baseline, current, policy); rowByID(t, res, "block:/layer.0@decode").Level != result.Warn {
		t.Errorf("a rule for a whole case:\n%s", explain(res))
	}
	policy.OneWorkload = true
	if res := mustCompare(t, baseline, current, policy); res.Cases != nil || res.Total().ID != "total:total" {
		t.Errorf("as one workload:\n%s", explain(res))
	}
}

func TestBlocks(t *testing.T) {
	steps := prompts(12, 100)
	baseline := transformer{}.runs(seeded(1), 3, steps)
	judge := func(factor float64, prefix string, rules ...Rule) *result.Result {
		policy := DefaultPolicy()
		policy.Rules = rules
		return mustCompare(t, baseline, slowIn(factor, func(name string, _ step) bool { return strings.HasPrefix(name, prefix) }).runs(seeded(2), 3, steps), policy)
	}
	named := func(pattern string) []*regexp.Regexp { return []*regexp.Regexp{regexp.MustCompile(pattern)} }
	budget := &result.Budget{Limit: 15_000, Unit: trace.Microseconds}
	for name, test := range map[string]struct {
		res   *result.Result
		leads string
	}{
		"operators that slow down together": {judge(1.4, "/layer.1/attention"), "block:/layer.1/attention"},
		"one operator":                      {judge(2, "/layer.1/mlp/Up"), "operator:/layer.1/mlp/Up"},
		"a whole layer":                     {judge(1.25, "/layer.2"), "block:/layer.2"},
		"ignored operators":                 {judge(1.4, "/layer.1/attention", Rule{Names: named("^/layer.1/attention/"), Ignore: new(true)}), ""},
		"a budget for a block":              {judge(1, "", Rule{Names: named("^/layer.1/mlp$"), Budget: budget}), "block:/layer.1/mlp"},
		"a budget for each operator":        {judge(1, "", Rule{Names: named("^/layer.1/"), Budget: budget}), ""},
	} {
		leads := slice.Where(test.res.Rows, func(r *result.Row) bool { return r.Level.Counts() && r.ExplainedBy == "" })
		if got := strings.Join(slice.Map(leads, func(r *result.Row) string { return r.ID }), " "); got != test.leads {
			t.Errorf("%s: the leads are %q, want %q", name, got, test.leads)
		}
	}
	res := judge(1.4, "/layer.1/attention")
	scores, block := rowByID(t, res, "operator:/layer.1/attention/Scores"), rowByID(t, res, "block:/layer.1/attention")
	if scores.Level != result.Fail || scores.Block != block.Name || block.Block != "/layer.1" || math.Abs(*block.Baseline.Share-1.0/6) > 0.01 {
		t.Errorf("got %+v in %+v", scores, block)
	}
}

func TestSizes(t *testing.T) {
	const mib = 1 << 20
	withWeights := func(seed int, bytes float64) []*trace.Run {
		runs := quiet.runs(seeded(seed), mixed(), 2)
		for _, run := range runs {
			run.Rows = append(run.Rows, &trace.Row{
				Scope: trace.Metric, Measure: trace.Bytes, Name: trace.Weights, Unit: trace.SizeUnit, Gating: trace.Advisory,
				Value: trace.Series{Samples: slices.Repeat([]float64{bytes}, run.Inferences)},
			})
		}
		return runs
	}
	all := []*regexp.Regexp{regexp.MustCompile("")}
	for name, test := range map[string]struct {
		from, to float64
		rules    []Rule
		want     result.Verdict
	}{
		"growth warns":                 {20 * mib, 23 * mib, nil, result.Warned},
		"within the threshold":         {20 * mib, 21.5 * mib, nil, result.Passed},
		"under 1 MiB":                  {0.1 * mib, 0.9 * mib, nil, result.Passed},
		"a rule fails it":              {20 * mib, 23 * mib, []Rule{{Kind: trace.Metric, Level: result.Fail}}, result.Failed},
		"a size budget is for sizes":   {20 * mib, 20 * mib, []Rule{{Names: all, Budget: &result.Budget{Limit: 16 * mib, Unit: trace.SizeUnit}}}, result.Failed},
		"a time budget is not for one": {20 * mib, 20 * mib, []Rule{{Names: all, Budget: &result.Budget{Limit: 1e6, Unit: trace.Microseconds}}}, result.Passed},
	} {
		policy := DefaultPolicy()
		policy.Rules = test.rules
		if res := mustCompare(t, withWeights(1, test.from), withWeights(2, test.to), policy); res.Verdict != test.want {
			t.Errorf("%s:\n%s", name, explain(res))
		}
	}
}

// BenchmarkCases judges the same number of inferences as one case and as fifty.
func BenchmarkCases(b *testing.B) {
	for _, n := range []int{1, 50} {
		var lengths []int
		for i := range n {
			lengths = append(lengths, 100+10*i)
		}
		baseline, current := transformer{}.runs(seeded(1), 5, prompts(1000/n, lengths...)), transformer{}.runs(seeded(2), 5, prompts(1000/n, lengths...))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				mustCompare(b, baseline, current, DefaultPolicy())
			}
		})
	}
}
