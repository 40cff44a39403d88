package parse

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ortNode is what one name in a profile stands for: a node of the graph, or a device's kernel.
type ortNode struct {
	trace.Row
	label         int32
	event, opName string // as the file spells them
	hasBody       bool   // its time includes the nodes of a subgraph
	nameless      bool   // only its order in an inference tells it from others of its type
	launchers     launchers

	next *ortNode // what followed it last time
	args []byte   // what it had last time

	row         *tallied // where it is one row
	lastRun, at int      // a nameless node has been met at times in inference lastRun
}

// ortNodeArgs holds the values of ortNodeKeys. Those up to ortProvider identify a nameless node.
type ortNodeArgs [len(ortNodeKeys)][]byte

var ortNodeKeys = [...]string{"op_name", "node_index", "graph_index", "provider", "input_type_shape", "output_type_shape"}

const (
	ortOpName = iota
	ortNodeIndex
	ortGraphIndex
	ortProvider
	ortInputs
	ortOutputs
)

var (
	// ortHash comes from the model's path, so two checkouts of one model differ in it.
	ortHash = newPattern(`_?\d{10,}`)
	// ortCompiled knows the partitions whose names do not begin with their provider's.
	ortCompiled = newPattern(`^(EPContext$|DmlFusedNode|TRTKernel|MGXKernel|OpenVINO-EP|vitis_ai_ep)|\d{10,}`)
	// ortBodies are the operators that run a subgraph. Nesting is looked for only inside these, so
	// that a slow node never swallows those that a coarse or edited clock makes it overlap.
	ortBodies = []string{"Loop", "If", "Scan", "SequenceMap", "BeamSearch", "WhisperBeamSearch", "GreedySearch", "Sampling"}
)

func describeORTNode(event string, args *ortNodeArgs) *ortNode {
	n := &ortNode{event: event, opName: jsonString(args[ortOpName])}
	name, index := strings.TrimSuffix(event, ortNodeSuffix), cmp.Or(jsonString(args[ortNodeIndex]), jsonString(args[ortGraphIndex]))
	n.Scope, n.Name, n.Type, n.Provider = trace.Operator, qnnToken().ReplaceAllString(name, ""), n.opName, jsonString(args[ortProvider])
	n.Device, n.hasBody = ortDevice(n.Provider), slices.Contains(ortBodies, n.opName)
	n.Shape, n.Precision = ortSignature(args[ortInputs], args[ortOutputs])
	switch {
	case n.Provider != "" && strings.HasPrefix(name, n.Provider+"_") || ortCompiled().MatchString(n.opName):
		n.Name, n.Type, n.Role = ortHash().ReplaceAllString(n.Name, ""), strings.TrimPrefix(ortHash().ReplaceAllString(n.Type, ""), "_"), trace.Opaque
	case name == "":
		n.Key, n.nameless = cmp.Or(n.opName, "node"), index == ""
		n.Name = n.Key + "_" + index
	case name == n.opName+"_"+index: // the name that the profiler makes up
		n.Key = n.opName
	}
	return n
}

func describeORTKernel(name, opType string, onGPU bool) *ortNode {
	n := &ortNode{Row: trace.Row{Scope: trace.Kernel, Name: name, Node: trace.Node{Type: opType, Device: trace.Accelerator}}}
	switch {
	case opType != "" || strings.HasPrefix(name, "subgraph_"): // a VitisAI layer
		n.Name, n.Device = vaipCounter().ReplaceAllString(name, ""), trace.NPU
	case onGPU:
		n.Device = trace.GPU
	}
	return n
}

func ortDevice(provider string) trace.Device {
	switch strings.TrimSuffix(strings.ToLower(provider), "executionprovider") {
	case "":
		return ""
	case "cpu", "dnnl", "mkldnn", "xnnpack", "acl", "armnn", "nuphar", "zendnn":
		return trace.CPU
	case "cuda", "tensorrt", "nvtensorrtrtx", "rocm", "migraphx", "dml", "webgpu", "js", "musa":
		return trace.GPU
	case "qnn", "vitisai", "cann", "rknpu", "vsinpu":
		return trace.NPU
	}
	return trace.Accelerator
}

// ortSignature turns lists such as [{"float":[8,47]}] into "8x47, 128x47 -> 8x128" and "float".
func ortSignature(inputs, outputs []byte) (shape, precision string) {
	const longestSignature = 64 << 10
	var sides, types []string
	var c cursor
	for _, list := range [][]byte{inputs, outputs} {
		if len(list) > longestSignature {
			return "", ""
		}
		var shapes []string
		c.reset(list)
		for c.open('['); c.next(); {
			for c.open('{'); c.next(); {
				types = append(types, string(c.key()))
				var dims [][]byte
				for c.open('['); c.next(); {
					dims = append(dims, unquoted(c.value()))
				}
				shapes = append(shapes, cmp.Or(string(bytes.Join(dims, []byte("x"))), "scalar"))
			}
		}
		if len(shapes) > 0 {
			sides = append(sides, strings.Join(shapes, ", "))
		}
	}
	slices.Sort(types)
	return strings.Join(sides, " -> "), strings.Join(slices.Compact(types), ", ")
}
