package classify

import (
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
		{"cudaStreamSynchronize", "", trace.Wait},
		{"hipDeviceSynchronize", "", trace.Wait},
	} {
		row := timed(trace.Operator, c.name, 1)
		row.Type = c.typ
		Run(&trace.Run{Rows: []*trace.Row{row}})
		if row.Role != c.want {
			t.Errorf("%q of type %q has the roles %q, want %q", c.name, c.typ, row.Role, c.want)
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
