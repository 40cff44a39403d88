package gate

import (
	"errors"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

// PostComment is the comment command. It posts saved JSON reports as one comment, and prints it.
func PostComment(con *console.Console, req Request) error {
	s, err := req.settings(config.ReadFile)
	if err != nil {
		return err
	}
	if len(req.Args) == 0 {
		return &diag.Error{Cause: "no report was given", Cure: "give the files that optrace-gate wrote with --json"}
	}
	// There is a result for each report, including those that could not be read.
	results, readErrs := github.ReadReports(req.Args, con.Stdin)
	// If none could be read, no comment is created, but an earlier pass must still be replaced.
	mayCreate := len(readErrs) < len(results) && (s.Comment == "always" || slices.ContainsFunc(results, github.HasNews))
	openWorkflow(con).publishResults(results, s.CommentKey, s.Comment, mayCreate)
	return errors.Join(errors.Join(readErrs...), con.Print([]byte(report.MarkdownWithin(results, report.MaxCommentBytes))))
}
