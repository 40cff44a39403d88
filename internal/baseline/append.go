package baseline

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Append returns the runs to save: the last window runs of each model or session in stored and added
// together, oldest first. Unless stored is empty, it refuses a model that stored lacks.
func Append(stored, added []*trace.Run, window int) ([]*trace.Run, error) {
	if cases.AnyUnsplit(slices.Concat(stored, added)) {
		return appendWhole(stored, added, window)
	}
	named := cases.Named(slices.Concat(stored, added))[len(stored):]
	added = slice.Map(named, func(run *trace.Run) *trace.Run { return withModel(run, modelOf(run)) })
	if len(stored) > 0 {
		if err := nameAsStored(stored, added); err != nil {
			return nil, err
		}
		if err := checkCases(stored, added); err != nil {
			return nil, err
		}
	}
	return latest(slices.Concat(stored, added), added, window), nil
}

// appendWhole is Append for a baseline that is judged as one workload. A session of a single case stays
// as it is, so a baseline of format 1 is upgraded once its last run has left the window.
func appendWhole(stored, added []*trace.Run, window int) ([]*trace.Run, error) {
	added = slice.Map(added, func(run *trace.Run) *trace.Run {
		if len(run.Cases) > 0 || run.Unsplit {
			run = cases.Whole(run)
		}
		return withModel(run, "")
	})
	all := slices.Concat(stored, added)
	runs := latest(all, added, window)
	// A comparison checks the runs against the oldest one, and the window may have dropped that.
	if err := cmp.Or(cases.CheckWholeRepeats(all), cases.CheckWholeRepeats(runs)); err != nil {
		return nil, OtherModelError(added[0], diag.AsError(err).Cause)
	}
	return runs, nil
}

// nameAsStored gives each added run the Model of the stored runs that it repeats, whatever its own file
// is called. The file's name decides only between stored sessions that have the same graph and input.
func nameAsStored(stored, added []*trace.Run) error {
	unnamed := slice.Map(slices.Concat(stored, added), func(run *trace.Run) *trace.Run { return withModel(run, "") })
	alike := map[*trace.Run][]*trace.Run{} // for each unnamed run, the stored runs with its graph and input
	for _, group := range cases.Sessions(unnamed) {
		var repeats []*trace.Run
		for _, run := range group {
			if i := slices.Index(unnamed, run); i < len(stored) {
				repeats = append(repeats, stored[i]) // these come first in the group
			}
			alike[run] = repeats
		}
	}
	for i, run := range added {
		repeats := alike[unnamed[len(stored)+i]]
		models := slice.Distinct(slice.Map(repeats, modelOf))
		switch {
		case len(repeats) == 0:
			return OtherModelError(run, "no run in "+stored[0].Source+" has its operators, weights and input shapes")
		case slices.Contains(models, modelOf(run)):
		case len(models) == 1:
			added[i] = withModel(run, models[0])
		case len(cases.Sessions(repeats)) == 1: // the stored names only told the runs apart
			added[i] = withModel(run, "")
		default:
			return &diag.Error{
				File:  run.Source,
				Cause: "this run fits several sessions in " + stored[0].Source + ", and is not named like any of them",
				Cure:  "name the file after its session, such as " + diag.Quote(models[0]) + ", or save the baseline without --append",
			}
		}
	}
	return nil
}

// checkCases refuses a session that repeats a stored one in some cases, but has another graph in one.
// The baseline would then hold two versions of that case.
func checkCases(stored, added []*trace.Run) error {
	isStored, isAdded := map[trace.Case]bool{}, map[*trace.Run]bool{}
	for _, part := range trace.PartsOf(stored) {
		isStored[part.Case] = true
	}
	for _, part := range trace.PartsOf(added) {
		isAdded[part] = true
	}
	for _, c := range cases.Find(slices.Concat(stored, added)) {
		if first := c.Runs[0]; isAdded[first] && isStored[first.Case] { // a stored run would come first
			name := cmp.Or(string(first.Case.Phase), first.Case.Input)
			return OtherModelError(first, "its case "+diag.Quote(name)+" has other operators, weights or shapes than in "+stored[0].Source)
		}
	}
	return nil
}

func modelOf(run *trace.Run) string { return run.Parts()[0].Case.Model }

// withModel returns a copy of a session as it will be read from the file, where only the model names it.
func withModel(session *trace.Run, model string) *trace.Run {
	run := *session
	if run.Cases != nil {
		run.Cases = slice.Map(run.Cases, func(part *trace.Run) *trace.Run { return withModel(part, model) })
	}
	run.Case.Model, run.Saved = model, true
	return &run
}

// OtherModelError refuses to append a run because it is not of the stored runs' model.
func OtherModelError(run *trace.Run, why string) error {
	return &diag.Error{
		File:  run.Source,
		Cause: "a different model cannot be appended: " + why,
		Cure:  "save it without --append to replace the baseline, or to a baseline of its own",
	}
}
