package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Append returns the last window runs of stored and added together, oldest first. shifts describes each
// significant change from the stored runs to the added ones. It refuses runs of another model.
func Append(stored, added []*trace.Run, window int, policy compare.Policy) (runs []*trace.Run, shifts []string, err error) {
	all := slices.Concat(stored, added)
	runs = latest(all, added, window)
	// Reading a baseline checks its runs against the oldest one, and the window may have dropped that.
	if err := cmp.Or(validate.Repeats(all), validate.Repeats(runs)); err != nil {
		return nil, nil, otherModel(added[0], diag.AsError(err).Cause)
	}
	if len(stored) == 0 {
		return runs, nil, nil
	}
	res, err := compare.Compare(stored, added, policy.WithoutBudgets())
	switch {
	case errors.Is(err, compare.ErrNothingInCommon):
		return nil, nil, otherModel(added[0], "it has nothing in common with "+stored[0].Source)
	case err != nil:
		return nil, nil, err
	}
	return runs, describeShifts(res), nil
}

func otherModel(run *trace.Run, why string) error {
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

// describeShifts lists what would have failed the gate, and what got better by as much.
func describeShifts(res *result.Result) []string {
	var shifts []string
	for _, row := range res.Rows {
		worse := row.Status == result.Regressed && row.Level == result.Fail
		better := row.Status == result.Improved && row.Current.Column.Gating == trace.Gated
		if !worse && !better {
			continue
		}
		way := map[result.Status]string{result.Regressed: "worse", result.Improved: "better"}[row.Status]
		if row.Change != nil {
			way = number.RoughPercent(*row.Change) + " " + way
		}
		shifts = append(shifts, fmt.Sprintf("%s %s is %s", row.Kind, result.Code(row.Name), way))
	}
	for _, finding := range res.Findings {
		if finding.Level == result.Fail {
			shifts = append(shifts, finding.Message)
		}
	}
	return shifts
}
