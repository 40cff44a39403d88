package calibrate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A round is one run of each model or session. A split keeps a round together, so that both its sides
// have every model.
type round = []*trace.Run

// findRounds puts the k-th run of each model into the k-th round, for as long as every model has one.
func findRounds(runs []*trace.Run) ([]round, error) {
	models := cases.Sessions(runs)
	if len(runs) < minRuns && len(models) <= 1 {
		return nil, tooFewRuns(fmt.Sprintf("calibrating takes at least %d runs, and these paths hold %d", minRuns, len(runs)))
	}
	fewest := slices.MinFunc(models, func(a, b []*trace.Run) int { return cmp.Compare(len(a), len(b)) })
	if len(fewest) < minRuns {
		files := slices.Compact(slice.Map(fewest, func(run *trace.Run) string { return run.Source }))
		return nil, tooFewRuns(fmt.Sprintf("calibrating takes at least %d runs of each model, and the one in %s has %d",
			minRuns, clip.List(files, ", ", minRuns), len(fewest)))
	}
	rounds := make([]round, len(fewest))
	for k := range rounds {
		rounds[k] = slice.Map(models, func(repeats []*trace.Run) *trace.Run { return repeats[k] })
	}
	return rounds, nil
}

func tooFewRuns(cause string) error {
	return &diag.Error{Cause: cause, Cure: fmt.Sprintf("profile the unchanged model in separate processes, %d times or more if you can", ampleRuns)}
}
