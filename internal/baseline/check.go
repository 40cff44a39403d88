package baseline

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func isCount(n int) bool { return n >= 0 && n <= math.MaxInt32 }

func isFigure(v float64) bool { return v >= 0 && v <= trace.MaxValue }

// fault says what is wrong with a run, beyond what validate.Run finds.
func (s *storedRun) fault() string {
	switch {
	case slices.Contains(s.Rows, nil):
		return "a row that is null"
	case !isCount(s.Inferences) || !isCount(s.Warmup) || !isCount(s.Partitions) || !isFigure(s.ClockHz):
		return "a count that is out of range"
	case len(s.Dropped) > s.Warmup || slices.ContainsFunc(s.Dropped, func(v float64) bool { return !isFigure(v) }):
		return `a "dropped" that does not fit its warmup`
	case len(s.Kept) > 0 && (!slices.IsSorted(s.Kept) || s.Kept[0] < 0 || s.Kept[len(s.Kept)-1] >= s.Inferences):
		return `a "kept" that does not fit its inferences`
	}
	return ""
}

// fault says what is wrong with a row whose figures have the given mean.
func (s *storedRow) fault(mean float64) string {
	_, knownWorkload := workloadOf(s.Workload)
	switch {
	case !knownWorkload:
		return "the unknown workload " + diag.Quote(s.Workload)
	case !slices.Contains([]trace.Scope{trace.Total, trace.Operator, trace.Kernel, trace.Metric}, s.Kind):
		return "the unknown kind " + diag.Quote(string(s.Kind))
	case !slices.Contains([]trace.Direction{trace.Lower, trace.Higher, trace.Neither}, s.Better):
		return "the unknown direction " + diag.Quote(string(s.Better))
	case !slices.Contains([]trace.Gating{trace.Gated, trace.Advisory, trace.Informative}, s.Gating):
		return "the unknown role " + diag.Quote(string(s.Gating))
	case !slices.Contains([]trace.Device{"", trace.CPU, trace.GPU, trace.NPU, trace.Accelerator}, s.Device):
		return "the unknown device " + diag.Quote(string(s.Device))
	case !isFigure(s.Calls) || !s.Value.counted() || !s.Cycles.counted():
		return "a count that is out of range"
	case !(math.Abs(s.Mean-mean) <= 0.001*math.Abs(mean)): // it has four digits
		return "a mean that is not that of its samples"
	}
	return ""
}

func (s storedSeries) counted() bool { return s.Summary == nil || isCount(s.Summary.N) }
