package qnn

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/opname"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// All QNN formats take their row names from this file, so that two formats of one model can be compared.

// Labels of QNN's events, which are also the names of their rows. Some are prefixes of others, so
// they are matched whole.
const (
	totalLabel   = "Accelerator (execute) time" // the total on the HTP backend
	cyclesLabel  = "Accelerator (execute) time (cycles)"
	lintingLabel = "Accelerator (critical path execute) time (cycles)" // replaces cyclesLabel at the linting level
	hostLabel    = "QNN (execute) time"                                // the whole API call
	threadsLabel = "Number of HVX threads used"
	graphLabel   = "QnnGraph_execute" // the total on the GPU and LPAI backends
	cpuLabel     = "GRAPH_EXECUTE"    // the total on the CPU backend
)

// threadsFact is a key in Run.Facts. Its value is a whole number, such as "4".
const threadsFact = "HVX threads"

// Values of trace.FactLevel. They are QNN's own words, even where a tool on top of QNN uses others.
const (
	levelBasic    = "basic"    // totals only
	levelDetailed = "detailed" // with operators
	levelLinting  = "linting"
)

// opIDSuffix matches an operator's id. That is its position in the compiled graph, so any edit renumbers it.
var opIDSuffix = lazy.Regexp(`^OpId_\d+(?: \([^()]*\))?$`)

// operatorRow returns the row, without figures, of an operator that ran on the NPU. The label may
// be an event's ("Conv_token_1_2:OpId_24 (cycles)") or a name that a tool took from one.
func operatorRow(label string) *trace.Row {
	row := &trace.Row{Scope: trace.Operator, Name: operatorName(label), Node: trace.Node{Device: trace.NPU}}
	if row.Name == "" {
		// Operators without a name are matched by their order.
		row.Name, _, _ = strings.Cut(strings.TrimLeft(label, ": "), " ")
		row.Key = "unnamed operator"
	}
	row.Type = operatorType(row.Name)
	return row
}

// operatorName removes the id, the unit and the compiler's counters from a label. A plain "_3" at the end
// stays, since only a whole run shows whether it is a counter: see counterVote.
func operatorName(label string) string { return opname.TrimTokenCounter(withoutID(label)) }

// withoutID removes the id and the unit from a label.
func withoutID(label string) string {
	if at := strings.LastIndex(label, "OpId_"); at >= 0 && opIDSuffix().MatchString(label[at:]) {
		if label = label[:at]; strings.HasSuffix(label, ":") || strings.HasSuffix(label, " ") {
			label = label[:len(label)-1]
		}
	} else {
		label = strings.TrimSuffix(strings.TrimSuffix(label, " (cycles)"), " (us)")
	}
	return label
}

// operatorType returns the type that a name ends in, as in "/stem/Conv_2", or "". QNN records no
// types, but exporters name nodes after them; only a known type counts, so "/stem/block" has none.
func operatorType(name string) string {
	name = strings.TrimRight(name, "_0123456789")
	return onnxTypesByLowerCase[strings.ToLower(name[strings.LastIndexAny(name, "/_.: ")+1:])]
}

var onnxTypesByLowerCase = func() map[string]string {
	types := map[string]string{}
	for _, name := range strings.Fields(`Abs Add And ArgMax ArgMin AveragePool BatchNormalization Cast Ceil
		Clip Concat Conv ConvTranspose Cos CumSum DepthToSpace DequantizeLinear Div Einsum Elu Equal Erf Exp
		Expand Flatten Floor Gather GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalMaxPool Greater
		GreaterOrEqual GridSample GroupNormalization GRU HardSigmoid HardSwish InstanceNormalization
		LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax LpNormalization LRN LSTM MatMul
		MatMulNBits Max MaxPool Min Mul Neg Not Or Pad Pow PRelu QuantizeLinear Reciprocal ReduceMax
		ReduceMean ReduceMin ReduceProd ReduceSum Relu Reshape Resize RMSNormalization Round ScatterElements
		ScatterND Sigmoid Sign Sin Slice Softmax Softplus SpaceToDepth Split Sqrt Squeeze Sub Sum Tanh Tile
		TopK Transpose Unsqueeze Upsample Where`) {
		types[strings.ToLower(name)] = name
	}
	return types
}()

const systemService = "SystemService"

// mergeSystemServices merges the runtime's own entries in a single inference into one operator. Their
// names hold a number that changes between builds, as in "SystemService_ChunkPreload_1269".
func mergeSystemServices(rows []*trace.Row) []*trace.Row {
	var merged *trace.Row
	return slices.DeleteFunc(rows, func(row *trace.Row) bool {
		switch {
		case !strings.HasPrefix(row.Name, systemService):
			return false
		case merged == nil:
			merged, row.Name = row, systemService
			return false
		}
		trace.AddSamples(merged.Value.Samples, row.Value.Samples)
		trace.AddSamples(merged.Cycles.Samples, row.Cycles.Samples)
		return true
	})
}
