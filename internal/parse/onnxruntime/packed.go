package onnxruntime

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ONNX Runtime packs the constant matrix of a multiplication when it loads the model. The profile then
// lists neither that input nor its size, although such matrices are most of a transformer's weights.

var (
	floatProducts = []string{"MatMul", "FusedMatMul", "Gemm", "FusedGemm"}
	byteProducts  = []string{"MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul", "QLinearMatMul", "QGemm"}
)

// packedBytes returns the size of the matrix that a multiplication's signature leaves out, going by the
// last dimensions of its input and output. It is 0 if no matrix is missing.
func packedBytes(opType string, sig *signature) float64 {
	isMatrix := func(t *tensor) bool { return t.rank > 1 }
	isFloat := slices.Contains(floatProducts, opType)
	if !isFloat && !slices.Contains(byteProducts, opType) || len(sig.inputs) == 0 || len(sig.outputs) == 0 ||
		!isMatrix(sig.inputs[0]) || slices.ContainsFunc(sig.inputs[1:], isMatrix) || sig.outputs[0].rank != sig.inputs[0].rank {
		return 0
	}
	width := func(t *tensor) float64 { return trace.Elements(t.shape[strings.LastIndexByte(t.shape, 'x')+1:]) }
	bytes := width(sig.inputs[0]) * width(sig.outputs[0])
	if isFloat {
		bytes = bytesIn(bytes, sig.inputs[0].elementType)
	}
	return min(bytes, 1<<sizeBits)
}
