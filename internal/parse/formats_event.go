package parse

const (
	optraceFormat = "qnn-optrace"
	ortFormat     = "onnxruntime"
	pytorchFormat = "pytorch"
	chromeFormat  = "chrome-trace"
)

// eventFormats are the dialects of the Trace Event Format, with the plain one last.
var eventFormats = []format{
	{name: optraceFormat, sniff: sniffOptrace, read: readOptrace},
	{name: ortFormat, sniff: sniffORT, read: readORT},
	{name: pytorchFormat, sniff: sniffPyTorch, read: readChrome},
	{name: chromeFormat, sniff: (*input).hasEvents, read: readChrome},
}
