package parse

var tableFormats = []format{
	{"qnn-viewer-csv", sniffQNNViewerCSV, readQNNViewerCSV},
	{"qnn-csv", sniffQNNCSV, readQNNCSV},
	{"qnn-viewer-text", sniffQNNViewerText, readQNNViewerText},
}

func sniffPlainTable(*input) bool { return false }
