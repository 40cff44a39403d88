package compare

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestGraphChanges(t *testing.T) {
	m := mixed()
	npu := m.edit(func(o *op) { o.Device = trace.NPU })
	hidden := func(partitions int) trace.Run { return trace.Run{AcceleratorOnly: true, Partitions: partitions} }
	fused := m.edit(func(o *op) { o.Type = "FusedConv" }, 4)
	relu := newOp("relu", "Relu", 300)
	partition := op{trace.Row{Scope: trace.Operator, Name: "partition", Unit: trace.Microseconds, Node: trace.Node{Device: trace.NPU}, Role: trace.Opaque}, 1000}
	onCPU := op{trace.Row{Scope: trace.Operator, Name: "gelu", Node: trace.Node{Type: "Gelu", Device: trace.CPU}, Unit: trace.Microseconds}, 10}
	half := model{partition}.scaled(0.5)[0]
	for _, c := range []struct {
		name              string
		baseline, current model
		runs              [2]trace.Run
		verdict           result.Verdict
		findings          string
	}{
		{name: "a small new operator", baseline: m, current: m.with(3, newOp("new", "Gelu", 100)), verdict: result.Passed},
		{name: "a heavy new operator", baseline: m, current: m.with(3, newOp("new", "Gelu", 300)), verdict: result.Failed, findings: "new-operators:fail"},
		{name: "a replacement of the same cost", baseline: m, current: m.without(3).with(3, newOp("new", "Gelu", 1000)), verdict: result.Passed},
		{name: "a removed operator", baseline: m, current: m.without(3), verdict: result.Passed},
		{name: "new work in a clearly faster model", baseline: m, current: m.scaled(1.3, 5).without(0).with(0, newOp("new", "Gelu", 100)), verdict: result.Warned},
		{name: "new operators in a clearly faster model", baseline: m, current: m.scaled(0.1, 0).with(3, newOp("new", "Gelu", 400)), verdict: result.Warned, findings: "new-operators:warn"},
		{name: "a fusion", baseline: m.with(5, relu), current: fused.scaled(1.25, 4), verdict: result.Passed},
		{name: "a fusion that costs more than its parts", baseline: m.with(5, relu), current: fused.scaled(1.7, 4), verdict: result.Failed},
		{name: "an unmarked fusion", baseline: m.with(5, relu), current: m.scaled(1.25, 4), verdict: result.Warned},
		{name: "a lost fusion", baseline: fused, current: m.with(5, newOp("relu", "Relu", 50)), verdict: result.Warned, findings: "lost-fusion:warn"},
		{name: "a lost fusion at no cost", baseline: fused.scaled(4.0/3, 4), current: m.with(5, relu), verdict: result.Warned, findings: "lost-fusion:warn"},
		{name: "a new transpose", baseline: m, current: m.with(5, newOp("t", "Transpose", 60)), verdict: result.Warned, findings: "conversions:warn"},
		{name: "a new quantize pair", baseline: m, current: m.with(5, newOp("q", "QuantizeLinear", 30), newOp("dq", "DequantizeLinear", 30)), verdict: result.Warned, findings: "conversions:warn"},
		{name: "a new transposed convolution", baseline: m, current: m.with(5, newOp("up", "ConvTranspose", 60)), verdict: result.Passed},
		{name: "a fallback", baseline: npu, current: npu.edit(func(o *op) { o.Device = trace.CPU }, 19), verdict: result.Failed, findings: "fallback:fail"},
		{name: "a fallback out of an opaque partition", baseline: model{partition}, current: model{half, onCPU, half},
			runs: [2]trace.Run{{Partitions: 1}, {Partitions: 2}}, verdict: result.Failed, findings: "fallback:fail partitions:warn"},
		{name: "vanished", baseline: npu, current: npu.without(0), runs: [2]trace.Run{hidden(1), hidden(1)}, verdict: result.Warned, findings: "vanished:warn"},
		{name: "vanished, with more partitions", baseline: npu, current: npu.without(0), runs: [2]trace.Run{hidden(1), hidden(2)}, verdict: result.Failed, findings: "vanished:fail partitions:warn"},
		{name: "replaced on an NPU", baseline: npu, current: npu.without(3).with(3, newOp("new", "Gelu", 900)), runs: [2]trace.Run{hidden(1), hidden(1)}, verdict: result.Passed},
		{name: "a shape", baseline: m, current: m.edit(func(o *op) { o.Shape = "9x9" }, 2), verdict: result.Warned, findings: "shape:warn"},
		{name: "a precision", baseline: m.edit(func(o *op) { o.Precision = "int8" }), current: m.edit(func(o *op) { o.Precision = "float" }), verdict: result.Warned, findings: "precision:warn"},
		{name: "a call count", baseline: m.edit(func(o *op) { o.Calls = 4 }, 2), current: m.edit(func(o *op) { o.Calls = 5 }, 2), verdict: result.Warned, findings: "calls:warn"},
		{name: "a device", baseline: m, current: m, runs: [2]trace.Run{{Facts: map[string]string{"device": "a"}}, {Facts: map[string]string{"device": "b"}}}, verdict: result.Warned, findings: "setup:warn"},
		{name: "no operators on one side", baseline: m, current: nil, verdict: result.Warned, findings: "unmeasured:warn"},
	} {
		t.Run(c.name, func(t *testing.T) {
			random, a, b := seeded(1), quiet, quiet
			if a.template, b.template = c.runs[0], c.runs[1]; c.current == nil {
				b.overhead = 10000
			}
			res := mustCompare(t, a.runs(random, c.baseline, 1), b.runs(random, c.current, 1), DefaultPolicy())
			if res.Verdict != c.verdict || findingsOf(res) != c.findings {
				t.Errorf("%s with %q, want %s with %q:\n%s", res.Verdict, findingsOf(res), c.verdict, c.findings, explain(res))
			}
			if slices.ContainsFunc(res.Findings, func(f result.Finding) bool { return f.Kind == result.Vanished }) && res.Total().Status == result.Improved {
				t.Error("vanished operators were announced as a speed-up")
			}
		})
	}
}

