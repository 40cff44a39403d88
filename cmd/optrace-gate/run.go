package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) runCommand() *cobra.Command {
	return a.define(config.Run, gate.Execute, &cobra.Command{
		Use:   "run --baseline-cmd CMD --current-cmd CMD",
		Short: "Profile both builds alternately, then compare them",
		Example: `  # Profile two models on this machine.
  optrace-gate run --baseline-cmd "./prof old" --current-cmd "./prof new"

  # Compare with a saved baseline, and keep the new traces.
  optrace-gate run --baseline baseline.json --current-cmd ./prof --keep traces`,
		Long: `Each round runs both commands, so a busy or hot machine affects both alike.
While the verdict on a row is unsure, rounds are added, two at a time.

Each command runs through sh, or cmd.exe on Windows. It must write one trace
into the empty directory that the variable OPTRACE_OUT names.

` + exitStatusHelp + `
A command that fails, times out or leaves no trace also gives 2.`,
	})
}
