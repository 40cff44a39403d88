package parse

var summaryFormats = []format{}
