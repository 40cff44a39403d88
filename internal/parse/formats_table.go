package parse

// namedColumnFormats comes before all others: the user has said which columns to read.
var namedColumnFormats = []format{{"", sniffNamedColumns, readNamedColumns}}

var tableFormats = []format{
	{"qnn-viewer-csv", sniffQNNViewerCSV, readQNNViewerCSV},
	{"qnn-csv", sniffQNNCSV, readQNNCSV},
	{"qnn-viewer-text", sniffQNNViewerText, readQNNViewerText},
	{"ai-analyzer", sniffAIAnalyzer, readAIAnalyzer},
	{plainTableName, sniffPlainTable, readPlainTable},
	{plainJSONName, sniffPlainJSON, readPlainJSON},
	{"", sniffUnknownTable, readPlainTable}, // which lists its columns
}
