package gate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// publish gives the result to GitHub: annotations, step outputs, the job summary and the comment.
// Its failures are warnings, and never change the exit status.
func (j *job) publish(res *result.Result) {
	s, w := j.settings, j.github
	w.runner.AnnotateResult(res, failsStep(res, s.FailOn))
	w.setOutputs(pathOutputs(slices.Concat(j.reports.files, w.writeDefaultReports(res, j.reports.files)))...)
	mode := s.Comment
	if w.inAction() && !s.Given("comment") {
		mode = "always"
	}
	w.publishResults([]*result.Result{res}, s.CommentKey, mode, mode == "always" || github.HasNews(res))
}

// writeDefaultReports writes the markdown and JSON reports that the Action always provides, unless
// they are among the written ones. It returns the files that it added.
func (w *workflow) writeDefaultReports(res *result.Result, written []reportFile) (added []reportFile) {
	if !w.inAction() {
		return nil
	}
	for _, file := range []reportFile{{output.Markdown, "report.md"}, {output.JSON, "report.json"}} {
		if slices.ContainsFunc(written, func(other reportFile) bool { return other.format == file.format }) {
			continue
		}
		file.path = filepath.Join(w.actionDir, file.path)
		data, err := output.Outcome{Result: res}.Render(file.format, report.Terminal{})
		if err == nil {
			err = os.WriteFile(file.path, data, 0o666)
		}
		if w.warnIf(err, "a report was not written"); err == nil {
			added = append(added, file)
		}
	}
	return added
}

// pathOutputs returns a step output, such as json-path, for each report.
func pathOutputs(files []reportFile) []github.Output {
	var outputs []github.Output
	for _, file := range files {
		if path, err := filepath.Abs(file.path); err == nil {
			outputs = append(outputs, github.Output{Name: file.format + "-path", Value: path})
		}
	}
	return outputs
}

// publishResults puts results into the step's outputs, the job summary and, unless mode is "never",
// the comment. Without mayCreate, it only updates a comment that exists.
func (w *workflow) publishResults(results []*result.Result, key, mode string, mayCreate bool) {
	render := func(limit int) string { return report.MarkdownWithin(results, limit) }
	w.setOutputs(github.Outputs(results)...)
	w.warnIf(w.runner.AddSummary(render), "the summary was not written")
	if mode == "never" {
		return
	}
	url, err := w.postComment(github.Comment{Key: key, Render: render, UpdateOnly: !mayCreate})
	switch {
	case errors.Is(err, github.ErrNoPull), errors.Is(err, github.ErrStale):
		w.con.Logf("no comment was posted: %v", err)
	case err != nil:
		w.warnIf(err, "the comment was not posted")
	default:
		w.setOutputs(github.Output{Name: "comment-url", Value: url})
	}
}
