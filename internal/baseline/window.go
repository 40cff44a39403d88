package baseline

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// latest keeps the last window runs of each model or session, in their order.
func latest(all, added []*trace.Run, window int) []*trace.Run {
	// Benchmarks may be split over several files, so each added benchmark keeps its own last window runs.
	seen := map[string]int{} // for each added benchmark, the kept runs that have it
	for _, run := range added {
		if run.Independent {
			for _, row := range run.Rows {
				seen[row.Identity()] = 0
			}
		}
	}
	kept := map[*trace.Run]bool{}
	for _, repeats := range cases.Sessions(all) {
		for i, run := range slices.Backward(repeats) {
			kept[run] = i >= len(repeats)-window
			for _, row := range run.Rows {
				if n, ok := seen[row.Identity()]; ok && run.Independent {
					kept[run], seen[row.Identity()] = kept[run] || n < window, n+1
				}
			}
		}
	}
	return slice.Where(all, func(run *trace.Run) bool { return kept[run] })
}
