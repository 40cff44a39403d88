package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) calibrateCommand() *cobra.Command {
	return a.define(config.Calibrate, gate.Execute, &cobra.Command{
		Use:   "calibrate PATH...",
		Short: "Measure a machine's noise, and suggest thresholds",
		Example: `  # Get a config that suits this machine.
  optrace-gate calibrate traces/

  # See how often a threshold of 5% would raise a false alarm.
  optrace-gate calibrate --threshold 5% baseline.json`,
		Long: `Give it four or more runs of an unchanged model, each from its own process.
It reports their noise, how often your settings would have failed them, and the
smallest regression that they could catch. It ends with a config to start from.

` + pathHelp,
	})
}
