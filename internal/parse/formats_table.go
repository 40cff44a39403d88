package parse

var tableFormats = []format{}
