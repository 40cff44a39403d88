package parsetest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// ORTProfile returns a synthetic profile, laid out as ONNX Runtime does it. Node i takes
// i%50+1 microseconds, and 100 more in odd inferences.
func ORTProfile(nodes, inferences int) []byte {
	return ortProfile(nodes, slices.Repeat([]int{128}, inferences), false)
}

// ORTProfileOfLengths is ORTProfile with an input of 1 x length x 768 for each of the lengths, and with
// statistics of a thread pool, which differ in every event.
func ORTProfileOfLengths(nodes int, lengths []int) []byte { return ortProfile(nodes, lengths, true) }

func ortProfile(nodes int, lengths []int, threadPool bool) []byte {
	const event = `{"cat" : "%s","pid" :4021,"tid" :4021,"dur" :%d,"ts" :%d,"ph" : "X","name" :"%s","args" : {%s}},` + "\n"
	out, clock := []byte("[\n"), 0
	for inference, length := range lengths {
		start := clock
		for i := range nodes {
			stats, tensor := `""`, fmt.Sprintf(`{"float":[1,%d,768]}`, length)
			if threadPool {
				stats = fmt.Sprintf(`{"main_thread": {"block_size": [1], "core": 1, "Run": %d}, "sub_threads": {"4022": {"num_run": %d, "core": 0}}}`, i, clock)
			}
			args := []string{
				`"thread_scheduling_stats" : ` + stats, `"op_name" : "MatMul"`, `"provider" : "CPUExecutionProvider"`,
				fmt.Sprintf(`"node_index" : "%d"`, i), fmt.Sprintf(`"output_size" : "%d"`, 768<<(i%9)),
				fmt.Sprintf(`"activation_size" : "%d"`, 4*length*768), `"parameter_size" : "2359296"`,
				`"input_type_shape" : [` + tensor + `,{"float":[768,768]}]`, `"output_type_shape" : [` + tensor + `]`,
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
