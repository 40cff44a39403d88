package baseline

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// frozen returns the file of a released version. These must never be edited: users have committed
// ones like them.
func frozen(tb testing.TB, version int) []byte {
	tb.Helper()
	data, err := os.ReadFile(fmt.Sprintf("testdata/version%d.json", version))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func TestVersion1(t *testing.T) {
	runs := decode(t, frozen(t, 1))
	rows := runs[0].Rows
	want := &trace.Row{
		Scope: trace.Operator, Name: "/stem/Conv_3", Key: "/stem/Conv", Unit: "us", Node: trace.Node{Type: "Conv", Family: "Conv", Provider: "QNN", Device: trace.NPU, Partition: "graph 1", Shape: "1x8", Precision: "uint8", Calls: 2, Attrs: map[string]string{"fused": "Relu"}},
		Role: trace.Opaque, Measure: trace.DeviceTime,
		Derived: true, Starts: []float64{0, 1.5}, Value: trace.Series{Samples: []float64{10, 10.5, 11}},
		Cycles: trace.Series{Samples: []float64{10000, 10500, 11000}},
	}
	equal(t, "the operator", rows[1], want)
	equal(t, "the host's call", []any{rows[2].Role, rows[2].Gating}, []any{trace.HostCall, trace.Informative})
	equal(t, "the rate", []any{rows[3].Measure, rows[3].Workload}, []any{trace.Rate, trace.Workload{PromptTokens: trace.NewAmount(21, 21, 21)}})
	equal(t, "runs, unsplit", []any{len(runs), runs[0].Unsplit, runs[1].Unsplit}, []any{2, true, true})
	equal(t, "the runs once they are saved again", decode(t, encode(t, runs...)), runs)
}

func TestVersion1Texts(t *testing.T) {
	run := decode(t, []byte(`{"format":"optrace-gate baseline","schema_version":1,"runs":[
{"format":"synthetic","basis":"the fastest inference alone","rows":[
{"kind":"total","name":"sum of layers","mean":1,"unit":"us","value":{"samples":[1]}},
{"kind":"metric","name":"query","mean":1,"unit":"us","attributes":{"grows with":"tokens"},"value":{"samples":[1]},
 "workload":"3 to 9 prompt tokens (5.5 on average) + 5 generated tokens"}]}]}`))[0]
	equal(t, "basis, role", []any{run.Basis, run.Rows[0].Role}, []any{trace.FastestInference, trace.Summed})
	equal(t, "attributes", len(run.Rows[1].Attrs), 0)
	equal(t, "links", run.Rows[1].Links, trace.Links{
		Scaling:  trace.Scaling{Kind: trace.GrowsWith, Count: "tokens"},
		Workload: trace.Workload{PromptTokens: trace.NewAmount(3, 9, 5.5), GeneratedTokens: trace.NewAmount(5, 5, 5)},
	})
}

func TestVersion2(t *testing.T) {
	runs := decode(t, frozen(t, 2))
	prefill, steps, encoder := runs[0].Cases[0], runs[0].Cases[1], runs[1]
	equal(t, "runs, cases, the session's rows", []int{len(runs), len(runs[0].Cases), len(runs[0].Rows)}, []int{3, 2, 0})
	equal(t, "prefill", prefill.Case, trace.Case{Model: "decoder", Phase: trace.Prefill, Input: "1x16, 1x2x0x8"})
	equal(t, "warmup", []any{prefill.Warmup, steps.Warmup, steps.Dropped, steps.Kept}, []any{0, 1, []float64{90}, []int{0, 1, 2, 4, 5}})
	equal(t, "positions", steps.Inputs, []string{"1x1, 1x2x17x8", "1x1, 1x2x18x8", "1x1, 1x2x19x8", "1x1, 1x2x21x8", "1x1, 1x2x22x8"})
	equal(t, "weights", steps.Rows[2], &trace.Row{
		Scope: trace.Metric, Measure: trace.Bytes, Name: trace.Weights, Unit: trace.SizeUnit, Gating: trace.Advisory,
		Value: trace.Series{Samples: slices.Repeat([]float64{23068672}, 5)},
	})
	equal(t, "repeated inputs", encoder.Inputs, []string{"1x8", "1x64", "1x8"})
	equal(t, "roles", encoder.Rows[1].Role, trace.Conversion|trace.Quantized|trace.DynamicScale)
	equal(t, "unsplit", []bool{runs[0].Unsplit, encoder.Unsplit, runs[2].Unsplit}, []bool{false, false, true})
	equal(t, "links", runs[2].Rows[0].Links, trace.Links{
		Scaling:  trace.Scaling{Kind: trace.RateOver, Count: "tokens"},
		Workload: trace.Workload{PromptTokens: trace.NewAmount(3, 9, 5.5), GeneratedTokens: trace.NewAmount(5, 5, 5)},
	})
	if again := encode(t, runs...); Version == 2 && !bytes.Equal(again, frozen(t, 2)) {
		t.Errorf("version 2 is now written as\n%s", again)
	}
}

// damage is an edit of a frozen file, and a part of the error that it must give.
type damage struct{ old, new, want string }

func testRefusals(t *testing.T, good []byte, damages []damage) {
	t.Helper()
	for _, c := range damages {
		_, err := Decode("b.json", strings.NewReader(strings.Replace(string(good), c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s gives %v, want %s", c.new, err, c.want)
		}
	}
	for n := range len(bytes.TrimSpace(good)) {
		if _, err := Decode("b.json", bytes.NewReader(good[:n])); err == nil || n > 0 && !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}

func TestRefusalsInVersion1(t *testing.T) {
	const newMember = "it says version 1, but has a member of version 2"
	testRefusals(t, frozen(t, 1), []damage{
		{`"schema_version": 1`, `"schema_version": 3, "more": true`, "b.json: the baseline has format version 3, which is newer"},
		{`"schema_version": 1`, `"schema_version": 0`, "b.json:3: the baseline is damaged: its version"},
		{`"schema_version": 1,`, ``, "it lacks its format, its version or its runs"},
		{`[10,10.5,11]`, `[10,null,11]`, `b.json:7: the baseline is damaged: "samples" has a value of the wrong kind`},
		{`[10,10.5,11]`, `[10,NaN,11]`, "b.json:7: the baseline is damaged: it is not valid JSON"},
		{`[10,10.5,11]`, `[10,1e999,11]`, "b.json:7: "},
		{`[10,10.5,11]`, `[10,20.5,11]`, `b.json:7: the baseline is damaged: the row "/stem/Conv_3" has a mean that is not`},
		{`[10000,`, `[-10000,`, "cannot be a measurement"},
		{`"kind":"operator"`, `"kind":"type"`, `unknown kind "type"`},
		{`21 prompt tokens`, `21 apples`, `unknown workload "21 apples"`},
		{`"opaque"`, `"opaqe"`, `b.json:7: the baseline is damaged: it has the unknown member "opaqe"; upgrade optrace-gate if a newer one saved it`},
		{`"opaque":true`, `"opaque":true,"opaque":true`, "b.json:7: "},
		{`"kept":[0,2,4]`, `"kept":[0,2,5]`, `"kept" that does not fit`},
		{`"inferences":5`, `"inferences":-5`, "out of range"},
		{`"rows":[`, `"rows":[null,`, "a row that is null"},
		{`"runs": [`, `"runs": [null,`, "its runs"},
		{`{"kind":"operator"`, "<<<<<<< HEAD\n" + `{"kind":"operator"`, "b.json:7: the baseline is damaged: it has an unresolved merge conflict"},
		{"]\n}\n", "]\n}\n{}", "more follows its end"},
		{`"Relu"`, `"` + strings.Repeat("x", 2*maxRowBytes) + `"`, "b.json: a row of the baseline is longer than the limit"},
		{`"opaque":true`, `"roles":["opaque"]`, "b.json:7: the baseline is damaged: " + newMember},
		{`"samples":[1234567]`, `"constant":1234567,"count":1`, newMember},
		{`"inferences":5`, `"inferences":5,"unsplit":false`, newMember},
		{`"inferences":5`, `"inferences":5,"cases":null`, newMember},
		{`"schema_version": 1`, `"schema_version": 2`, "b.json:7: the baseline is damaged: it says version 2, but has a member of version 1"},
	})
}

func TestRefusalsInVersion2(t *testing.T) {
	const badInputs = `"inputs" that do not fit its samples`
	const row = `{"kind":"total","name":"t","mean":1,"unit":"us","value":{"samples":[1]}}`
	testRefusals(t, frozen(t, 2), []damage{
		{`"schema_version": 2`, `"schema_version": 1`, "it says version 1, but has a member of version 2"},
		{`"phase":"decode"`, `"phase":"draft"`, `unknown phase "draft"`},
		{`"1x1, 1x2x17x8",`, ``, badInputs},
		{`"order":[0,1,0]`, `"order":[0,1]`, badInputs},
		{`"order":[0,1,0]`, `"order":[0,2,0]`, badInputs},
		{`"order":[0,1,0]`, `"order":[0,-1,0]`, badInputs},
		{`"order":[0,1,0]`, `"order":[0,0.5,0]`, badInputs},
		{`"order":[0,1,0]`, `"order":[0,null,0]`, `"order" has a value of the wrong kind`},
		{`"phase":"prefill"`, `"cases":[{"rows":[` + row + `]}]`, "b.json:6: the baseline is damaged: a case has cases of its own"},
		{`"cases":[`, `"cases":[null,`, "a case that is null"},
		{`"cases":[`, `"cases":[{},`, "holds no measurement"},
		{`"runs": [`, `"runs": [{"cases":[]},`, "holds no measurement"},
		{`"cases":[`, `"rows":[` + row + `],"cases":[`, `"cases" together with`},
		{`"cases":[`, `"unsplit":true,"cases":[`, `"cases" together with`},
		{`"count":5`, `"count":2000000000`, "out of range"},
		{`"count":5`, `"count":0`, "out of range"},
		{`"count":5`, `"count":5,"samples":[23068672]`, `both "samples" and a "constant"`},
		{`"constant":23068672`, `"constant":null`, "a mean that is not"},
		{`"quantized"`, `"quantised"`, `unknown role "quantised"`},
		{`"measure":"bytes"`, `"measure":"bits"`, `unknown measure "bits"`},
		{`"gating":"advisory"`, `"gating":"soft"`, `unknown gating "soft"`},
		{`"rate over"`, `"falls with"`, `unknown scaling "falls with"`},
		{`"min":3`, `"min":30`, "out of range"},
	})
}
