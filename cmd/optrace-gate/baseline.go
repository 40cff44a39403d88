package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (a *app) baselineCommand() *cobra.Command {
	return a.define(config.Save, &cobra.Command{
		Use:   "baseline --out FILE [--append] PATH...",
		Short: "Save runs as a baseline",
		Long: `Save runs as a baseline: a small JSON file, without their warmup, to commit.

With --append the file keeps a rolling window of the latest runs. The thresholds
then decide whether the new run is reported as a real shift from the stored ones.`,
		Example: `  # Start afresh, as after an accepted regression.
  optrace-gate baseline --out baseline.json traces/

  # Add tonight's run, and keep the latest ten.
  optrace-gate baseline --out baseline.json --append nightly.csv`,
	}, a.saveBaseline)
}

func (a *app) saveBaseline(line commandLine) error {
	s, err := line.settings(config.ReadFile)
	if err != nil {
		return err
	}
	if err := a.checkOut(s, line.args); err != nil {
		return err
	}
	sides, err := a.load(s, load.Paths(line.args...))
	if err != nil {
		return err
	}
	added := sides[0]
	inspection := compare.Inspect(added)
	for _, warning := range inspection.Warnings {
		a.say("warning: %s", warning)
	}
	var stored, runs []*trace.Run
	var shifts []string
	err = a.writeBaseline(s.Out, func() (_ []*trace.Run, err error) {
		if stored, err = storedRuns(s); err == nil {
			runs, shifts, err = baseline.Append(stored, added, window(s, len(added)), s.Policy)
		}
		return runs, err
	})
	if err != nil {
		return err
	}
	a.say("%s", savedLine(s.Out, inspection.Side, len(stored), len(runs)))
	a.reportShifts(shifts)
	return nil
}

// writeBaseline is baseline.Save, for standard output too.
func (a *app) writeBaseline(path string, choose func() ([]*trace.Run, error)) error {
	if !a.isStdout(path) {
		err := baseline.Save(path, choose)
		if _, explained := errors.AsType[*diag.Error](err); err != nil && !explained {
			return unwritable(path, err)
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
	return a.writeStdout(data)
}

func (a *app) checkOut(s *config.Settings, paths []string) error {
	if s.Out == "" || len(paths) == 0 {
		return &diag.Error{Cause: "a file to write and the traces to save are needed", Cure: "run optrace-gate baseline --out FILE PATH..."}
	}
	if target, exists := atomicfile.Stat(s.Out); s.Append && (a.isStdout(s.Out) || exists && !target.Mode().IsRegular()) {
		return &diag.Error{File: s.Out, Cause: "only a file can be appended to", Cure: "give --out a file"}
	}
	if s.Out == "-" {
		return nil
	}
	return a.checkOutput(s, "out", s.Out, paths)
}

// storedRuns returns the runs to add to: none without --append, or before the first one.
func storedRuns(s *config.Settings) ([]*trace.Run, error) {
	if _, exists := atomicfile.Stat(s.Out); !exists || !s.Append {
		return nil, nil
	}
	return load.Baseline(s.Out)
}

// window is how many runs to keep. A fresh baseline has all that it was given, unless told otherwise.
func window(s *config.Settings, added int) int {
	if s.Append || s.Given("window") && !s.FromConfig("window") {
		return s.Window
	}
	return added
}

func savedLine(path string, added result.Side, stored, held int) string {
	line := "saved " + result.Count(added.Runs, "run")
	if added.Inferences > 0 {
		line += fmt.Sprintf(" (%s after dropping %d as warmup)", result.Count(added.Inferences, "inference"), added.Warmup)
	}
	line += " to " + path
	if held != added.Runs || stored > 0 {
		line += ", which now holds " + result.Count(held, "run")
	}
	if gone := stored + added.Runs - held; gone > 0 {
		line += fmt.Sprintf("; the oldest %d left the window", gone)
	}
	return line
}

func (a *app) reportShifts(shifts []string) {
	const most = 5
	if len(shifts) == 0 {
		return
	}
	list := strings.Join(shifts[:min(len(shifts), most)], "; ")
	if len(shifts) > most {
		list += fmt.Sprintf("; and %d more", len(shifts)-most)
	}
	a.say("warning: this is a real shift from the stored runs: %s", list)
	a.say("a window that mixes both levels takes the shift for noise; if it is here to stay, save the baseline without --append")
}
