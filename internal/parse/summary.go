package parse

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// detail is a JSON number that a file can do without. It is 0 where it is absent, null, NaN or
// otherwise no measurement, so it cannot make the file unreadable.
type detail float64

// UnmarshalJSON never fails.
func (d *detail) UnmarshalJSON(text []byte) error {
	if value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64); err == nil && value > 0 && value <= trace.MaxValue {
		*d = detail(value)
	}
	return nil
}

// count returns the nearest whole number, within what any platform's int holds.
func (d detail) count() int { return int(min(math.Round(float64(d)), math.MaxInt32)) }

// figure returns the series of a format that gives one number and not how it was reached.
func figure(value float64) trace.Series { return trace.Series{Summary: &trace.Summary{Mean: value}} }

// meanOf returns the series of a format that gives a mean of n samples; n is 0 if unknown.
func meanOf(value float64, n int) trace.Series {
	return trace.Series{Summary: &trace.Summary{Mean: value, N: n}}
}

// samplesOf returns the series that holds these samples.
func samplesOf(values ...float64) trace.Series { return trace.Series{Samples: values} }

// timed returns a row in microseconds.
func timed(kind trace.Scope, name string, value trace.Series) *trace.Row {
	return &trace.Row{Scope: kind, Name: name, Unit: trace.Microseconds, Value: value}
}

// aside returns a time measured apart from the operators, which is shown and fails no build.
func aside(name string, value trace.Series) *trace.Row {
	row := timed(trace.Metric, name, value)
	row.Gating, row.Once = trace.Informative, true
	return row
}

// hostCall returns the time of the whole call, as the host saw it.
func hostCall(value trace.Series) *trace.Row {
	row := aside("whole inference", value)
	row.Role = trace.HostCall
	return row
}

// sampleDeviation turns a population variance (divided by n) into a sample standard deviation.
// It is nil for a variance of 0, which these formats write for one sample or by rounding, and
// which would make any later spread look infinitely worse.
func sampleDeviation(variance float64, n int) *float64 {
	if variance == 0 {
		return nil
	}
	if n > 1 {
		variance *= float64(n) / float64(n-1)
	}
	return new(math.Copysign(math.Sqrt(math.Abs(variance)), variance)) // Validate refuses a negative one
}

// lacks returns the error for a required field that is absent, null or not a number.
func (in *input) lacks(owner, field string) error {
	return in.fail(0, fmt.Sprintf("%s has no usable %q", owner, field), "check that the file is whole and as the profiler wrote it")
}

// inMicroseconds converts a series from the unit that the file names for owner.
func (in *input) inMicroseconds(series trace.Series, unit, owner string) (trace.Series, error) {
	factor, ok := microsecondsIn(unit)
	if !ok {
		return series, in.fail(0, fmt.Sprintf("%s has the time unit %s", owner, diag.Quote(unit)), "the unit must be ns, us, ms or s")
	}
	return series.Scale(factor), nil
}

// required returns the numbers of a list that must hold at least one, and no null.
func (in *input) required(values []*float64, owner, field string) ([]float64, error) {
	if len(values) == 0 || slices.Contains(values, nil) {
		return nil, in.lacks(owner, field)
	}
	numbers := make([]float64, len(values))
	for i, v := range values {
		numbers[i] = *v
	}
	return numbers, nil
}

// warnOfMissingShare warns when the shares that a file states for its operators, in percent and
// summed, show that some are not in it. A sum of 0 means that it states none.
func warnOfMissingShare(run *trace.Run, percent detail) {
	if percent > 0 && percent < 99 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("the operators in the file make only %.0f%% of the work by its own account; the others are missing from it", percent))
	}
}

// deviceNamed returns the class of hardware that a file calls cpu, gpu or npu, in any case.
func deviceNamed(name string) trace.Device {
	if device := trace.Device(strings.ToLower(name)); device == trace.CPU || device == trace.GPU || device == trace.NPU {
		return device
	}
	return ""
}

// addAside adds a figure that is shown and fails no build, if the file gave it.
func addAside(run *trace.Run, name string, value detail, unit string) {
	if value > 0 {
		row := aside(name, figure(float64(value)))
		row.Unit, run.Rows = unit, append(run.Rows, row)
	}
}

// terminalCodes are the colours and stray NULs in a captured console.
var terminalCodes = newPattern(`\x1b\[[\d;]*[A-Za-z]|\x00`)

// consoleText returns a line of a log as it was shown.
func consoleText(line []byte) string {
	text := string(line)
	if strings.ContainsAny(text, "\x1b\x00") {
		text = terminalCodes().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}
