package parse

import "slices"

// formats is tried in order, so a format comes before any looser one that would also claim its files.
var formats = slices.Concat(namedColumnFormats, summaryFormats, eventFormats, tableFormats)
