package onnxruntime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/opname"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// node is what one name in a profile stands for: a node of the graph, or a device's kernel.
type node struct {
	trace.Row
	label         int32
	event, opName string // as the file spells them
	hasSubgraph   bool   // its time includes the nodes of a subgraph
	nameless      bool   // it is identified only by its type and its order within an inference
	launchers     events.Launchers

	next      *node           // the node that followed it last time
	args      events.Template // from an earlier event
	signature uint32          // of that event

	row                *events.Row // its row, unless it is split into several by unnamedKey
	lastRun, timesSeen int         // for a nameless node: its latest inference, and its executions in it
}

// nodeArgs holds the values of nodeKeys, which identify a nameless node.
type nodeArgs [len(nodeKeys)][]byte

var nodeKeys = [...]string{"op_name", "node_index", "graph_index", "provider"}

const (
	argOpName = iota
	argNodeIndex
	argGraphIndex
	argProvider
)

var (
	// pathHash matches a hash of the model's path, which differs between two checkouts of one model.
	pathHash = lazy.Regexp(`_?\d{10,}`)
	// compiledPartition matches the partitions whose names do not begin with their provider's.
	compiledPartition = lazy.Regexp(`^(EPContext$|DmlFusedNode|TRTKernel|MGXKernel|OpenVINO-EP|vitis_ai_ep)|\d{10,}`)
	// subgraphOperators are the operators that run a subgraph. Only these can enclose other nodes. Any
	// other overlap comes from a coarse clock or an edited file, and must not reduce a node's time.
	subgraphOperators = []string{"Loop", ifType, "Scan", "SequenceMap", "BeamSearch", "WhisperBeamSearch", "GreedySearch", "Sampling"}
)

func describeNode(event string, args *nodeArgs) *node {
	n := &node{event: event, opName: jsonscan.String(args[argOpName])}
	name, index := strings.TrimSuffix(event, nodeSuffix), cmp.Or(jsonscan.String(args[argNodeIndex]), jsonscan.String(args[argGraphIndex]))
	n.Scope, n.Name, n.Type, n.Provider = trace.Operator, opname.TrimTokenCounter(name), n.opName, jsonscan.String(args[argProvider])
	n.Device, n.hasSubgraph = deviceOf(n.Provider), slices.Contains(subgraphOperators, n.opName)
	switch {
	case n.Provider != "" && strings.HasPrefix(name, n.Provider+"_") || compiledPartition().MatchString(n.opName):
		n.Name, n.Type, n.Role = pathHash().ReplaceAllString(n.Name, ""), strings.TrimPrefix(pathHash().ReplaceAllString(n.Type, ""), "_"), trace.Opaque
	case name == "":
		n.Key, n.nameless = cmp.Or(n.opName, "node"), index == ""
		n.Name = n.Key + "_" + index
	case name == n.opName+"_"+index: // the name that the profiler makes up
		n.Key = n.opName
	}
	return n
}

func describeKernel(name, opType string, onGPU bool) *node {
	n := &node{Row: trace.Row{Scope: trace.Kernel, Name: name, Node: trace.Node{Type: opType, Device: trace.Accelerator}}}
	switch {
	case opType != "" || strings.HasPrefix(name, "subgraph_"): // a VitisAI layer
		n.Name, n.Device = opname.TrimVAIPCounter(name), trace.NPU
	case onGPU:
		n.Device = trace.GPU
	}
	return n
}

func deviceOf(provider string) trace.Device {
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
