package baseline

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Each function here says what is wrong with a part of the file, beyond what validate.Run finds. It
// returns "" if nothing is.

const outOfRange = "a count that is out of range"

func isCount(n int) bool { return n >= 0 && n <= math.MaxInt32 }

func isFigure(v float64) bool { return v >= 0 && v <= trace.MaxValue }

// unknown is the fault of a value that is neither empty nor one of the known ones.
func unknown[T ~string](what string, value T, known ...T) string {
	if value == "" || slices.Contains(known, value) {
		return ""
	}
	return "the unknown " + what + " " + diag.Quote(string(value))
}

func (s *storedRun) fault() string {
	switch {
	case slices.Contains(s.Rows, nil):
		return "a row that is null"
	case !isCount(s.Inferences) || !isCount(s.Warmup) || !isCount(s.Partitions) || !isFigure(s.ClockHz):
		return outOfRange
	case len(s.Dropped) > s.Warmup || slices.ContainsFunc(s.Dropped, func(v float64) bool { return !isFigure(v) }):
		return `a "dropped" that does not fit its warmup`
	case len(s.Kept) > 0 && (!slices.IsSorted(s.Kept) || s.Kept[0] < 0 || s.Kept[len(s.Kept)-1] >= s.Inferences):
		return `a "kept" that does not fit its inferences`
	case s.Version2 != nil && (s.Version2.StartsFrom < 0 || s.Version2.StartsFrom >= MaxSamples):
		return `a "starts_from" that is out of range`
	case s.Version2 != nil:
		return cmp.Or(s.casesFault(), barsFault(s.Rows))
	}
	return barsFault(s.Rows)
}

func (s *storedRun) casesFault() string {
	switch added := s.Version2; {
	case slices.Contains(added.Cases, nil):
		return "a case that is null"
	case len(added.Cases) > 0 && (len(s.Rows) > 0 || added.Inputs != nil || added.Unsplit):
		return `"cases" together with "rows", "inputs" or "unsplit"`
	case added.Inputs != nil && !added.Inputs.fit(cmp.Or(len(s.Kept), s.Inferences)):
		return `"inputs" that do not fit its samples`
	}
	return unknown("phase", s.Version2.Phase, trace.Prefill, trace.Decode)
}

func (s *storedInputs) fit(samples int) bool {
	isBadIndex := func(v float64) bool { return v < 0 || v >= float64(len(s.Shapes)) || v != math.Trunc(v) }
	return samples > 0 && cmp.Or(len(s.Order), len(s.Shapes)) == samples && !slices.ContainsFunc(s.Order, isBadIndex)
}

// fault checks what must hold before the row can be converted.
func (s *storedRow) fault() string {
	if s.Version2 != nil {
		for _, name := range s.Version2.Roles {
			if roleByName[name] == 0 {
				return "the unknown role " + diag.Quote(name)
			}
		}
		if fault := s.Version2.Bars.fault(s.Value.count()); fault != "" {
			return fault
		}
	}
	return cmp.Or(s.Value.fault(), s.Cycles.fault())
}

func (s storedSeries) fault() string {
	switch {
	case s.Summary != nil && !isCount(s.Summary.N), s.Constant != nil && (s.Constant.Count < 1 || s.Constant.Count > MaxSamples):
		return outOfRange
	case s.Constant != nil && s.Samples != nil:
		return `both "samples" and a "constant"`
	}
	return ""
}

// rowFault checks a converted row, whose line in the file gives the mean.
func rowFault(row *trace.Row, mean float64) string {
	switch actual := shownMean(row); {
	case row.Scope == trace.Type || !slices.Contains(trace.Scopes, row.Scope):
		return "the unknown kind " + diag.Quote(string(row.Scope))
	case !isFigure(row.Calls) || !isAmount(row.Workload.PromptTokens) || !isAmount(row.Workload.GeneratedTokens):
		return outOfRange
	case !(math.Abs(mean-actual) <= 0.001*math.Abs(actual)): // it has four digits
		return "a mean that is not that of its samples"
	}
	return cmp.Or(
		unknown("direction", row.Better, trace.Higher, trace.Neither),
		unknown("gating", row.Gating, trace.Advisory, trace.Informative),
		unknown("device", row.Device, trace.CPU, trace.GPU, trace.NPU, trace.Accelerator),
		unknown("measure", row.Measure, trace.DeviceTime, trace.ClockCycles, trace.Bytes, trace.Rate, trace.Number),
		unknown("scaling", row.Scaling.Kind, scalingKinds...),
	)
}

func isAmount(a trace.Amount) bool {
	return isFigure(a.Mean) && isFigure(a.Min) && isFigure(a.Max) && a.Min <= a.Max
}
