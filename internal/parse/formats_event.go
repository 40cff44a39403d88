package parse

var eventFormats = []format{}
