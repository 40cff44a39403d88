package parse

import (
	"github.com/optrace-gate/optrace-gate/internal/parse/aihub"
	"github.com/optrace-gate/optrace-gate/internal/parse/amd"
	"github.com/optrace-gate/optrace-gate/internal/parse/ascend"
	"github.com/optrace-gate/optrace-gate/internal/parse/benchmark"
	"github.com/optrace-gate/optrace-gate/internal/parse/genie"
	"github.com/optrace-gate/optrace-gate/internal/parse/nvidia"
	"github.com/optrace-gate/optrace-gate/internal/parse/onnxruntime"
	"github.com/optrace-gate/optrace-gate/internal/parse/openvino"
	"github.com/optrace-gate/optrace-gate/internal/parse/plain"
	"github.com/optrace-gate/optrace-gate/internal/parse/pytorch"
	"github.com/optrace-gate/optrace-gate/internal/parse/qnn"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/tflite"
)

// formats is tried in order, so a format must come before any looser one that would also claim its files.
// The most common come first, as each Sniff costs a pass over the head.
var formats = []source.Format{
	plain.NamedColumns, // first, since the user has said which columns to read

	onnxruntime.Profile(qnn.NewEmbeddedReader),
	qnn.ViewerCSV,
	qnn.ProviderCSV,
	qnn.BinaryLog,
	genie.Profile,
	qnn.QHAS,
	qnn.WinML,
	amd.Timer,
	amd.Companion,
	benchmark.MusaJSON,
	benchmark.OpbenchJSON,
	nvidia.Trtexec,
	aihub.Profile,
	openvino.JSON,
	benchmark.Pytest, // before Google's, which has the same list under the same key
	benchmark.Google,
	benchmark.LlamaJSON,
	benchmark.LlamaCSV,
	benchmark.LlamaMarkdown,
	nvidia.TrtexecConsole,
	benchmark.MusaCSV,
	benchmark.OpbenchCSV,
	openvino.Counters,
	openvino.Console,
	benchmark.OpbenchConsole,
	tflite.BenchmarkLog,
	nvidia.Nsys,
	nvidia.Ncu,
	amd.Rocprof,
	ascend.Tasks,

	qnn.Optrace,
	pytorch.Table,
	pytorch.Profiler,
	pytorch.ChromeTrace,

	qnn.ViewerText,
	amd.Analyzer,
	plain.Table,
	plain.JSON,
	plain.UnknownTable, // last, since it only explains why a table cannot be read
}
