package parse_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

func benchmarkRead(b *testing.B, data []byte) {
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse.Read("f", bytes.NewReader(data), parse.Options{}); err != nil {
			b.Fatal(err)
		}
	}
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

func BenchmarkONNXRuntime(b *testing.B) { benchmarkRead(b, parsetest.ORTProfile(500, 200)) }

// BenchmarkONNXRuntimeShapes has thread statistics that differ in every event.
func BenchmarkONNXRuntimeShapes(b *testing.B) {
	for _, shapes := range []int{1, 50, 1000} {
		lengths := make([]int, 1000)
		for i := range lengths {
			lengths[i] = 8 + i%shapes
		}
		b.Run(fmt.Sprint(shapes), func(b *testing.B) { benchmarkRead(b, parsetest.ORTProfileOfLengths(100, lengths)) })
	}
}

func BenchmarkPyTorch(b *testing.B) { benchmarkRead(b, pytorchTrace(2000, 20)) }

// qnnCSVOf returns a provider's file of 100 operators.
func qnnCSVOf(inferences int) []byte {
	text := []byte("Msg Timestamp,Message,Time,Unit of Measurement,Timing Source,Event Level,Event Identifier\n")
	for i := range inferences {
		text = fmt.Appendf(text, "0,BACKEND,%d,CYCLES,BACKEND,ROOT,%s\n", 100*(20000+i), "Accelerator (execute) time (cycles)")
		for op := range 100 {
			text = fmt.Appendf(text, "0,NODE,%d,CYCLES,BACKEND,SUB-EVENT,/encoder/layer.%d/Conv_token_%[2]d_2:OpId_%[2]d (cycles)\n", 20000+i, op)
		}
		text = fmt.Appendf(text, "0,BACKEND,900,US,BACKEND,ROOT,%s\n0,EXECUTE,1200,US,BACKEND,ROOT,%s\n", "Accelerator (execute) time", "QNN (execute) time")
	}
	return text
}

func plainTableOf(inferences int) []byte {
	text := []byte("name,iteration,duration_us\n")
	for i := range 100 * inferences {
		text = fmt.Appendf(text, "/encoder/layer.%d/Conv,%d,%d.25\n", i%100, i/100, 20+i%7)
	}
	return text
}

func BenchmarkQNNCSV(b *testing.B) { benchmarkRead(b, qnnCSVOf(3000)) }

func BenchmarkQNNCSVUsual(b *testing.B) { benchmarkRead(b, qnnCSVOf(30)) }

func BenchmarkPlainTable(b *testing.B) { benchmarkRead(b, plainTableOf(3000)) }
