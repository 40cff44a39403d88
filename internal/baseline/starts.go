package baseline

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxStarts is how many inferences keep their start times, which only the timeline shows.
const maxStarts = 4

// keepTypicalStarts leaves the run the start times of maxStarts consecutive samples. They include the
// median inference or, if that has none, the one closest to it.
func keepTypicalStarts(run *trace.Run) {
	samples := run.SamplesWithStarts()
	if len(samples) <= maxStarts {
		return
	}
	typical := slices.Index(samples, trace.ClosestToMedian(run.InferenceTotals(), samples))
	samples = samples[max(0, typical+1-maxStarts):][:maxStarts]
	for _, row := range run.Rows {
		starts, from := row.StartsAt(samples)
		if row.Starts, row.StartsFrom = starts, 0; starts != nil {
			row.StartsFrom = samples[from]
		}
	}
}

// startsFrom returns the sample at which the start times begin. It is the same for all rows that have any.
func startsFrom(run *trace.Run) int {
	if samples := run.SamplesWithStarts(); len(samples) > 0 {
		return samples[0]
	}
	return 0
}

// setStartsFrom is the reverse of startsFrom.
func setStartsFrom(rows []*trace.Row, sample int) {
	for _, row := range rows {
		if len(row.Starts) > 0 {
			row.StartsFrom = sample
		}
	}
}
