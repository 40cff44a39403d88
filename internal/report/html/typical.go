package html

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The timeline opens on the typical inference, which is the median one of the median run. Where rows run
// several times, an inference can only be drawn if its calls were kept, so it may open on the closest.

// openingRun returns the indices of the median run, and of the run that the timeline opens on.
func openingRun(runs []*trace.Run) (median, opening int) {
	times := slice.Map(runs, medianTime)
	median = trace.MedianIndex(times)
	var withCalls []int
	for i, run := range runs {
		if slices.ContainsFunc(run.Rows, func(r *trace.Row) bool { return len(r.Bars) > 0 }) {
			withCalls = append(withCalls, i)
		}
	}
	if len(withCalls) == 0 || slices.Contains(withCalls, median) {
		return median, median
	}
	return median, trace.ClosestToMedian(times, withCalls)
}

// medianTime returns the time of a run's median inference or, if it has only summaries, its mean.
func medianTime(run *trace.Run) float64 {
	if totals := run.InferenceTotals(); len(totals) > 0 {
		return totals[trace.MedianIndex(totals)]
	}
	parts, sum := run.Operators(), 0.0
	if total := run.Total(); total != nil {
		parts = []*trace.Row{total}
	}
	for _, part := range parts {
		series, _ := part.Shown()
		sum += series.Mean()
	}
	return sum
}

// medianSample returns the sample of the median inference. Of equally long ones, it prefers those that
// are listed.
func medianSample(totals []float64, preferred []int) int {
	median := trace.MedianIndex(totals)
	if i := slices.IndexFunc(preferred, func(i int) bool { return i < len(totals) && totals[i] == totals[median] }); i >= 0 {
		return preferred[i]
	}
	return median
}
