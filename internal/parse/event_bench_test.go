package parse

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// ortProfile returns a synthetic profile, laid out as ONNX Runtime does it. Node i takes
// i%50+1 microseconds, and 100 more in odd inferences.
func ortProfile(nodes, inferences int) []byte {
	const event = `{"cat" : "%s","pid" :4021,"tid" :4021,"dur" :%d,"ts" :%d,"ph" : "X","name" :"%s","args" : {%s}},` + "\n"
	out, clock := []byte("[\n"), 0
	for inference := range inferences {
		start := clock
		for i := range nodes {
			args := []string{
				`"thread_scheduling_stats" : ""`, `"op_name" : "MatMul"`, `"provider" : "CPUExecutionProvider"`,
				fmt.Sprintf(`"node_index" : "%d"`, i), fmt.Sprintf(`"output_size" : "%d"`, 768<<(i%9)),
				`"activation_size" : "393216"`, `"parameter_size" : "2359296"`,
				`"input_type_shape" : [{"float":[1,128,768]},{"float":[768,768]}]`, `"output_type_shape" : [{"float":[1,128,768]}]`,
			}
			rand.New(rand.NewPCG(1, uint64(i))).Shuffle(len(args), func(a, b int) { args[a], args[b] = args[b], args[a] })
			dur := i%50 + 1 + inference%2*100
			out = fmt.Appendf(out, event, "Node", dur, clock+2, fmt.Sprintf("/encoder/layer.%d/MatMul_kernel_time", i), strings.Join(args, ","))
			clock += dur + 2
		}
		out = fmt.Appendf(out, event, "Session", clock+3-start, start, "model_run", "")
		clock += 20
	}
	return append(bytes.TrimSuffix(out, []byte(",\n")), "\n]\n"...)
}

// pytorchTrace returns a synthetic trace in which each operator holds another, which launches a kernel.
func pytorchTrace(operators, steps int) []byte {
	const event = `  {
    "ph": "X", "cat": "%s", "name": "%s", "pid": 77, "tid": %d,
    "ts": %d.125, "dur": %d.250,
    "args": {
      "External id": %[6]d, "correlation": %[6]d, "Input Dims": [[8, 768], [768, 768], []]
    }
  },
`
	out, clock := []byte(`{"schemaVersion": 1, "traceEvents": [`+"\n"), 4_200_000_000_000
	for step := range steps {
		out = fmt.Appendf(out, event, "user_annotation", fmt.Sprint("ProfilerStep#", step), 77, clock, 30*operators-1, 0)
		for i := range operators {
			id := step*operators + i
			out = fmt.Appendf(out, event, "cpu_op", fmt.Sprint("aten::outer", i%40), 77, clock, 25, id)
			out = fmt.Appendf(out, event, "cpu_op", fmt.Sprint("aten::inner", i%40), 77, clock+2, 20, id)
			out = fmt.Appendf(out, event, "cuda_runtime", "cudaLaunchKernel", 77, clock+5, 6, id)
			out = fmt.Appendf(out, event, "kernel", fmt.Sprint("void gemm<float, 128>(Params) ", i%40), 7, clock+900, 28, id)
			clock += 30
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",\n")), "\n]}\n"...)
}

func benchmarkEvents(b *testing.B, data []byte) {
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read("f", bytes.NewReader(data), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkONNXRuntime(b *testing.B) { benchmarkEvents(b, ortProfile(500, 200)) }
func BenchmarkPyTorch(b *testing.B)     { benchmarkEvents(b, pytorchTrace(2000, 20)) }
