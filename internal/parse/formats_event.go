package parse

// eventFormats are the dialects of the Trace Event Format, with the plain one last.
var eventFormats = []format{
	{name: "onnxruntime", sniff: sniffORT, read: readORT},
}
