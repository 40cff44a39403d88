package openvino

import "github.com/optrace-gate/optrace-gate/internal/lazy"

var reportFile = lazy.Regexp(`^(.*)benchmark_(average_counters|detailed_counters|sorted)_report(.*)$`)

// rankReport puts the sorted report last. The Python tool writes it beside the other report, and it repeats
// the last request.
func rankReport(name string) (run string, rank int) {
	m := reportFile().FindStringSubmatch(name)
	switch {
	case m == nil:
		return "", 0
	case m[2] == "sorted":
		return m[1] + "*" + m[3], 2
	}
	return m[1] + "*" + m[3], 1
}
