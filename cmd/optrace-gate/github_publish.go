package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// publish runs after the reports are written, whatever the verdict, and cannot change the status.
func (h *hub) publish(s *config.Settings, res *result.Result, written []reportFile) {
	h.runner.AnnotateResult(res, stops(res, s.FailOn))
	h.warn("the outputs were not set", h.runner.SetOutputs(h.reportPaths(res, written)...))
	mode := s.Comment
	if h.actionDir != "" && !s.Given("comment") {
		mode = "always"
	}
	h.share([]*result.Result{res}, s.CommentKey, mode, mode == "always" || github.HasNews(res))
}

// reportPaths returns an output for each report that was written. The Action always has markdown and JSON.
func (h *hub) reportPaths(res *result.Result, written []reportFile) []github.Output {
	for _, spare := range []reportFile{{"markdown", "report.md"}, {"json", "report.json"}} {
		if h.actionDir == "" || slices.ContainsFunc(written, func(file reportFile) bool { return file.format == spare.format }) {
			continue
		}
		spare.path = filepath.Join(h.actionDir, spare.path)
		var text bytes.Buffer
		err := errors.Join(h.comparisonRenderer(res)(&text, spare.format), os.WriteFile(spare.path, text.Bytes(), 0o666))
		if h.warn("a report was not written", err); err == nil {
			written = append(written, spare)
		}
	}
	var outputs []github.Output
	for _, file := range written {
		if path, err := filepath.Abs(file.path); err == nil {
			outputs = append(outputs, github.Output{Name: file.format + "-path", Value: path})
		}
	}
	return outputs
}

// share puts results into the step's outputs, its summary and, unless mode is never, the comment.
func (h *hub) share(results []*result.Result, key, mode string, mayStart bool) {
	render := func(limit int) string { return report.MarkdownWithin(results, limit) }
	h.warn("the outputs were not set", h.runner.SetOutputs(github.Outputs(results)...))
	h.warn("the summary was not written", h.runner.AddSummary(render))
	if mode == "never" {
		return
	}
	url, err := h.post(github.Comment{Key: key, Render: render, UpdateOnly: !mayStart})
	switch {
	case errors.Is(err, github.ErrNoPull), errors.Is(err, github.ErrStale):
		h.say("no comment was posted: %v", err)
	case err != nil:
		h.warn("the comment was not posted", err)
	default:
		h.warn("the outputs were not set", h.runner.SetOutputs(github.Output{Name: "comment-url", Value: url}))
	}
}

func (h *hub) post(comment github.Comment) (url string, err error) {
	switch {
	case !h.job.MayHavePull():
		return "", github.ErrNoPull
	case h.api == nil:
		return "", h.noAPI
	}
	ctx, cancel := context.WithTimeout(context.Background(), github.Patience)
	defer cancel()
	return h.api.Post(ctx, comment)
}
