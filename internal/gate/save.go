package gate

import (
	"errors"
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// SaveBaseline is the baseline command. It saves runs to --out, or appends them to the runs there.
func SaveBaseline(con *console.Console, req Request) error {
	s, err := req.settings(config.ReadFile)
	if err != nil {
		return err
	}
	l := &loader{con: con, settings: s}
	defer l.logNotes()
	if err := checkOut(l, req.Args); err != nil {
		return err
	}
	added, err := l.side(pathspec.Paths(req.Args...))
	if err != nil {
		return err
	}
	inspection := compare.Inspect(added)
	for _, warning := range inspection.Warnings {
		con.Logf("warning: %s", warning)
	}
	var plan *savePlan
	err = writeBaseline(con, s.Out, func() (_ []*trace.Run, err error) {
		if plan, err = planSave(s, added); err != nil {
			return nil, err
		}
		if len(plan.fresh) == 0 {
			return nil, errNothingNew
		}
		return plan.Runs, nil
	})
	if err != nil {
		return err
	}
	plan.logNotes(con)
	if len(plan.fresh) == 0 {
		con.Logf("nothing to append; %s is unchanged", s.Out)
		return nil
	}
	if len(plan.skipped) > 0 {
		inspection = compare.Inspect(plan.fresh)
	}
	con.Logf("%s", savedMessage(s.Out, inspection.Side, len(plan.Surviving(plan.stored)), len(plan.Runs)))
	logCases(con, plan.Runs)
	if cases.AnyUnsplit(plan.Surviving(plan.stored)) && !s.Policy.OneWorkload && len(inspection.Cases) > 0 {
		con.Logf("warning: the baseline was saved by an earlier release or with --cases off, so the %s of the new runs were stored as one workload; "+
			"save it again without --append to judge them apart", number.Count(len(inspection.Cases), "case"))
	}
	warnOfShifts(con, plan.shifts)
	return nil
}

// savePlan is what the baseline command makes of the stored and the new runs.
type savePlan struct {
	*baseline.Appended
	stored, fresh []*trace.Run // fresh is the new runs that were not skipped
	skipped       []baseline.Skipped
	shifts        []string
}

func planSave(s *config.Settings, added []*trace.Run) (_ *savePlan, err error) {
	plan := &savePlan{Appended: &baseline.Appended{}, fresh: added}
	if plan.stored, err = storedRuns(s); err != nil {
		return nil, err
	}
	if s.Append {
		if plan.fresh, plan.skipped, err = baseline.SkipIdentical(plan.stored, added); err != nil || len(plan.fresh) == 0 {
			return plan, err
		}
	}
	if plan.Appended, err = baseline.Append(plan.stored, plan.fresh, windowSize(s, len(added)), sameModel(s.Policy)); err != nil {
		return nil, err
	}
	for _, skip := range plan.skipped {
		if err := plan.CheckKept(skip.Original, skip.Run); err != nil {
			return nil, err
		}
	}
	plan.shifts, err = findShifts(plan.Surviving(plan.stored), plan.Repeats, s.Policy)
	return plan, err
}

// logNotes says which runs were skipped, and which windows start again.
func (plan *savePlan) logNotes(con *console.Console) {
	for _, skip := range plan.skipped {
		original := skip.Original.Source
		if skip.Stored {
			original = "a run in " + original
		}
		con.Logf("note: skipped a run of %s, which is identical to %s", skip.Run.Source, original)
	}
	for _, restart := range plan.Restarts {
		model := "the model"
		if restart.Model != "" {
			model = result.Code(restart.Model)
		}
		con.Logf("note: the graph of %s changed in %s (%s), so its window restarts; dropped %s",
			model, restart.Added[0].Source, restart.Why, number.Count(len(restart.Dropped), "stored run"))
	}
}

// logCases names the cases of a baseline that has several.
func logCases(con *console.Console, runs []*trace.Run) {
	const maxListed = 10
	if found := cases.Find(runs); len(found) > 1 {
		names := slice.Map(found, func(c cases.Case) string { return result.Code(c.Name) })
		con.Logf("it holds %d cases: %s", len(names), clip.List(names, ", ", maxListed))
	}
}

func checkOut(l *loader, paths []string) error {
	switch s := l.settings; {
	case s.Out == "" || len(paths) == 0:
		return &diag.Error{Cause: "a file to write and the traces to save are needed", Cure: "run optrace-gate baseline --out FILE PATH..."}
	case s.Append && (l.con.IsStdout(s.Out) || isSpecialFile(s.Out)):
		return &diag.Error{File: s.Out, Cause: "only a file can be appended to", Cure: "give --out a file"}
	case s.Out == "-":
		return nil
	default:
		return checkOverwrite(l, "out", s.Out, paths)
	}
}

// errNothingNew tells writeBaseline to leave the file as it is.
var errNothingNew = errors.New("nothing new")

// writeBaseline writes the runs that choose returns to a file or to standard output. For a file,
// choose is called under the file's lock.
func writeBaseline(con *console.Console, path string, choose func() ([]*trace.Run, error)) error {
	if !con.IsStdout(path) {
		err := baseline.Save(path, choose)
		if errors.Is(err, errNothingNew) {
			return nil
		}
		if err != nil && !diag.Explained(err) {
			return diag.WriteError(path, err)
		}
		return err
	}
	runs, err := choose()
	if err != nil {
		return err
	}
	data, err := baseline.Encode(runs)
	if err != nil {
		return err
	}
	return con.Print(data)
}

// storedRuns returns the runs to append to: none without --append, or if the file does not exist yet.
func storedRuns(s *config.Settings) ([]*trace.Run, error) {
	if _, exists := atomicfile.Stat(s.Out); !exists || !s.Append {
		return nil, nil
	}
	return load.Baseline(s.Out)
}

// windowSize returns how many runs of each model to keep. Without --append all the new runs are kept, unless
// --window was given as a flag.
func windowSize(s *config.Settings, added int) int {
	if s.Append || s.Given("window") && !s.FromConfig("window") {
		return s.Window
	}
	return added
}

func savedMessage(path string, added result.Side, stored, kept int) string {
	message := "saved " + number.Count(added.Runs, "run")
	if added.Inferences > 0 {
		message += fmt.Sprintf(" (%s after dropping %d as warmup)", number.Count(added.Inferences, "inference"), added.Warmup)
	}
	message += " to " + path
	if kept != added.Runs || stored > 0 {
		message += ", which now holds " + number.Count(kept, "run")
	}
	if dropped := stored + added.Runs - kept; dropped > 0 {
		verb := "were"
		if dropped == 1 {
			verb = "was"
		}
		message += fmt.Sprintf("; %s %s dropped (--window)", number.Count(dropped, "older run"), verb)
	}
	return message
}
