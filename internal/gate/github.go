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

// hasLabel reports whether the pull request has a label. The event is not enough: the label may have
// been added since, or removed before a re-run. So it asks the API too.
func (w *workflow) hasLabel(name string) bool {
	inEvent := w.job.Pull.HasLabel(name)
	if inEvent && !w.job.Rerun || w.api == nil {
		return inEvent
	}
	pull, err := w.api.CurrentPull(context.Background())
	if !errors.Is(err, github.ErrNoPull) {
		w.warnIf(err, "the pull request's labels are unknown")
	}
	return pull.HasLabel(name) || err != nil && inEvent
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
