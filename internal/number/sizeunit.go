package number

import "strings"

var bytesByUnit = map[string]float64{
	"b": 1, "byte": 1, "bytes": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// BytesIn returns how many bytes a unit of size is, in any letter case: a million for "MB", and 2^20
// for "MiB". It reports false for anything else.
func BytesIn(unit string) (float64, bool) {
	factor, ok := bytesByUnit[strings.ToLower(unit)]
	return factor, ok
}
