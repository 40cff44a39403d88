package baseline

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Append returns the last window runs of stored and added together, oldest first. It refuses runs of
// another model.
func Append(stored, added []*trace.Run, window int) ([]*trace.Run, error) {
	all := slices.Concat(stored, added)
	runs := latest(all, added, window)
	// Reading a baseline checks its runs against the oldest one, and the window may have dropped that.
	if err := cmp.Or(validate.Repeats(all), validate.Repeats(runs)); err != nil {
		return nil, OtherModelError(added[0], diag.AsError(err).Cause)
	}
	return runs, nil
}

// OtherModelError refuses to append a run because it is not of the stored runs' model.
func OtherModelError(run *trace.Run, why string) error {
	return &diag.Error{
		File:  run.Source,
		Cause: "a different model cannot be appended: " + why,
		Cure:  "save it without --append to replace the baseline, or to a baseline of its own",
	}
}

// latest keeps the last window runs. Benchmarks may be split over several files, so each added
// benchmark keeps its own last window runs.
func latest(all, added []*trace.Run, window int) []*trace.Run {
	seen := map[string]int{} // for each added benchmark, the kept runs that have it
	for _, run := range added {
		if run.Independent {
			for _, row := range run.Rows {
				seen[row.Identity()] = 0
			}
		}
	}
	var kept []*trace.Run
	for i, run := range slices.Backward(all) {
		keep := i >= len(all)-window
		for _, row := range run.Rows {
			if n, ok := seen[row.Identity()]; ok {
				keep, seen[row.Identity()] = keep || n < window, n+1
			}
		}
		if keep {
			kept = append(kept, run)
		}
	}
	slices.Reverse(kept)
	return kept
}
