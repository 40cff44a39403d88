package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// job is one pass of the gate: resolve the settings, judge, publish. The main job and `run`
// differ only in how they judge.
type job struct {
	*app
	flags    config.Flags
	settings *config.Settings
	hub      *hub
	saveTo   func() (path string, inPlace bool) // baselineFile, which reads from the disk, once
}

// gateCommand makes cmd a gate. Whatever judge returns, a result or an error, is published.
func (a *app) gateCommand(command config.Command, cmd *cobra.Command, judge func(*job) (*result.Result, error)) *cobra.Command {
	return a.define(command, cmd, func(line commandLine) error {
		if line.mistake == nil && len(line.args) > 0 {
			line.mistake = a.strayArgument(cmd, command, line.args[0])
		}
		j := &job{app: a, flags: line.flags, hub: a.openHub(line.flags)}
		defer j.hub.close()
		var err error
		j.settings, err = line.settings(j.hub.readConfig)
		j.saveTo = sync.OnceValues(func() (string, bool) { return baselineFile(j.settings.Baseline) })
		out, clash := a.planOutputs(j.settings, slices.Concat(j.settings.Baseline, j.settings.Current, line.args))
		if command == config.Run {
			clash = errors.Join(clash, out.check())
		}
		var res *result.Result
		if err = errors.Join(err, clash); err == nil {
			j.announceConfig()
			res, err = j.guarded(judge)
		}
		return j.publish(out, res, err)
	})
}

// guarded turns a panic into an error, so that no earlier report or comment is left standing as a pass.
func (j *job) guarded(judge func(*job) (*result.Result, error)) (_ *result.Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = &diag.Error{Cause: fmt.Sprintf("internal error: %v", fault), Cure: "report this bug in optrace-gate, with the traces"}
		}
	}()
	return judge(j)
}

// announceConfig keeps a config, which may have come with a pull request, from choosing unseen
// what is judged or run.
func (j *job) announceConfig() {
	s := j.settings
	for _, chosen := range [][2]string{
		{"baseline", strings.Join(s.Baseline, ", ")}, {"current", strings.Join(s.Current, ", ")},
		{"baseline-cmd", s.BaselineCmd}, {"current-cmd", s.CurrentCmd},
	} {
		if s.FromConfig(chosen[0]) {
			j.say("the config sets %s: %s", chosen[0], chosen[1])
		}
	}
}

// judgeFiles is the main job.
func (j *job) judgeFiles() (*result.Result, error) {
	s := j.settings
	if len(s.Baseline) == 0 || len(s.Current) == 0 {
		return nil, &diag.Error{Cause: "both --baseline and --current are needed", Cure: "give a PATH for each, or see optrace-gate --help"}
	}
	update := j.updateCommand(s.Current)
	baseline, missing, err := j.findBaseline(update)
	if err != nil {
		return nil, err
	}
	if missing {
		sides, err := j.load(s, load.Paths(s.Current...))
		if err != nil {
			return nil, err
		}
		return j.skip(sides[0], update), nil
	}
	sides, err := j.load(s, baseline, load.Paths(s.Current...))
	if err != nil {
		return nil, err
	}
	return j.compare(sides[0], sides[1], update)
}

// findBaseline says where --baseline is read from. A missing one is an error that gives the
// update command, unless the user lets it pass.
func (j *job) findBaseline(update string) (paths []load.Path, missing bool, err error) {
	paths, err = j.hub.baselinePaths(j.settings.Baseline)
	if err != nil || !load.Missing(paths) {
		return paths, false, err
	}
	if j.settings.OnMissingBaseline == "pass" {
		return nil, true, nil
	}
	what := "it"
	if out, inPlace := j.saveTo(); !inPlace {
		what = "one for --baseline " + quotePath(out)
	}
	return nil, true, &diag.Error{
		File:  strings.Join(j.settings.Baseline, ", "),
		Cause: "the baseline does not exist",
		Cure:  "let a first run through with --on-missing-baseline pass, or make " + what + " with: " + update,
	}
}

// skip is the result for current runs that have no baseline.
func (j *job) skip(current []*trace.Run, update string) *result.Result {
	res := result.Skip(fmt.Sprintf("There is no baseline at %s yet, so nothing was compared.", result.Code(strings.Join(j.settings.Baseline, ", "))))
	inspection := compare.Inspect(current)
	res.Current, res.Warnings, res.UpdateCommand = &inspection.Side, inspection.Warnings, update
	return res
}

// compare judges two sides that were read. Its error is an *incomparable.
func (j *job) compare(baseline, current []*trace.Run, update string) (*result.Result, error) {
	res, err := compare.Compare(baseline, current, j.settings.Policy)
	if err != nil {
		return nil, &incomparable{err, update}
	}
	res.UpdateCommand = update
	return res, nil
}

// incomparable is the error of two sides that were both read, but could not be compared.
type incomparable struct {
	error
	update string
}

func (e *incomparable) Unwrap() error { return e.error }
