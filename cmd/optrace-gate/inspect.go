package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) inspectCommand() *cobra.Command {
	return a.define(config.Inspect, gate.Execute, &cobra.Command{
		Use:   "inspect PATH...",
		Short: "Show where the time goes in traces or a saved baseline",
		Example: `  # List the operators of one trace.
  optrace-gate inspect profile.json

  # Explore several runs in a browser, with their warmup.
  optrace-gate inspect --warmup 0 --html profile.html traces/`,
		Long: pathHelp,
	})
}
