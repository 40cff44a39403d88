package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/measure"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (a *app) runCommand() *cobra.Command {
	return a.gateCommand(config.Run, &cobra.Command{
		Use:   "run --baseline-cmd CMD --current-cmd CMD",
		Short: "Measure both sides in turn, then judge",
		Long: `run profiles both sides in the same rounds, so that they meet the same machine, and
judges them as the main job does. While a row is unsure it adds rounds, two at a time.

Each command runs through sh, or cmd.exe on Windows, and must write one trace into
the fresh directory that the variable OPTRACE_OUT names.`,
		Example: `  optrace-gate run --baseline-cmd "python record.py old.onnx" --current-cmd "python record.py new.onnx"

  # Against a saved baseline, letting the device cool and keeping the traces.
  optrace-gate run --baseline baseline.json --current-cmd ./profile.sh --cooldown 10s --keep traces`,
	}, (*job).judgeCommands)
}

// judgeCommands is `run`. All that can be wrong without measuring is found first.
func (j *job) judgeCommands() (*result.Result, error) {
	s := j.settings
	stored, err := usesStoredBaseline(s)
	if err = errors.Join(err, checkCommands(s, stored)); err != nil {
		return nil, err
	}
	var update string
	schedule := measure.Schedule{
		Runs: s.Runs, MaxRuns: s.MaxRuns, Budget: s.TimeBudget, Extending: j.roundProgress().Extending,
		Judge: func(baseline, current []*trace.Run) (*result.Result, error) {
			return j.compare(baseline, current, update)
		},
	}
	if stored {
		s.Policy.Paired, update = false, j.updateCommand([]string{keptCurrent(s.Keep)})
		if schedule.Stored, err = j.readStoredBaseline(update); err != nil {
			return nil, err
		}
	}
	res, err := j.profile(schedule.Stored, func(ctx context.Context, take measure.Take) (*result.Result, error) {
		if !stored || schedule.Stored != nil {
			return schedule.Measure(ctx, take)
		}
		current, err := schedule.MeasureCurrent(ctx, take)
		if err != nil {
			return nil, err
		}
		return j.skip(current, update), nil
	})
	if err == nil && stored && s.Keep == "" && (res.Verdict == result.Failed || res.Skipped != "") {
		res.Advice = append(res.Advice, "These traces were not kept. To save them as the baseline, run again with `--keep DIR` and give `DIR/current` for `"+unkept+"`.")
	}
	return res, err
}

// usesStoredBaseline chooses between --baseline and --baseline-cmd. A config may hold both, as it
// also serves the main job; then a flag decides, or else the command is used.
func usesStoredBaseline(s *config.Settings) (bool, error) {
	hasPath, hasCommand := len(s.Baseline) > 0, strings.TrimSpace(s.BaselineCmd) != ""
	switch {
	case !hasPath && !hasCommand:
		return false, &diag.Error{Cause: "there is no baseline", Cure: "give --baseline-cmd CMD to measure it, or --baseline PATH for a stored one"}
	case !hasPath || !hasCommand:
		return hasPath, nil
	case s.FromConfig("baseline") || s.FromConfig("baseline-cmd"):
		return !s.FromConfig("baseline"), nil
	}
	return false, &diag.Error{Cause: "--baseline and --baseline-cmd both give the baseline", Cure: "leave one out; measuring it gives the steadier verdict"}
}

func checkCommands(s *config.Settings, stored bool) error {
	if strings.TrimSpace(s.CurrentCmd) == "" {
		return &diag.Error{Cause: "--current-cmd is needed", Cure: "give the command that profiles the current model, or see optrace-gate run --help"}
	}
	err := measure.CheckCommand(measure.Current, s.CurrentCmd)
	if !stored {
		err = errors.Join(measure.CheckCommand(measure.Baseline, s.BaselineCmd), err)
	}
	return err
}

// unkept stands in the update command for traces that are gone.
const unkept = "TRACES"

// keptCurrent is where the current traces will be, or a placeholder if they are not kept.
func keptCurrent(keep string) string {
	if keep == "" {
		return unkept
	}
	return filepath.Join(keep, string(measure.Current))
}

// readStoredBaseline returns no runs for a missing baseline that the user lets pass.
func (j *job) readStoredBaseline(update string) ([]*trace.Run, error) {
	paths, missing, err := j.findBaseline(update)
	if err != nil || missing {
		return nil, err
	}
	return j.readSide(paths...)
}

func (j *job) readSide(paths ...load.Path) ([]*trace.Run, error) {
	sides, err := j.load(j.settings, paths)
	if err != nil {
		return nil, err
	}
	return sides[0], nil
}

// profile lets rounds run the user's commands until it returns or we are told to stop, and cleans up.
func (j *job) profile(stored []*trace.Run, rounds func(context.Context, measure.Take) (*result.Result, error)) (*result.Result, error) {
	s := j.settings
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	store, err := measure.OpenStore(s.Keep, stored)
	if err != nil {
		return nil, err
	}
	profiler := &measure.Profiler{
		Commands: map[measure.Side]string{measure.Baseline: s.BaselineCmd, measure.Current: s.CurrentCmd},
		Environ:  os.Environ(), Cooldown: s.Cooldown, Timeout: s.Timeout,
		Store: store, Progress: j.roundProgress(),
		Load: func(dir string) ([]*trace.Run, error) { return j.readSide(load.Path{Name: ".", Root: dir}) },
	}
	res, err := rounds(ctx, profiler.Take)
	if failure, ok := errors.AsType[*measure.CommandError](err); ok && len(failure.Output) > 0 {
		fmt.Fprintf(j.stderr, "the end of the %s command's output:\n  | %s\n", failure.Side, strings.Join(failure.Output, "\n  | "))
	}
	if err := store.Close(); err != nil {
		j.say("the temporary traces could not be removed: %v", err)
	}
	return res, err
}

// stopSignals has the closing of the terminal too, which the commands would not notice, unless
// nohup asked us to outlive it.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// roundProgress is live on a terminal, but not on the one that a CI job may have, whose log would
// keep every redrawing.
func (a *app) roundProgress() measure.Progress {
	progress := measure.Progress{Out: a.stderr}
	if file, ok := a.stderr.(*os.File); ok && a.getenv("CI") == "" && a.getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			progress.Width = width
		}
	}
	return progress
}
