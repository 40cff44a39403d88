package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) commentCommand() *cobra.Command {
	return a.define(config.Comment, gate.PostComment, &cobra.Command{
		Use:   "comment REPORT.json...",
		Short: "Post saved JSON reports as one pull-request comment",
		Example: `  # Post one comment for all the jobs of a matrix.
  optrace-gate comment reports/`,
		Long: `Give it reports that were saved with --json: files, directories of .json files,
globs, or - for standard input. It also prints the comment. The pull request
comes from the workflow's event, and the token from GITHUB_TOKEN.

Exit status: 0 whatever the reports say, 2 if one of them cannot be read.`,
	})
}
