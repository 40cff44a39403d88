package classify

import (
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func timed(scope trace.Scope, name string, samples ...float64) *trace.Row {
	return &trace.Row{Scope: scope, Name: name, Unit: trace.Microseconds, Value: trace.Series{Samples: samples}}
}

func TestRolesFollowFromNamesAndTypes(t *testing.T) {
	for _, c := range []struct {
		name, typ string
		want      trace.Role
	}{
		{"/stem/Conv", "Conv", 0},
		{"Input", "", trace.Boundary},
		{"Output", "", trace.Boundary},
		{"/attn/Transpose_1", "", trace.Conversion},
		{"n1", "DequantizeLinear", trace.Conversion | trace.Quantized},
		{"Reformatting CopyNode for Input Tensor 0", "", trace.Conversion},
		{"aten::permute", "", trace.Conversion},
		{"/up/ConvTranspose", "", 0},
		{"/cast_block/MatMul", "", 0},
		{"/attn/Transpose_1", "MatMul", 0},
		{"Broadcast", "", 0},
		{"n2", "FusedConv", trace.Fusion},
		{"conv1 + relu1", "", trace.Fusion},
		{"stem.weight + QuantizeLinear_3 + Conv_5", "", trace.Fusion},
		{"/stem/Conv + /pool/_input_quantizer/QuantizeLinear", "", trace.Fusion},
		{"/a/Transpose + /a/QuantizeLinear", "", trace.Fusion | trace.Conversion},
		{"Conv_1 || Cast_2", "", 0},
		{"PWN(Cast_1, PWN(Mul_2))", "", 0},
		{"PWN(Cast_1)", "", trace.Conversion},
		{"{ForeignNode[/a/Cast.../b/Transpose]}", "", 0},
		{"__myl_CastMulAdd_myl0_3", "", 0},
		{"__myl_ReshTranCast_myl0_4", "", trace.Conversion},
		{"Reformatting CopyNode for Input Tensor 0 to /stem/Conv + /stem/Relu", "", trace.Conversion},
		{"conv1 + relu1 input reformatter 0", "", trace.Conversion},
		{"quantized::linear", "", 0},
		{"quantized_decomposed::quantize_per_tensor", "", trace.Conversion},
		{"aten::conv_transpose2d", "", 0},
		{"up", "TRANSPOSE_CONV", 0},
		{"cudaStreamSynchronize", "", trace.Wait | trace.Sync},
		{"hipDeviceSynchronize", "", trace.Wait | trace.Sync},
	} {
		row := timed(trace.Operator, c.name, 1)
		row.Type = c.typ
		Run(&trace.Run{Rows: []*trace.Row{row}})
		if row.Role != c.want {
			t.Errorf("%q of type %q has the roles %q, want %q", c.name, c.typ, row.Role, c.want)
		}
	}
}

func TestRolesFromAnOlderBaselineAreCorrected(t *testing.T) {
	conv, reformat := timed(trace.Operator, "w + QuantizeLinear_3 + Conv_5", 1), timed(trace.Operator, "Reformatting CopyNode for Input Tensor 0 to a + b", 1)
	conv.Role, reformat.Role = trace.Conversion|trace.Fusion, trace.Conversion|trace.Fusion
	Run(&trace.Run{Rows: []*trace.Row{conv, reformat}})
	if conv.Role != trace.Fusion || reformat.Role != trace.Conversion {
		t.Errorf("the convolution has the roles %q, and the copy %q", conv.Role, reformat.Role)
	}
}

func TestFamilies(t *testing.T) {
	const quantized, dynamic = trace.Quantized, trace.Quantized | trace.DynamicScale
	for _, c := range []struct {
		family, types string
		roles         trace.Role
	}{
		{"Conv", "Conv NhwcConv", 0},
		{"Conv", "FusedConv NhwcFusedConv", trace.Fusion},
		{"Conv", "ConvInteger QLinearConv", quantized},
		{"ConvTranspose", "ConvTranspose", 0},
		{"MatMul", "MatMul Gemm TransposeMatMul", 0},
		{"MatMul", "FusedGemm FusedMatMul", trace.Fusion},
		{"MatMul", "QGemm MatMulInteger MatMulIntegerToFloat QLinearMatMul MatMulNBits MatMulBnb4", quantized},
		{"MatMul", "DynamicQuantizeMatMul", dynamic},
		{"LSTM", "DynamicQuantizeLSTM", dynamic},
		{"Softmax", "QLinearSoftmax", quantized},
		{"Attention", "QAttention QOrderedAttention", quantized},
		{"Gather", "GatherBlockQuantized", quantized},
		{"LayerNormalization", "SkipLayerNormalization SimplifiedLayerNormalization SkipSimplifiedLayerNormalization RMSNormalization", 0},
		{"Gelu", "Gelu BiasGelu FastGelu QuickGelu", 0},
		{"Add", "BiasAdd", 0},
		{"QuantizeLinear", "QuantizeLinear", trace.Conversion | quantized},
		{"DequantizeLinear", "DequantizeLinear", trace.Conversion | quantized},
		{"DynamicQuantizeLinear", "DynamicQuantizeLinear", trace.Conversion | dynamic},
		{"QUANTIZE", "QUANTIZE", trace.Conversion | quantized},
		{"QNN_0", "QNN_0", 0},
		{"Integer", "Integer", 0},
		{"Bias", "Bias", 0},
	} {
		for opType := range strings.FieldsSeq(c.types) {
			row := timed(trace.Operator, "n", 1)
			row.Type = opType
			for range 2 { // a baseline is classified again when it is opened
				Run(&trace.Run{Rows: []*trace.Row{row}})
				if row.Family != c.family || row.Role != c.roles {
					t.Errorf("%s is a %s with the roles %q, want a %s with %q", opType, row.Family, row.Role, c.family, c.roles)
				}
			}
		}
	}
}

func TestMeasures(t *testing.T) {
	in := func(unit string) *trace.Row {
		row := timed(trace.Metric, "m", 1)
		row.Unit = unit
		return row
	}
	for _, c := range []struct {
		row             *trace.Row
		acceleratorOnly bool
		want            trace.Measure
	}{
		{timed(trace.Operator, "a", 1), false, trace.HostTime},
		{timed(trace.Operator, "a", 1), true, trace.DeviceTime},
		{timed(trace.Kernel, "k", 1), false, trace.DeviceTime},
		{timed(trace.Metric, "load", 1), true, trace.HostTime},
		{&trace.Row{Scope: trace.Operator, Cycles: trace.Series{Samples: []float64{1}}}, true, trace.ClockCycles},
		{in("bytes"), false, trace.Bytes},
		{in("toks/sec"), false, trace.Rate},
		{in("%"), false, trace.Number},
	} {
		Run(&trace.Run{AcceleratorOnly: c.acceleratorOnly, Rows: []*trace.Row{c.row}})
		if c.row.Measure != c.want {
			t.Errorf("%s %q in %q measures %q, want %q", c.row.Scope, c.row.Name, c.row.Unit, c.row.Measure, c.want)
		}
	}
}
