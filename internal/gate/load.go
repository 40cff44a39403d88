package gate

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// input is what a command's load step gives to its analysis.
type input struct {
	// baseline is nil if the command has only one side, or --on-missing-baseline let it be missing.
	baseline, current []*trace.Run
	update            *baselineUpdate // nil unless the baseline is a stored one
	fromHistory       bool            // the baseline is still to be chosen from --history
	notices           []string        // about how the runs were measured
}

// loadArgs reads the paths that were given as arguments, as one side.
func (j *job) loadArgs() (input, error) {
	runs, err := j.loader.side(pathspec.Paths(j.Args...))
	return input{current: runs}, err
}

// loadSides reads --baseline and --current.
func (j *job) loadSides() (input, error) {
	s := j.settings
	fromHistory, err := usesHistory(s)
	switch {
	case err != nil:
		return input{}, err
	case fromHistory && len(s.Current) == 0:
		return input{}, &diag.Error{Cause: "--history needs --current", Cure: "give the traces to judge, or see optrace-gate history --help"}
	case fromHistory:
		current, err := j.loader.side(pathspec.Paths(s.Current...))
		return input{current: current, fromHistory: true}, err
	case len(s.Baseline) == 0 || len(s.Current) == 0:
		return input{}, &diag.Error{Cause: "both --baseline and --current are needed", Cure: "give a PATH for each, or see optrace-gate --help"}
	}
	update := newBaselineUpdate(s.Baseline, s.Current, j.Flags)
	baseline, err := j.findBaseline(update)
	if err != nil {
		return input{}, err
	}
	if baseline == nil {
		current, err := j.loader.side(pathspec.Paths(s.Current...))
		return input{current: current, update: update}, err
	}
	sides, err := j.loader.sides(baseline, pathspec.Paths(s.Current...))
	if err != nil {
		return input{}, err
	}
	return input{baseline: sides[0], current: sides[1], update: update}, nil
}

// findBaseline returns the paths to read --baseline from. A missing baseline is an error that says
// how to make one or, with --on-missing-baseline pass, no paths.
func (j *job) findBaseline(update *baselineUpdate) ([]pathspec.Path, error) {
	paths, err := j.base.baselinePaths(j.settings.Baseline)
	if err != nil || !pathspec.Missing(paths) {
		return paths, err
	}
	if j.settings.OnMissingBaseline == "pass" {
		return nil, nil
	}
	what := "it"
	if !update.inPlace {
		what = "one for --baseline " + quotePath(update.file)
	}
	return nil, &diag.Error{
		File:  strings.Join(j.settings.Baseline, ", "),
		Cause: "the baseline does not exist",
		Cure:  "let a first run through with --on-missing-baseline pass, or make " + what + " with: " + update.command,
	}
}
