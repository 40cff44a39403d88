package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

const storeHelp = `A STORE is a directory, or branch:NAME for an orphan branch of origin.`

func (a *app) historyCommand() *cobra.Command {
	history := &cobra.Command{
		Use:   "history add|import|show",
		Short: "Keep the runs of each commit, and show which commit changed what",
		Example: `  # On each commit of the main branch.
  optrace-gate history add --history branch:perf-history traces/

  # On a pull request.
  optrace-gate --history branch:perf-history --current traces/`,
		Long: storeHelp,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			cause := "history needs a command"
			if len(args) > 0 {
				cause = "unknown command " + diag.Quote("history "+args[0])
			}
			return &diag.Error{Cause: cause, Cure: "give add, import or show, or see optrace-gate history --help"}
		},
	}
	history.SetFlagErrorFunc(func(cmd *cobra.Command, _ error) error { return cmd.RunE(cmd, nil) })
	history.SetHelpFunc(func(cmd *cobra.Command, _ []string) { cmd.Print(helpText(cmd, 0)) })
	history.AddCommand(
		a.define(config.HistoryAdd, gate.AddToHistory, &cobra.Command{
			Use:   "add --history STORE PATH...",
			Short: "Add the runs of one commit to a history",
			Example: `  # Add the runs of HEAD, and push them.
  optrace-gate history add --history branch:perf-history traces/

  # Add an earlier commit, measured on another computer.
  optrace-gate history add --history perf --commit v1.2 --machine npu run.csv`,
			Long: `Give all of a commit's models at once: a second add for the same commit and
machine keeps the first. The checkout, its index and its branches are left alone.

` + storeHelp + "\n" + pathHelp,
		}),
		a.define(config.HistoryImport, gate.ImportHistory, &cobra.Command{
			Use:   "import --history STORE FILE",
			Short: "Add past measurements from a CSV file or a data.js",
			Example: `  # Keep what github-action-benchmark has recorded.
  optrace-gate history import --history branch:perf-history dev/bench/data.js`,
			Long: `The CSV file has the columns commit, name, value, unit and optionally better,
with the oldest commit first. Its commits need not be in the repository.

` + storeHelp,
		}),
		a.define(config.HistoryShow, gate.Execute, &cobra.Command{
			Use:   "show --history STORE",
			Short: "List the steps and the creep in a history, and what is behind them",
			Example: `  # Find the commits that changed something by more than 5%.
  optrace-gate history show --history branch:perf-history --threshold 5%

  # Make a page with charts.
  optrace-gate history show --history branch:perf-history --html index.html`,
			Long: storeHelp,
		}),
	)
	return history
}
