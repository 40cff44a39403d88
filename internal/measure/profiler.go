package measure

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/tail"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Profiler measures steps by running the user's commands.
type Profiler struct {
	Commands map[Side]string
	Environ  []string      // our environment; the commands get it without tokens
	Cooldown time.Duration // the pause between two commands
	Timeout  time.Duration // for one command; 0 for none
	Store    *Store
	Progress progress.Display
	// Load reads a directory into warm runs. It names files relative to that directory, so that a
	// note has the same text in every round and is reported only once.
	Load func(dir string) ([]*trace.Run, error)
	// ShowOutput receives the last lines that a failed command printed, made inert. They are kept out
	// of the error because errors are published in reports, and a command may print anything.
	ShowOutput func(side Side, lines []string)

	started bool // a command has run, so the next one waits for Cooldown
}

var errTimeout = errors.New("timed out")

// CheckCommand refuses a command line that the shell would not run whole.
func CheckCommand(side Side, line string) error {
	if runtime.GOOS == "windows" && strings.ContainsAny(strings.TrimSpace(line), "\r\n") {
		return &diag.Error{
			Cause: fmt.Sprintf("--%s-cmd has several lines, and cmd.exe would run only the first", side),
			Cure:  "join them with && or move them into a script",
		}
	}
	return nil
}

// Take runs one step's command and reads its trace. If ctx ends first, the step's files are removed.
func (p *Profiler) Take(ctx context.Context, step Step) ([]*trace.Run, error) {
	if p.coolDown(ctx, step); ctx.Err() != nil {
		return nil, p.interrupted(step)
	}
	dir, err := p.Store.create(step)
	if err != nil {
		return nil, err
	}
	var output tail.Writer
	err = p.execute(ctx, step, dir, &output)
	switch left := takeError(dir); {
	case ctx.Err() != nil && err != nil:
		_ = discard(dir) // the interruption is the error to report
		return nil, p.interrupted(step)
	case err != nil && left != nil && !errors.Is(err, errTimeout):
		cause := (&diag.Error{File: left.File, Cause: left.Cause}).Error()
		return nil, p.failed(step, &diag.Error{Cause: step.command() + " failed: " + cause, Cure: left.Cure}, &output)
	case err != nil:
		return nil, p.failed(step, p.explain(step, err), &output)
	}
	runs, err := p.read(step, dir)
	if err != nil {
		return nil, p.failed(step, diag.AsError(err), &output)
	}
	return runs, nil
}

func (p *Profiler) coolDown(ctx context.Context, step Step) {
	if p.started && p.Cooldown > 0 && ctx.Err() == nil {
		defer p.Progress.Step(step.status("cooling down"))()
		select {
		case <-time.After(p.Cooldown):
		case <-ctx.Done():
		}
	}
	p.started = true
}

func (p *Profiler) execute(ctx context.Context, step Step, dir string, output *tail.Writer) error {
	dir, err := filepath.Abs(dir) // the command may change directory
	if err != nil {
		return err
	}
	defer p.Progress.Step(step.status(string(step.Side)))()
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.Timeout, errTimeout)
		defer cancel()
	}
	environ := append(withOwnDirectory(withoutTokens(p.Environ)), OutVariable+"="+dir, errorVariable+"="+errorFile(dir))
	return runShell(ctx, strings.TrimSpace(p.Commands[step.Side]), environ, output)
}

func (p *Profiler) read(step Step, dir string) ([]*trace.Run, error) {
	if !hasFiles(dir) {
		return nil, &diag.Error{
			Cause: step.command() + " left no trace",
			Cure:  "make it write its trace into the directory " + OutReference + ", quoted so that your own shell does not expand that first",
		}
	}
	runs, err := p.Load(dir)
	if err != nil {
		unreadable := *diag.AsError(err)
		unreadable.Cause = step.command() + " left no trace that can be judged: " + unreadable.Cause
		return nil, &unreadable
	}
	for _, run := range runs {
		run.Source = filepath.Join(p.Store.displayPath(step), run.Source)
		for _, part := range run.Cases {
			part.Source = run.Source
		}
	}
	if !p.Store.keep {
		_ = discard(dir) // traces can be gigabytes each; Close tries again
	}
	return runs, nil
}

// status returns the progress line for what the step is doing.
func (s Step) status(doing string) string {
	return fmt.Sprintf("round %d of %d: %s", s.Round, s.Rounds, doing)
}

// command returns the subject of a message about the step's command.
func (s Step) command() string { return fmt.Sprintf("in round %d the %s command", s.Round, s.Side) }

// explain turns an error from running a step's command into a message for the user.
func (p *Profiler) explain(step Step, err error) *diag.Error {
	what, cure := "could not be started: "+err.Error(), "check that the system's shell works"
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		what, cure = "failed with "+exit.Error(), "see the end of its output on standard error, and try it alone with "+OutVariable+" set to an empty directory"
	} else if errors.Is(err, errTimeout) {
		what, cure = fmt.Sprintf("timed out after %s and was stopped", p.Timeout), "raise --timeout, or see the end of its output on standard error for where it hangs"
	}
	return &diag.Error{Cause: step.command() + " " + what, Cure: cure, Err: err}
}

// failed moves the step's files away from the finished runs, updates the path in the error, and
// shows the end of the command's output.
func (p *Profiler) failed(step Step, err *diag.Error, output *tail.Writer) error {
	if dir := p.Store.moveToFailed(step); err.File != "" {
		err.File = filepath.Join(dir, err.File)
	}
	if lines := output.Lines(); len(lines) > 0 {
		p.ShowOutput(step.Side, lines)
	}
	return err
}

func (p *Profiler) interrupted(step Step) error {
	cure := "run it again, with --keep to save the traces as they finish"
	if p.Store.keep {
		cure = "the finished traces are in " + p.Store.root
	}
	return &diag.Error{Cause: fmt.Sprintf("measuring was interrupted in round %d", step.Round), Cure: cure, Err: context.Canceled}
}
