package parsetest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// ORTProfile returns a synthetic profile, laid out as ONNX Runtime does it. Node i takes
// i%50+1 microseconds, and 100 more in odd inferences.
func ORTProfile(nodes, inferences int) []byte {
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
