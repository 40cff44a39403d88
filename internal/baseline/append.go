package baseline

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A Judge returns an error unless a comparison would take the stored and the added runs for one model.
type Judge func(stored, added []*trace.Run) error

// Appended is the outcome of Append.
type Appended struct {
	Runs     []*trace.Run // to save, oldest first
	Repeats  []*trace.Run // the added runs that joined stored runs of their graph
	Restarts []Restart
}

// Restart is a model or session whose graph changed, so that its stored runs were dropped.
type Restart struct {
	Model          string // empty if the baseline has no name for it
	Why            string
	Dropped, Added []*trace.Run
}

const otherGraph = "its operators, weights or input shapes differ"

// Append returns the runs to save: the last window runs of each model or session in stored and added
// together. A model whose graph changed starts again with the added runs. Unless stored is empty, Append
// refuses a model that stored lacks.
func Append(stored, added []*trace.Run, window int, judge Judge) (*Appended, error) {
	if cases.AnyUnsplit(slices.Concat(stored, added)) {
		return appendWhole(stored, added, window, judge)
	}
	named := cases.Named(slices.Concat(stored, added))[len(stored):]
	added = slice.Map(named, func(run *trace.Run) *trace.Run { return withModel(run, modelOf(run)) })
	out := &Appended{}
	if len(stored) > 0 {
		if err := out.assign(stored, added, judge); err != nil {
			return nil, err
		}
	}
	out.Runs = latest(slices.Concat(out.Surviving(stored), added), added, window)
	return out, nil
}

// Surviving returns the runs that no restart dropped.
func (a *Appended) Surviving(runs []*trace.Run) []*trace.Run {
	return slice.Where(runs, func(run *trace.Run) bool { return a.restartOf(run) == nil })
}

func (a *Appended) restartOf(stored *trace.Run) *Restart {
	if i := slices.IndexFunc(a.Restarts, func(r Restart) bool { return slices.Contains(r.Dropped, stored) }); i >= 0 {
		return &a.Restarts[i]
	}
	return nil
}

// CheckKept refuses a restart that dropped a stored run which another new run repeats. The new runs then
// hold two builds, and appending them twice would swap the graph back.
func (a *Appended) CheckKept(repeated, by *trace.Run) error {
	restart := a.restartOf(repeated)
	if restart == nil {
		return nil
	}
	return &diag.Error{
		File:  restart.Added[0].Source,
		Cause: "a different model cannot be appended: it has another graph than " + by.Source + ", and both would be the same model in " + repeated.Source,
		Cure:  "append the runs of one build, or save the baseline without --append to hold both models",
	}
}

// assign sorts the added runs into Repeats and Restarts, and names them in place after their stored models.
func (a *Appended) assign(stored, added []*trace.Run, judge Judge) (err error) {
	var known, unknown []*trace.Run
	own := map[*trace.Run][]*trace.Run{} // the stored runs of each known run's model
	for i, repeats := range findRepeats(stored, added) {
		if len(repeats) == 0 {
			unknown = append(unknown, added[i])
			continue
		}
		if added[i], repeats, err = nameAsStored(added[i], repeats); err != nil {
			return err
		}
		known, own[added[i]] = append(known, added[i]), repeats
	}
	for _, runs := range slice.GroupBy(known, func(run *trace.Run) *trace.Run { return own[run][0] }) {
		old := own[runs[0]]
		if why := changeInCases(old, runs); why == "" {
			a.Repeats = append(a.Repeats, runs...)
		} else if err := judge(old, runs); err != nil {
			return OtherModelError(runs[0], diag.AsError(err).Cause)
		} else {
			a.Restarts = append(a.Restarts, Restart{modelOf(runs[0]), why, old, runs})
		}
	}
	for _, runs := range newModels(stored, unknown) {
		old, err := findPredecessor(stored, runs, judge)
		if err != nil {
			return err
		}
		if err := a.CheckKept(old.runs[0], runs[0]); err != nil {
			return err
		}
		a.Restarts = append(a.Restarts, Restart{old.name, otherGraph, old.runs, runs})
		for _, run := range runs {
			added[slices.Index(added, run)] = withModel(run, old.name)
		}
	}
	for _, run := range a.Repeats {
		if err := a.CheckKept(own[run][0], run); err != nil {
			return err
		}
	}
	return nil
}

