package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

func (a *app) commentCommand() *cobra.Command {
	return a.define(config.Comment, &cobra.Command{
		Use:   "comment REPORT.json...",
		Short: "Post saved JSON reports as one pull-request comment",
		Long: `Post reports that were saved with --json as one pull-request comment, and print it.

A report is a file, a directory of .json files, a glob or - for standard input.
The pull request comes from the workflow's event, and the token from GITHUB_TOKEN.
The exit status is 0 whatever the reports say, and 2 if one cannot be read.`,
		Example: `  # One comment for all the jobs of a matrix.
  optrace-gate comment reports/`,
	}, a.comment)
}

func (a *app) comment(line commandLine) error {
	s, err := line.settings(config.ReadFile)
	if err != nil {
		return err
	}
	if len(line.args) == 0 {
		return &diag.Error{Cause: "no report was given", Cure: "give the files that optrace-gate wrote with --json"}
	}
	results, failures := github.ReadReports(line.args, a.stdin)
	// With no report at all there is nothing to start a comment for, but an old pass must still go.
	mayStart := len(failures) < len(results) && (s.Comment == "always" || slices.ContainsFunc(results, github.HasNews))
	a.openHub(line.flags).share(results, s.CommentKey, s.Comment, mayStart)
	return errors.Join(errors.Join(failures...), a.print(func(w io.Writer) error {
		_, err := io.WriteString(w, report.MarkdownWithin(results, github.MaxCommentBytes))
		return err
	}))
}
