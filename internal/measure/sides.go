package measure

import (
	"context"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sides holds the runs of each round so far.
type sides map[Side][][]*trace.Run

// of returns a side's runs in the order of their rounds.
func (runs sides) of(side Side) []*trace.Run { return slices.Concat(runs[side]...) }

// add measures one round, and checks that its runs match the earlier ones and can be paired.
func (runs sides) add(ctx context.Context, take Take, step Step, order []Side) error {
	for _, step.Side = range order {
		fresh, err := take(ctx, step)
		if err != nil {
			return err
		}
		runs[step.Side] = append(runs[step.Side], fresh)
		if err := checkModels(step, runs[step.Side]); err != nil {
			return err
		}
	}
	if len(order) == 1 {
		return nil
	}
	return checkPairing(step.Round, runs[Baseline][step.Round-1], runs[Current][step.Round-1])
}

// checkModels checks that a side's last round ran the same models as its first.
func checkModels(step Step, rounds [][]*trace.Run) error {
	const cure = "make it profile the same models on the same inputs in every round"
	first, fresh := rounds[0], rounds[len(rounds)-1]
	if cases.AnyUnsplit(fresh) {
		return cases.CheckWholeRepeats(append(first[:1:1], fresh...))
	}
	var lacking *trace.Run
	for _, repeats := range cases.Sessions(slices.Concat(rounds...)) {
		switch {
		case !slices.Contains(first, repeats[0]):
			return &diag.Error{File: repeats[0].Source, Cause: step.command() + " profiled a model or an input that round 1 did not have", Cure: cure}
		case lacking == nil && !slices.Contains(fresh, repeats[len(repeats)-1]):
			lacking = repeats[0]
		}
	}
	if lacking != nil {
		return &diag.Error{Cause: step.command() + " left no run of the model that round 1 has in " + lacking.Source, Cure: cure}
	}
	return nil
}

// checkPairing refuses a round in which the sides repeated the same number of models unequally often.
// Whether one side may lack a model is for the comparison to say.
func checkPairing(round int, baseline, current []*trace.Run) error {
	if len(baseline) == len(current) || len(cases.Sessions(baseline)) != len(cases.Sessions(current)) {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Sprintf("the runs of round %d cannot be paired: the baseline command left %d and the current command %d", round, len(baseline), len(current)),
		Cure:  "make each command write one trace of each model into " + OutVariable,
	}
}
