package baseline

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// This file finds the stored model or session that each added run belongs to.

// storedModel is the stored runs of a model or session.
type storedModel struct {
	name string // empty if the baseline has none for it
	runs []*trace.Run
}

// storedModels groups the stored runs. Runs of one graph are several models if a comparison would take their
// names for those of sessions.
func storedModels(stored []*trace.Run) (models []*storedModel) {
	for _, session := range cases.Sessions(stored) {
		byName := slice.GroupBy(session, modelOf)
		if len(byName) > 1 && len(cases.Pairs(session, session)) <= len(cases.Find(session)) {
			models = append(models, &storedModel{runs: session}) // the names only tell runs apart
			continue
		}
		for _, runs := range byName {
			models = append(models, &storedModel{modelOf(runs[0]), runs})
		}
	}
	return models
}

// findRepeats returns, for each added run, the stored runs that have nearly its graph and share an input with it.
func findRepeats(stored, added []*trace.Run) [][]*trace.Run {
	unnamed := slice.Map(slices.Concat(stored, added), func(run *trace.Run) *trace.Run { return withModel(run, "") })
	found := make([][]*trace.Run, len(added))
	for _, group := range cases.Sessions(unnamed) {
		var repeats []*trace.Run
		for _, run := range group {
			if i := slices.Index(unnamed, run); i < len(stored) {
				repeats = append(repeats, stored[i]) // these come first in the group
			} else {
				found[i-len(stored)] = repeats
			}
		}
	}
	return found
}

// nameAsStored gives a run the Model of the stored runs that it repeats, whatever its own file is called, and
// returns the repeats of that model. The file's name decides only between sessions of the same graph and input.
func nameAsStored(run *trace.Run, repeats []*trace.Run) (named *trace.Run, own []*trace.Run, err error) {
	models := storedModels(repeats)
	names := slice.Distinct(slice.Map(repeats, modelOf))
	switch i := slices.IndexFunc(models, func(m *storedModel) bool { return m.name == modelOf(run) }); {
	case i >= 0:
		return run, models[i].runs, nil
	case slices.Contains(names, modelOf(run)):
		return run, repeats, nil
	case len(names) == 1:
		return withModel(run, names[0]), repeats, nil
	case len(cases.Sessions(repeats)) == 1:
		return withModel(run, ""), repeats, nil
	}
	return nil, nil, ambiguousError(run, repeats[0].Source, names[0])
}

// findPredecessor returns the stored model of which the runs, which repeat none, are a new version.
func findPredecessor(stored, runs []*trace.Run, judge Judge) (*storedModel, error) {
	run, name, models := runs[0], modelOf(runs[0]), storedModels(stored)
	refusal := OtherModelError(run, "no run in "+stored[0].Source+" has its operators, weights and input shapes")
	isPaired := func(p cases.Pair) bool { return p.Unpaired == cases.Paired }
	if run.Independent || !slices.ContainsFunc(cases.Pairs(stored, runs), isPaired) {
		return nil, refusal
	}
	if named := slice.Where(models, func(m *storedModel) bool { return m.name == name }); name != "" && len(named) > 0 {
		models = named
	}
	models = slice.Where(models, func(m *storedModel) bool { return judge(m.runs, runs) == nil })
	if len(models) > 1 { // perhaps one model, with a session for each phase or input
		if same := slice.Where(models, func(m *storedModel) bool { return sameWorkload(m.runs[0], run) }); len(same) == 1 {
			models = same
		}
	}
	switch {
	case len(models) == 0:
		return nil, refusal
	case len(models) > 1:
		return nil, ambiguousError(run, stored[0].Source, models[0].name)
	case name != "" && models[0].name != "" && name != models[0].name:
		return nil, &diag.Error{
			File:  run.Source,
			Cause: "a different model cannot be appended: it has another name and another graph than " + diag.Quote(models[0].name) + " in " + stored[0].Source,
			Cure:  "name the file after that model if it is a new version of it, or save the baseline without --append",
		}
	}
	return models[0], nil
}

func sameWorkload(a, b *trace.Run) bool {
	x, y := a.Parts()[0].Case, b.Parts()[0].Case
	return x.Phase == y.Phase && !trace.ShapesDiffer(x.Input, y.Input)
}

func ambiguousError(run *trace.Run, path, example string) error {
	err := &diag.Error{File: run.Source, Cause: "this run fits several sessions in " + path, Cure: "save the baseline without --append"}
	if example != "" && example != modelOf(run) {
		err.Cause += ", and is not named like any of them"
		err.Cure = "name the file after its session, such as " + diag.Quote(example) + ", or " + err.Cure
	}
	return err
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
