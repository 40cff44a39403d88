package onnxruntime

import "testing"

func TestPackedBytes(t *testing.T) {
	matrix := func(elementType, shape string) *tensor {
		return &tensor{elementType: elementType, shape: shape, rank: 2}
	}
	bias := &tensor{elementType: "float", shape: "100", rank: 1}
	for _, test := range []struct {
		opType string
		inputs []*tensor
		want   float64
	}{
		{"MatMul", []*tensor{matrix("float", "7x30")}, 30 * 100 * 4},
		{"Gemm", []*tensor{matrix("float16", "7x30"), bias}, 30 * 100 * 2},
		{"DynamicQuantizeMatMul", []*tensor{matrix("float", "7x30"), bias}, 30 * 100},
		{"MatMul", []*tensor{matrix("float", "7x30"), matrix("float", "30x100")}, 0},
		{"MatMul", nil, 0},
		{"Relu", []*tensor{matrix("float", "7x30")}, 0},
	} {
		if got := packedBytes(test.opType, &signature{inputs: test.inputs, outputs: []*tensor{matrix("float", "7x100")}}); got != test.want {
			t.Errorf("%s of %d inputs: got %v, want %v", test.opType, len(test.inputs), got, test.want)
		}
	}
}
