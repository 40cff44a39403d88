package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) baselineCommand() *cobra.Command {
	return a.define(config.Save, gate.SaveBaseline, &cobra.Command{
		Use:   "baseline --out FILE [--append] PATH...",
		Short: "Save runs as a baseline file to commit",
		Example: `  # Make a new baseline, for example after an accepted regression.
  optrace-gate baseline --out baseline.json traces/

  # Add tonight's run, and keep the latest ten.
  optrace-gate baseline --out baseline.json --append nightly.csv`,
		Long: `A baseline is a small JSON file that holds the runs without their warmup.
With --append it keeps a rolling window of the latest runs. The verdict flags
then decide whether to warn that a new run differs from the stored ones.

` + pathHelp,
	})
}
