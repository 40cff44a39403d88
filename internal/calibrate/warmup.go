package calibrate

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// findWarmup detects the warmup of each run. It returns nil if no run still has its first inferences.
func findWarmup(runs []*trace.Run) *result.SlowStart {
	var found []int
	for _, run := range runs {
		if run.Dropped == nil {
			continue
		}
		totals := slices.Concat(run.Dropped, run.InferenceTotals())
		raw := trace.Run{Inferences: len(totals), Rows: []*trace.Row{{Scope: trace.Total, Value: trace.Series{Samples: totals}}}}
		if raw.DropWarmup(trace.AutoWarmup) == nil {
			found = append(found, raw.Warmup)
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.Sort(found)
	return &result.SlowStart{Fewest: found[0], Median: found[len(found)/2], Most: found[len(found)-1]}
}