func TestNewConversionsAreAShareOfTheCurrentModel(t *testing.T) {
	random, m := seeded(1), uniform(10, 100)
	res := mustCompare(t, quiet.runs(random, m, 1), quiet.runs(random, m.with(5, newOp("t", "Transpose", 3000)), 1), DefaultPolicy())
	if text := explain(res); !strings.Contains(text, "take 75% of the model") {
		t.Error(text)
	}
}

func TestAFindingHasTheLevelThatThePolicyGivesIt(t *testing.T) {
	random := seeded(1)
	baseline, current := quiet.runs(random, mixed(), 1), quiet.runs(random, mixed().with(3, newOp("new", "Gelu", 300)), 1)
	for level, want := range map[result.Level]result.Verdict{result.Warn: result.Warned, result.Note: result.Passed, result.Off: result.Passed} {
		policy := DefaultPolicy()
		policy.Findings = map[result.FindingKind]result.Level{result.NewOperators: level}
		if res := mustCompare(t, baseline, current, policy); res.Verdict != want || (len(res.Findings) == 0) != (level == result.Off) {
			t.Errorf("%s: %s:\n%s", level, res.Verdict, explain(res))
		}
	}
}

func TestAFallbackInAnyRunCounts(t *testing.T) {
	random, npu := seeded(1), mixed().edit(func(o *op) { o.Device = trace.NPU })
	current := slices.Concat(quiet.runs(random, npu.edit(func(o *op) { o.Device = trace.CPU }, 3), 1), quiet.runs(random, npu, 2))
	if got := findingsOf(mustCompare(t, quiet.runs(random, npu, 3), current, DefaultPolicy())); got != "fallback:fail" {
		t.Errorf("findings: %q", got)
	}
}

func TestAColdTraceIsJudgedInCyclesAndFailsOnlyAsTheBaseline(t *testing.T) {
	inCycles := func(m model, basis trace.Basis) []*trace.Run {
		runs := quiet.runs(seeded(1), m, 1)
		runs[0].Basis = basis
		for _, row := range runs[0].Rows {
			row.Cycles = row.Value.Scale(1000)
		}
		return runs
	}
	for bases, want := range map[[2]trace.Basis]result.Verdict{{"", "cold"}: result.Warned, {"cold", ""}: result.Failed, {"cold", "cold"}: result.Failed} {
		res := mustCompare(t, inCycles(mixed(), bases[0]), inCycles(mixed().scaled(1.5, 2), bases[1]), DefaultPolicy())
		if res.Verdict != want || rowByID(t, res, "operator:op2").JudgedIn != trace.Cycles || (res.Total().Status == result.Ignored) != (bases[0] != bases[1]) {
			t.Errorf("%q:\n%s", bases, explain(res))
		}
	}
}

func named(names ...string) (m model) {
	for i, name := range names {
		m = append(m, newOp(name, "", float64(100+50*i)))
	}
	return m
}

