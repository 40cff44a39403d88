// Package record profiles an ONNX model with the user's own ONNX Runtime for Python.
//
// Each run is one process of recorder.py (python.go, process.go, protocol.go). Package feed chooses
// the tensors for the model's inputs, and run.go has the script infer on them. profile.go checks
// the profile and adds the set-up to it, and traces.go moves the finished runs to the user's directory.
package record

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/record/feed"
)

//go:embed recorder.py
var script []byte

// Options say what to record, and how.
type Options struct {
	Model, Out string
	// Replace allows the model's earlier traces in Out to be replaced. Otherwise they are an error.
	Replace bool

	Runs, Iterations, Threads int
	Provider                  string
	ProviderOptions           map[string]string
	Shapes                    []feed.Shape

	Python   string // empty to search PATH
	Environ  []string
	Progress progress.Display
	Note     func(text string)    // receives what the user should know, once each
	Output   func(lines []string) // receives the end of Python's output, if that may explain an error
}

// recording is the state of one call of Record.
type recording struct {
	Options
	provider provider
	traces   *traces
	dir      string // temporary
	script   string
	idLimit  int // an index into feed.IDLimits
	noted    map[string]bool
}

// Record writes the traces of all runs into o.Out, or nothing if any run fails.
func Record(ctx context.Context, o Options) error {
	if err := errors.Join(CheckModel(o.Model), feed.CheckShapes(o.Shapes)); err != nil {
		return err
	}
	traces, err := openTraces(o.Out, o.Model, o.Replace)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "optrace-gate-")
	if err != nil {
		return diag.WriteError(os.TempDir(), err)
	}
	defer os.RemoveAll(dir)
	// Python looks for modules beside the script, so no file of the user's can take the place of one.
	r := &recording{Options: o, provider: findProvider(o.Provider), traces: traces, dir: dir, script: filepath.Join(dir, "recorder.py"), noted: map[string]bool{}}
	if err := os.WriteFile(r.script, script, 0o600); err != nil {
		return diag.WriteError(r.script, err)
	}
	for n := 1; n <= o.Runs; n++ {
		if err := r.recordRun(ctx, n); ctx.Err() != nil {
			return &diag.Error{Cause: "recording was interrupted, and no trace was written", Err: context.Canceled}
		} else if err != nil {
			return err
		}
	}
	if err := traces.publish(); err != nil {
		return err
	}
	done := fmt.Sprintf("wrote %s of %s to %s", number.Count(o.Runs, "run"), number.Count(o.Iterations, "inference"), o.Out)
	if len(traces.earlier) > 0 {
		done += ", in place of the model's earlier traces"
	}
	o.Note(done)
	return nil
}

// recordRun records one run. If the first run finds the integers too large for the model, it is
// repeated with smaller ones.
func (r *recording) recordRun(ctx context.Context, n int) error {
	for again := ""; ; again = fmt.Sprintf(", again with integers below %d", feed.IDLimits[r.idLimit]) {
		var notes []string
		done := r.Progress.Step(fmt.Sprintf("run %d of %d%s", n, r.Runs, again))
		output, err := r.run(ctx, n, &notes)
		done()
		if n == 1 && errors.Is(err, errIndex) && r.idLimit+1 < len(feed.IDLimits) {
			r.idLimit++
			continue
		}
		for _, note := range notes {
			if !r.noted[note] {
				r.noted[note] = true
				r.Note(note)
			}
		}
		if len(output) > 0 && ctx.Err() == nil {
			r.Output(output)
		}
		return err
	}
}
