package compare

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// checkDefaultSizes refuses sides whose inputs differ in a size that the recorder chose, as when a fixed
// dimension becomes dynamic. The difference in time then says nothing about the model.
func (c *comparison) checkDefaultSizes() error {
	feeds := [2][][]trace.FedInput{feedsOf(c.sideInfo[before].Traces), feedsOf(c.sideInfo[after].Traces)}
	for _, side := range []int{after, before} {
		own, other := feeds[side], feeds[1-side]
		if len(own) == 0 {
			continue
		}
		if len(other) == 0 { // another tool recorded it, so only its operators' shapes tell what it ran
			other = [][]trace.FedInput{unnamedInputs(graphdiff.UnsharedInputs(c.Sides)[1-side])}
		}
		if pair, found := graphdiff.FindChosenDifference(own, other); found {
			return defaultSizeError(side, pair, len(own) == 1 && len(other) == 1)
		}
	}
	return nil
}

func feedsOf(runs []*trace.Run) [][]trace.FedInput {
	facts := slice.Distinct(slice.Map(runs, func(run *trace.Run) string { return run.Facts[trace.FactInputs] }))
	return slices.Concat(slice.Map(facts, trace.ParseFeeds)...)
}

func unnamedInputs(shapes []string) []trace.FedInput {
	inputs := slice.Map(shapes, func(shape string) trace.FedInput { return trace.FedInput{Sizes: trace.ParseFedSizes(shape)} })
	return slice.Where(inputs, func(in trace.FedInput) bool { return len(in.Sizes) > 0 })
}

func defaultSizeError(side int, p graphdiff.FedPair, oneCase bool) error {
	names := [2]string{"the baseline", "the current side"}
	cause := fmt.Sprintf("%s got the default shape %s for %s, and %s ran %s", names[side], p.Own.Shape(), diag.Quote(p.Own.Name), names[1-side], p.Other.Shape())
	cure := "give that input the same sizes on both sides with --shape"
	switch {
	case !oneCase: // the shapes may be those of another case
		cause = fmt.Sprintf("%s got a default size for %s that %s did not run", names[side], diag.Quote(p.Own.Name), names[1-side])
	case p.Fits() && (p.Other.Name == p.Own.Name || p.Other.Name == ""):
		cure = fmt.Sprintf("record both with --shape %s=%s", p.Own.Name, p.Other.Shape())
	}
	return &diag.Error{Cause: "the sides ran different inputs: " + cause, Cure: cure, Err: ErrNothingInCommon}
}
