package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/measure"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// measureSides gets the runs by executing the user's profiling commands. It first looks for every
// mistake that can be found without measuring.
func (j *job) measureSides() (input, error) {
	s := j.settings
	fromHistory, err := usesHistory(s)
	stored := true
	if !fromHistory && err == nil {
		stored, err = usesStoredBaseline(s)
	}
	if err = errors.Join(err, checkCommands(s, stored)); err != nil {
		return input{}, err
	}
	in := input{fromHistory: fromHistory}
	if stored && !fromHistory {
		s.Policy.Paired = false // its runs were not taken in these rounds
		if in, err = j.loadStoredBaseline(); err != nil {
			return input{}, err
		}
	}
	err = j.withProfiler(in.baseline, func(ctx context.Context, profiler *measure.Profiler) (err error) {
		schedule := measure.Schedule{Runs: s.Runs, MaxRuns: s.MaxRuns, Budget: s.TimeBudget, Stored: in.baseline, Progress: profiler.Progress}
		if stored && in.baseline == nil {
			in.current, err = schedule.MeasureCurrent(ctx, profiler.Take)
			return err
		}
		return measureUntilSure(ctx, schedule, profiler.Take, s.Policy, &in)
	})
	return in, err
}

// measureUntilSure adds rounds to in until no row is unsure or a limit is reached. Its comparisons
// only decide when to stop: the verdict comes from the compare step, as it does for files. So two
// sides that cannot be compared end the rounds, and that step reports why.
func measureUntilSure(ctx context.Context, schedule measure.Schedule, take measure.Take, policy compare.Policy, in *input) error {
	compareFailed := false
	schedule.Judge = func(baseline, current []*trace.Run) (unsure int, err error) {
		in.baseline, in.current = baseline, current
		res, err := compare.Compare(baseline, current, policy)
		if err != nil {
			compareFailed = true
			return 0, err
		}
		return res.Undecided(), nil
	}
	notice, err := schedule.Measure(ctx, take)
	switch {
	case compareFailed:
		return nil
	case err != nil:
		return err
	case notice != "":
		in.notices = append(in.notices, notice)
	}
	return nil
}

// usesStoredBaseline chooses between --baseline and --baseline-cmd. A config may hold both, since it
// also serves the main job. Then the one given as a flag wins, or else the command.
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
	return false, &diag.Error{Cause: "--baseline and --baseline-cmd both give the baseline", Cure: "leave one out; --baseline-cmd gives the more reliable verdict"}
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

// loadStoredBaseline reads --baseline, and prepares the command that replaces it with the traces
// that are about to be measured.
func (j *job) loadStoredBaseline() (in input, err error) {
	s := j.settings
	traces := tracesPlaceholder
	if s.Keep != "" {
		traces = filepath.Join(s.Keep, string(measure.Current))
	}
	in.update = newBaselineUpdate(s.Baseline, []string{traces}, j.Flags)
	in.update.tracesDiscarded = s.Keep == ""
	paths, err := j.findBaseline(in.update)
	if err == nil && paths != nil {
		in.baseline, err = j.loader.side(paths)
	}
	return in, err
}

// withProfiler calls rounds with a profiler for the user's commands, and with a context that a
// signal cancels. Afterwards it removes the temporary traces.
func (j *job) withProfiler(stored []*trace.Run, rounds func(context.Context, *measure.Profiler) error) error {
	s := j.settings
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	store, err := measure.OpenStore(s.Keep, stored)
	if err != nil {
		return err
	}
	err = rounds(ctx, &measure.Profiler{
		Commands: map[measure.Side]string{measure.Baseline: s.BaselineCmd, measure.Current: s.CurrentCmd},
		Environ:  j.con.Environ, Cooldown: s.Cooldown, Timeout: s.Timeout, Store: store,
		Progress: progress.Display{Out: j.con.Stderr, Width: j.con.ProgressWidth()},
		Load:     func(dir string) ([]*trace.Run, error) { return j.loader.side([]pathspec.Path{{Name: ".", Root: dir}}) },
		ShowOutput: func(side measure.Side, lines []string) {
			showOutput(j.con, fmt.Sprintf("the %s command's", side), lines)
		},
	})
	if err := store.Close(); err != nil {
		j.con.Logf("the temporary traces could not be removed: %v", err)
	}
	return err
}

// showOutput prints the last lines of another program's output, which must be inert already.
func showOutput(con *console.Console, whose string, lines []string) {
	fmt.Fprintf(con.Stderr, "the end of %s output:\n  | %s\n", whose, strings.Join(lines, "\n  | "))
}

// stopSignals returns the signals that end the measuring. SIGHUP is one of them, unless nohup
// ignores it: the user's commands would not notice by themselves that the terminal was closed.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}
