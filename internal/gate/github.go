package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/github"
)

// workflow is the GitHub Actions job that we run in. Outside one, it has no pull request and its
// runner writes nothing.
type workflow struct {
	con    *console.Console
	runner *github.Runner
	job    *github.Job
	api    *github.Client // nil if apiErr is set
	apiErr error
	// actionDir is a directory from the Action's launcher, or empty outside the Action. It turns on
	// the Action's defaults, which the config overrides, and receives the reports that have no path.
	actionDir string
}

func openWorkflow(con *console.Console) *workflow {
	w := &workflow{con: con, runner: github.NewRunner(con.Getenv, con.Stderr), actionDir: con.Getenv("OPTRACE_GATE_ACTION")}
	var err error
	w.job, err = github.ReadJob(con.Getenv)
	w.warnIf(err, "the pull request is unknown")
	w.api, w.apiErr = github.NewClient(w.job, con.Getenv("GITHUB_TOKEN"))
	return w
}

func (w *workflow) inAction() bool { return w.actionDir != "" }

// warnIf reports an error that does not change the verdict, after a few words on its consequence.
func (w *workflow) warnIf(err error, consequence string) {
	if err != nil {
		w.runner.Annotate(github.Warning, "optrace-gate", fmt.Sprintf("%s: %v", consequence, err))
	}
}

// hasLabel reports whether the pull request has a label. With an error, that is unknown.
//
// A label in the event counts only in a run's first attempt. A re-run, which may be weeks later, gets
// the same event, so only the API can say that the label is still there. The API also knows of a label
// that was added after the event.
func (w *workflow) hasLabel(name string) (bool, error) {
	switch {
	case !w.job.MayHavePull():
		return false, nil
	case !w.job.Rerun && w.job.Pull.HasLabel(name):
		return true, nil
	case w.api == nil && w.job.Rerun:
		return false, w.apiErr
	case w.api == nil:
		return false, nil
	}
	pull, err := w.api.CurrentPull(context.Background())
	if errors.Is(err, github.ErrNoPull) {
		return false, nil
	}
	return err == nil && pull.HasLabel(name), err
}

// whyLabelsAreUnknown explains an error from hasLabel to a reviewer. The error's own text goes only to the log.
func (w *workflow) whyLabelsAreUnknown(err error) string {
	const unread = "the pull request's current labels could not be read. "
	switch {
	case errors.Is(err, github.ErrSeveralPulls):
		return "this run could be for any of several pull requests. Run the gate on the `pull_request` event."
	case w.api == nil:
		return unread + "A re-run needs `GITHUB_TOKEN` for that."
	}
	return unread + "If it has the label, re-run the job once GitHub's API answers; the log has the error."
}

func (w *workflow) postComment(comment github.Comment) (url string, err error) {
	switch {
	case !w.job.MayHavePull():
		return "", github.ErrNoPull
	case w.api == nil:
		return "", w.apiErr
	}
	return w.api.Post(context.Background(), comment)
}

func (w *workflow) setOutputs(outputs ...github.Output) {
	w.warnIf(w.runner.SetOutputs(outputs...), "the outputs were not set")
}