// newModels groups runs that repeat no stored one. Those that are named after a stored model stay apart from
// the others, even if their graphs are alike.
func newModels(stored, runs []*trace.Run) (groups [][]*trace.Run) {
	names := slice.Map(storedModels(stored), func(m *storedModel) string { return m.name })
	for _, same := range slice.GroupBy(runs, func(run *trace.Run) int { return slices.Index(names, modelOf(run)) }) {
		groups = append(groups, cases.Sessions(same)...)
	}
	return groups
}

// changeInCases is graphChange for sessions that repeat stored ones in at least one case. An input that only
// some runs have is no change, since a model may be given prompts or batches of any size.
func changeInCases(stored, added []*trace.Run) string {
	unnamed := func(run *trace.Run) *trace.Run { return withModel(run, "") }
	stored, added = slice.Map(stored, unnamed), slice.Map(added, unnamed)
	for _, pair := range cases.Pairs(stored, added) {
		if before, after := pair.Sides[0], pair.Sides[1]; pair.Unpaired == cases.Paired && !trace.ShapesDiffer(trace.InputOf(before), trace.InputOf(after)) {
			if why := graphChange(before, after); why != "" {
				return why
			}
		}
	}
	storedParts, addedParts := trace.PartsOf(stored), trace.PartsOf(added)
	for _, c := range cases.Find(slices.Concat(stored, added)) {
		first := c.Runs[0] // a stored run would come first
		if slices.Contains(addedParts, first) && slices.ContainsFunc(storedParts, func(part *trace.Run) bool { return part.Case == first.Case }) {
			return otherGraph
		}
	}
	return ""
}

// appendWhole is Append for a baseline that is judged as one workload. A session of a single case stays
// as it is, so a baseline of format 1 is upgraded once its last run has left the window.
func appendWhole(stored, added []*trace.Run, window int, judge Judge) (*Appended, error) {
	whole := slice.Map(added, func(run *trace.Run) *trace.Run {
		if len(run.Cases) > 0 || run.Unsplit {
			run = cases.Whole(run)
		}
		return withModel(run, "")
	})
	if err := cmp.Or(cases.CheckWholeRepeats(stored), cases.CheckWholeRepeats(whole)); err != nil {
		return nil, OtherModelError(added[0], diag.AsError(err).Cause)
	}
	all := slices.Concat(stored, whole)
	runs := latest(all, whole, window)
	// A comparison checks the runs against the oldest one, and the window may have dropped that.
	mismatch := cmp.Or(cases.CheckWholeRepeats(all), cases.CheckWholeRepeats(runs))
	why := ""
	switch {
	case mismatch != nil && (len(stored) == 0 || added[0].Independent):
		return nil, OtherModelError(added[0], diag.AsError(mismatch).Cause)
	case mismatch != nil:
		why = otherGraph
	case len(stored) > 0:
		why = graphChange(slice.Map(stored, cases.Whole), slice.Map(whole, cases.Whole))
	}
	if why == "" {
		return &Appended{Runs: runs, Repeats: whole}, nil
	}
	if models := storedModels(stored); len(models) > 1 {
		return nil, OtherModelError(added[0], "as one workload it would replace all the sessions in "+stored[0].Source)
	}
	if err := judge(stored, added); err != nil {
		return nil, OtherModelError(added[0], diag.AsError(err).Cause)
	}
	out, err := Append(nil, added, window, judge) // with no old run left, the new ones keep their cases
	if err != nil {
		return nil, err
	}
	return &Appended{Runs: out.Runs, Restarts: []Restart{{"", why, stored, added}}}, nil
}

// OtherModelError refuses to append a run because it is not of the stored runs' model.
func OtherModelError(run *trace.Run, why string) error {
	return &diag.Error{
		File:  run.Source,
		Cause: "a different model cannot be appended: " + why,
		Cure:  "save it without --append to replace the baseline, or to a baseline of its own",
	}
}
