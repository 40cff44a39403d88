package parse

// The names of formats that readers also mention.
const (
	optraceFormat    = "qnn-optrace"
	ortFormat        = "onnxruntime"
	pytorchFormat    = "pytorch"
	chromeFormat     = "chrome-trace"
	plainTableFormat = "table"
	plainJSONFormat  = "table-json"
)

// formats is tried in order, so a format comes before any looser one that would also claim its files.
// The commonest come first, as each sniffer costs a pass over the head.
var formats = []format{
	{"", sniffNamedColumns, readNamedColumns}, // the user has said which columns to read

	{ortFormat, sniffORT, readORT},
	{"qnn-viewer-csv", sniffQNNViewerCSV, readQNNViewerCSV},
	{"qnn-csv", sniffQNNCSV, readQNNCSV},
	{"", sniffQNNLog, explainQNNLog},
	{"genie", sniffGenie, readGenie},
	{"qhas", sniffQHAS, readQHAS},
	{"winml", sniffWinML, readWinML},
	{"amd-timer", sniffAMDTimer, readAMDTimer},
	{"", sniffAMDCompanion, explainAMDCompanion},
	{"musa-json", sniffMusaJSON, readMusaJSON},
	{"opbench-json", sniffOpbenchJSON, readOpbenchJSON},
	{"trtexec", sniffTrtexec, readTrtexec},
	{"aihub", sniffAIHub, readAIHub},
	{"google-benchmark", sniffGoogleBenchmark, readGoogleBenchmark},
	{"musa-csv", sniffMusaCSV, readMusaCSV},
	{"opbench-csv", sniffOpbenchCSV, readOpbenchCSV},
	{"openvino", sniffOpenVINO, readOpenVINO},
	{"opbench-console", sniffOpbenchConsole, readOpbenchConsole},
	{"tflite", sniffTFLite, readTFLite},

	{optraceFormat, sniffOptrace, readOptrace},
	{pytorchFormat, sniffPyTorch, readChrome},
	{chromeFormat, (*input).hasEvents, readChrome},

	{"qnn-viewer-text", sniffQNNViewerText, readQNNViewerText},
	{"ai-analyzer", sniffAIAnalyzer, readAIAnalyzer},
	{plainTableFormat, sniffPlainTable, readPlainTable},
	{plainJSONFormat, sniffPlainJSON, readPlainJSON},
	{"", sniffUnknownTable, readPlainTable}, // which lists its columns
}