func TestMatching(t *testing.T) {
	m := mixed()
	rename := func(o *op) { o.Name = "/new/" + o.Name }
	unnamed := m.edit(func(o *op) { o.Key, o.Shape = o.Type, "" })
	renumbered := unnamed.edit(rename).with(4, op{trace.Row{Scope: trace.Operator, Name: "extra", Key: "Conv", Node: trace.Node{Type: "Conv"}, Unit: trace.Microseconds}, 30})
	moved := m.edit(rename, 3)
	moved[3], moved[9] = moved[9], moved[3]
	for _, c := range []struct {
		name              string
		baseline, current model
		rename            map[string]string
		added, removed    string
	}{
		{name: "a plain rename", baseline: m, current: m.edit(rename, 3, 4)},
		{name: "everything renamed", baseline: m, current: m.edit(rename)},
		{name: "renamed and moved", baseline: m, current: moved},
		{name: "another shape is another operator", baseline: m, current: m.edit(func(o *op) { o.Name, o.Shape = "other", "7x7" }, 3), added: "other", removed: "op3"},
		{name: "without shapes, so is another order of time", baseline: uniform(4, 1000), current: uniform(4, 1000).scaled(0.1, 2).edit(rename, 2), added: "/new/op2", removed: "op2"},
		{name: "a node among unnamed ones", baseline: unnamed, current: renumbered, added: "extra"},
		{name: "a new counter", baseline: named("a", "conv_12"), current: named("a", "conv_15")},
		{name: "a new hash", baseline: named("a", "k_0123456789abcdef_x"), current: named("a", "k_fedcba9876543210_x")},
		{name: "numbered siblings stay apart", baseline: named("mul_1", "mul_2"), current: named("mul_1", "mul_3"), added: "mul_3", removed: "mul_2"},
		{name: "no type, no guess", baseline: named("a", "b"), current: named("a", "c"), added: "c", removed: "b"},
		{name: "the user's rename", baseline: named("a", "b"), current: named("a", "c"), rename: map[string]string{"b": "c"}},
		{name: "repeats by order", baseline: named("a", "b", "a"), current: named("a", "b", "a")},
		{name: "a repeat fewer", baseline: named("a", "b", "a", "c", "a"), current: named("a", "b", "a", "c", "a").without(0), removed: "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			random, policy := seeded(1), DefaultPolicy()
			policy.Rename = c.rename
			res := mustCompare(t, quiet.runs(random, c.baseline, 1), quiet.runs(random, c.current, 1), policy)
			// A wrong partner would show as a change.
			got := [4]string{operatorsWith(res, result.Added), operatorsWith(res, result.Removed), operatorsWith(res, result.Regressed), operatorsWith(res, result.Improved)}
			if got != [4]string{c.added, c.removed} {
				t.Errorf("added, removed, regressed, improved: %q", got)
			}
		})
	}
}

func TestARenamedOperatorIsStillJudged(t *testing.T) {
	random := seeded(1)
	current := mixed().scaled(1.4, 8).edit(func(o *op) { o.Name = "renamed" }, 8)
	row := rowByID(t, mustCompare(t, quiet.runs(random, mixed(), 1), quiet.runs(random, current, 1), DefaultPolicy()), "operator:renamed")
	if row.Status != result.Regressed || row.Was != "op8" {
		t.Errorf("%s, was %q", row.Status, row.Was)
	}
}

func TestTwoModelsAreJudgedOnlyOnTheirTotals(t *testing.T) {
	random, policy := seeded(1), DefaultPolicy()
	other := uniform(20, 600).edit(func(o *op) { o.Name = "other " + o.Name })
	baseline, current := quiet.runs(random, uniform(20, 500), 1), quiet.runs(random, other, 1)
	if _, err := Compare(baseline, current, policy); !errors.Is(err, ErrNothingInCommon) {
		t.Errorf("got %v", err)
	}
	ends := newOp("Output", "", 5000)
	if _, err := Compare(quiet.runs(random, named("a").with(1, ends), 1), quiet.runs(random, named("b").with(1, ends), 1), policy); !errors.Is(err, ErrNothingInCommon) {
		t.Errorf("with only the output in common: %v", err)
	}
	policy.TotalsOnly = true
	if res := mustCompare(t, baseline, current, policy); res.Total().Status != result.Regressed || operatorsWith(res, result.Regressed) != "" {
		t.Errorf("totals only:\n%s", explain(res))
	}
}

func BenchmarkHalfRenamed(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			random, m, half := seeded(1), uniform(n, 50), 0
			current := m.edit(func(o *op) {
				if half++; half > n/2 {
					o.Name = "renamed " + o.Name
				}
			})
			baseline, now := quiet.runs(random, m, 1), quiet.runs(random, current, 1)
			for b.Loop() {
				mustCompare(b, baseline, now, DefaultPolicy())
			}
		})
	}
}

func TestEveryFindingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range FindingKinds() {
		if !strings.Contains(string(page), "`"+string(kind)+"`") {
			t.Errorf("docs/reference/findings.md does not describe the finding `%s`", kind)
		}
	}
}
