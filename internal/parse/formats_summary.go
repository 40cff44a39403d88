package parse

// summaryFormats are tried first, so each claims a file only by marks of its own.
var summaryFormats = []format{
	{sniff: sniffQNNLog, read: explainQNNLog},
	{name: "genie", sniff: sniffGenie, read: readGenie},
	{name: "qhas", sniff: sniffQHAS, read: readQHAS},
	{name: "winml", sniff: sniffWinML, read: readWinML},
	{name: "amd-timer", sniff: sniffAMDTimer, read: readAMDTimer},
	{sniff: sniffAMDCompanion, read: explainAMDCompanion},
	{name: "musa-json", sniff: sniffMusaJSON, read: readMusaJSON},
	{name: "opbench-json", sniff: sniffOpbenchJSON, read: readOpbenchJSON},
	{name: "trtexec", sniff: sniffTrtexec, read: readTrtexec},
	{name: "aihub", sniff: sniffAIHub, read: readAIHub},
	{name: "google-benchmark", sniff: sniffGoogleBenchmark, read: readGoogleBenchmark},
	{name: "musa-csv", sniff: sniffMusaCSV, read: readMusaCSV},
	{name: "opbench-csv", sniff: sniffOpbenchCSV, read: readOpbenchCSV},
	{name: "openvino", sniff: sniffOpenVINO, read: readOpenVINO},
	{name: "opbench-console", sniff: sniffOpbenchConsole, read: readOpbenchConsole},
	{name: "tflite", sniff: sniffTFLite, read: readTFLite},
}
