package importer

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// conversion says how to store the values of a unit.
type conversion struct {
	unit   string
	scale  float64
	isRate bool
}

var (
	// repetitions are the divisors that leave a time a time: "ns/op" is one, and "ms/token" is not.
	repetitions = strings.Fields("op ops operation it iter iteration call run inference")
	rateNames   = strings.Fields("fps qps tps rps ips iops hz khz mhz ghz bps kbps mbps gbps flops mflops gflops tflops gops tops")
)

// conversionOf converts times and sizes to their base units, and keeps any other unit as it is written.
func conversionOf(unit string) conversion {
	lower := strings.ToLower(unit)
	amount, per, divided := strings.Cut(strings.NewReplacer(" per ", "/", "_per_", "/").Replace(lower), "/")
	if !divided || slices.Contains(repetitions, strings.TrimSpace(per)) {
		if scale, ok := units.MicrosecondsIn(amount); ok {
			return conversion{unit: trace.Microseconds, scale: scale}
		}
		if scale, ok := number.BytesIn(strings.TrimSpace(amount)); ok {
			return conversion{unit: trace.SizeUnit, scale: scale}
		}
	}
	// A rate has a time among its divisors, as "tok/s/gpu" has. A time per time is a share, not a rate.
	isRate := !isTime(amount) && slices.ContainsFunc(strings.Split(per, "/"), isTime) || slices.Contains(rateNames, lower)
	return conversion{validText(unit), 1, isRate}
}

func isTime(unit string) bool {
	_, ok := units.MicrosecondsIn(unit)
	return ok || slices.Contains([]string{"min", "minute", "h", "hr", "hour"}, strings.TrimSpace(unit))
}
