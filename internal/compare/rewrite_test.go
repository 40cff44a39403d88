package compare

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// classifier is a synthetic model of eight fused convolutions and a Softmax. Its layers have width,
// 2*width... channels; its input and output are the same for any width.
func classifier(width int) (m model) {
	shape := "1x3x32x32"
	add := func(name, opType, output string, time float64) {
		o := newOp(name, opType, time)
		o.Shape, o.Precision, o.Provider, o.Device = shape+" -> "+output, "float", "CPU", trace.CPU
		m, shape = append(m, o), output
	}
	for i := range 8 {
		add(fmt.Sprintf("/conv%d/Conv", i), "FusedConv", fmt.Sprintf("1x%dx16x16", width*(i+1)), 1000)
	}
	add("/Softmax", "Softmax", "1x10", 200)
	return m
}

// rewritten renames every operator, and turns each convolution into one operator of each type.
func (m model) rewritten(factor float64, types ...string) (out model) {
	for i, o := range m {
		if o.Type != "FusedConv" {
			o.Name = fmt.Sprint("node", i)
			out = append(out, o)
			continue
		}
		for k, opType := range types {
			part := o
			part.Name, part.Type, part.time = fmt.Sprint("node", i, "_", opType), opType, o.time*factor*when(k > 0, 0.01)
			out = append(out, part)
		}
	}
	return out
}

func TestRewrites(t *testing.T) {
	base := classifier(7)
	slowSoftmax := base.rewritten(0.5, "QLinearConv", "DequantizeLinear").edit(func(o *op) { o.Type, o.time = "QLinearSoftmax", 1000 }, 16)
	wider := base.rewritten(1, "FusedConv").edit(func(o *op) { o.Shape, o.time = "1x21x16x16 -> 1x99x16x16", 1500 }, 3)
	for name, test := range map[string]struct {
		baseline, current model
		verdict           result.Verdict
		cause, findings   string
	}{
		"a slower quantization": {
			base, base.rewritten(3, "ConvInteger", "DynamicQuantizeLinear"), result.Failed,
			"^The model was quantized dynamically: 9 operators became 17. `ConvInteger` takes 3.0× as long as `FusedConv` did", "rewrite:warn conversions:note new-operators:note"},
		"a faster one passes, and names its slower type": {
			base, slowSoftmax, result.Passed, "^The model was quantized: .* `QLinearSoftmax` takes 5.0× as long as `Softmax` did", "rewrite:note conversions:note"},
		"quantization undone":         {base.rewritten(0.5, "QLinearConv"), base, result.Failed, "^The model is no longer quantized", ""},
		"less optimized":              {base, base.rewritten(1.5, "Conv", "Relu"), result.Failed, "^The graph is less fused.* a fusion was lost in 8 operators", ""},
		"slower within the threshold": {base, base.rewritten(1.06, "Conv", "Relu"), result.Warned, "^The graph is less fused", ""},
		"more optimized":              {base.rewritten(1.5, "Conv", "Relu"), base, result.Passed, "^The graph is more fused", ""},
		"another precision": {
			base, base.edit(func(o *op) { o.Precision, o.time = "float16", 2*o.time }), result.Failed, "^The precision went from `float` to `float16`", "rewrite:warn precision:note uniform:note"},
		"another provider": {
			base, base.edit(func(o *op) { o.Provider, o.time = "XNNPACK", o.time/2 }), result.Passed, "^The provider went from `CPU` to `XNNPACK`.$", "rewrite:note"},
		"a fallback still fails": {
			base.edit(func(o *op) { o.Provider, o.Device = "QNN", trace.NPU }), base, result.Failed, "^The provider went from `QNN` to `CPU`", "fallback:fail rewrite:note"},
		"quantized under the same names, with other shapes": {
			base, base.edit(func(o *op) { o.Type, o.Shape, o.time = "QLinear"+o.Type, "4"+o.Shape+"0", 2*o.time }), result.Failed, "^The model was quantized", ""},
		"only renamed":           {base, base.rewritten(1, "FusedConv"), result.Passed, "^$", "rewrite:note"},
		"renamed, and one wider": {base, wider, result.Failed, "^`node3_FusedConv` now produces `1x99x16x16` instead of `1x28x16x16`", "shape:warn rewrite:note"},
	} {
		shaped := quiet
		shaped.template.Case.Input = "1x3x32x32"
		res := mustCompare(t, shaped.runs(seeded(1), test.baseline, 3), shaped.runs(seeded(2), test.current, 3), DefaultPolicy())
		if res.Verdict != test.verdict || !regexp.MustCompile(test.cause).MatchString(causeOf(res)) || test.findings != "" && findingsOf(res) != test.findings {
			t.Errorf("%s: %s (%s)\n%s", name, causeOf(res), findingsOf(res), explain(res))
		}
	}
}

func TestAnotherModelIsNoRewrite(t *testing.T) {
	base := classifier(7)
	for name, other := range map[string]model{
		"the same input and output": classifier(11).rewritten(2, "Conv"),
		"another output":            base.rewritten(2, "Conv").edit(func(o *op) { o.Shape = "1x56x16x16 -> 1x1000" }, 8),
		"another input":             base.rewritten(2, "Conv").edit(func(o *op) { o.Shape = "1x80x50 -> 1x7x16x16" }, 0),
	} {
		if _, err := Compare(quiet.runs(seeded(1), base, 2), quiet.runs(seeded(2), other, 2), DefaultPolicy()); !errors.Is(err, ErrNothingInCommon) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAShallowerModelIsNoRewrite(t *testing.T) {
	withWeights := func(m model, bytes float64) []*trace.Run {
		runs := quiet.runs(seeded(1), m, 1)
		runs[0].Rows = append(runs[0].Rows, &trace.Row{Scope: trace.Metric, Name: trace.Weights, Unit: trace.SizeUnit, Value: trace.Series{Samples: []float64{bytes}}})
		return runs
	}
	if _, err := Compare(withWeights(classifier(7), 3e6), withWeights(classifier(7).rewritten(0.3, "MatMul", "Add"), 1e6), DefaultPolicy()); !errors.Is(err, ErrNothingInCommon) {
		t.Errorf("got %v", err)
	}
}

func TestASlowerRewriteIsNeverJudgedMoreMildly(t *testing.T) {
	baseline, worst := quiet.runs(seeded(1), classifier(7), 3), 0
	for factor := 0.5; factor < 3; factor *= 1.04 {
		res := mustCompare(t, baseline, quiet.runs(seeded(2), classifier(7).rewritten(factor, "QLinearConv", "DequantizeLinear"), 3), DefaultPolicy())
		rank := result.Level(res.Verdict).Rank()
		if rank < worst {
			t.Fatalf("milder at %.2f:\n%s", factor, explain(res))
		}
		worst = rank
	}
	if worst != result.Fail.Rank() {
		t.Error("it never failed")
	}
}

func TestAPolicyCanStillFailASymptom(t *testing.T) {
	policy := DefaultPolicy()
	policy.Findings = map[result.FindingKind]result.Level{result.NewConversions: result.Fail}
	res := mustCompare(t, quiet.runs(seeded(1), classifier(7), 3), quiet.runs(seeded(2), classifier(7).rewritten(0.5, "QLinearConv", "DequantizeLinear"), 3), policy)
	if res.Verdict != result.Failed || res.Findings[0].Symptom {
		t.Error(explain(res))
	}
}
