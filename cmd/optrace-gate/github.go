package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// hub is the gate's view of git and GitHub. A job calls readConfig, baselinePaths, review, publish
// and close. It skips baselinePaths after a mistake in the settings, and when it measures the baseline.
type hub struct {
	*app
	flags  config.Flags
	runner *github.Runner
	job    *github.Job
	api    *github.Client // nil for the reason in noAPI
	noAPI  error
	// actionDir is set by the Action's launcher. It asks for the Action's defaults, which rank
	// below the config, and takes the reports that were given no path.
	actionDir string

	revision *gitref.Revision // nil where the files on disk count
	notices  []string
}

func (a *app) openHub(flags config.Flags) *hub {
	h := &hub{app: a, flags: flags, runner: github.NewRunner(a.getenv, a.stderr), actionDir: a.getenv("OPTRACE_GATE_ACTION")}
	var err error
	h.job, err = github.ReadJob(a.getenv)
	h.warn("the pull request is unknown", err)
	h.api, h.noAPI = github.NewClient(h.job, a.getenv("GITHUB_TOKEN"))
	return h
}

// warn reports trouble that leaves the verdict alone.
func (h *hub) warn(what string, err error) {
	if err != nil {
		h.runner.Annotate(github.Warning, "optrace-gate", fmt.Sprintf("%s: %v", what, err))
	}
}

// readConfig returns the config at path. Empty data is a config that sets nothing. An error that
// is fs.ErrNotExist is forgiven for the default path only, and a *diag.Error is reported as it is.
func (h *hub) readConfig(path string) ([]byte, error) {
	err := h.openRevision()
	if h.revision != nil {
		onDisk := path
		path, err = h.revision.Config(context.Background(), onDisk, h.flags.Last("config") != "")
		if path != onDisk && len(h.revision.Notices) > 0 {
			h.previewConfig(onDisk)
		}
	}
	if err != nil || path == "" {
		return nil, err
	}
	return config.ReadFile(path)
}

// previewConfig tells of a mistake in a changed config that is not applied yet. Once merged, it
// would stop the gate of every pull request, even of the one that mends it.
func (h *hub) previewConfig(path string) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	data, _ := config.ReadFile(path) // one that cannot be read shows no mistake
	_, mistakes := config.Resolve(config.Judge, h.flags, &config.File{Name: path, Data: data})
	for _, err := range split(mistakes) {
		if mistake, ok := errors.AsType[*diag.Error](err); ok && mistake.File == path {
			h.notices = append(h.notices, "The new config has a mistake that will stop the gate once it is merged: "+mistake.Error())
			return
		}
	}
}

func (h *hub) openRevision() (err error) {
	options := gitref.Options{Ref: h.flags.Last("baseline-ref"), Job: h.job, API: h.api}
	if options.Ref == "" && h.actionDir != "" {
		options.Ref = gitref.Auto
	}
	h.revision, err = gitref.Open(context.Background(), options)
	if errors.Is(err, gitref.ErrNoBase) {
		h.warn("using the files on disk", err)
		h.notices = append(h.notices, "The gate could not find a base commit in this job, so it used the baseline and config on disk.")
		return nil
	}
	return err
}

// baselinePaths says where the --baseline values are read from. A path's Root may be a directory
// of files taken from git; messages show only its Name.
func (h *hub) baselinePaths(names []string) (paths []load.Path, err error) {
	paths = load.Paths(names...)
	for i := 0; h.revision != nil && i < len(names) && err == nil; i++ {
		paths[i], err = h.revision.Baseline(context.Background(), names[i])
	}
	return paths, err
}

// review adds Notices and may set Accepted before the reports are written. The error is what the
// result stands for, if any; it is an *incomparable when both sides were read.
func (h *hub) review(s *config.Settings, res *result.Result, err error) {
	if h.revision != nil {
		res.Notices = append(res.Notices, h.revision.Notices...)
	}
	res.Notices = append(res.Notices, h.notices...)
	// A label can accept another model, but never a trace that is broken or empty.
	acceptable := res.Verdict == result.Failed || fails(res, s.FailOn) || errors.Is(err, compare.ErrNothingInCommon)
	if !acceptable {
		return
	}
	label := result.Code(s.AcceptLabel)
	switch res.Accepted = s.AcceptLabel != "" && h.hasLabel(s.AcceptLabel); {
	case res.Accepted:
		res.Notices = append(res.Notices, "The label "+label+" accepts this change, so the check passes.")
	case h.job.Pull.Number == 0 || !stops(res, s.FailOn):
	case s.AcceptLabel != "":
		res.Advice = append(res.Advice, "If the change is intended, add the label "+label+" to the pull request.")
	case h.revision != nil && h.revision.HasBaseline:
		res.Advice = append(res.Advice, "A new baseline counts only once it is merged. To let an intended change through, "+
			"set `accept-label` in the workflow and add that label to the pull request.")
	}
}

// stops reports whether a result fails its step.
func stops(res *result.Result, failOn string) bool {
	return !res.Accepted && (res.Verdict == result.Unjudged || fails(res, failOn))
}

// hasLabel asks the API too, as the label may have come since the event or, in a re-run, gone.
func (h *hub) hasLabel(name string) bool {
	inEvent := h.job.Pull.HasLabel(name)
	if inEvent && !h.job.Rerun || h.api == nil {
		return inEvent
	}
	ctx, cancel := context.WithTimeout(context.Background(), github.Patience)
	defer cancel()
	pull, err := h.api.CurrentPull(ctx)
	if !errors.Is(err, github.ErrNoPull) {
		h.warn("the pull request's labels are unknown", err)
	}
	return pull.HasLabel(name) || err != nil && inEvent
}

func (h *hub) close() {
	if h.revision != nil {
		h.warn("temporary files were left", h.revision.Close())
	}
}
