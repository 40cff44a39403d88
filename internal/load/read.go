package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// content is what a file holds.
type content struct {
	runs  []*trace.Run // warm and thinned
	saved bool         // it is a saved baseline
	piece *parse.Piece // if it is one inference of a longer run; it then has no runs until that is read
}

// read returns what one file holds.
func (l *loader) read(e pathspec.Entry) (c content, err error) {
	defer recoverAsError(e.Name, &err)
	options := l.Parse
	if e.IsRegular() { // a series is read again
		options.OnPiece = func(piece parse.Piece) { c.piece = &piece }
	}
	c.runs, c.saved, err = l.decode(e, options)
	if err != nil && e.Listed && (l.Parse.Format != "" || l.Parse.Columns != "") {
		// A forced format makes every companion look like a broken trace, so try without it.
		if _, _, unforced := l.decode(e, parse.Options{}); errors.Is(unforced, parse.ErrNotATrace) {
			err = markAmbiguous(err)
		}
	}
	if c.piece != nil {
		c.runs = nil
	}
	if err != nil {
		return c, err
	}
	return c, l.prepareAll(c.runs, c.saved)
}

func (l *loader) prepareAll(runs []*trace.Run, saved bool) error {
	for _, run := range runs {
		if err := l.prepare(run, saved); err != nil {
			return err
		}
	}
	return nil
}

// recoverAsError is deferred by what reads a file. That runs in its own goroutine, so no caller could recover or
// name the file.
func recoverAsError(name string, err *error) {
	if fault := recover(); fault != nil {
		*err = &diag.Error{File: name, Cause: fmt.Sprintf("internal error: %v", fault), Cure: "report this bug in optrace-gate, with the file"}
	}
}

// decode opens a file and parses it as a saved baseline or, if it is not one, as a trace.
func (l *loader) decode(e pathspec.Entry, options parse.Options) (runs []*trace.Run, saved bool, err error) {
	name, input := "standard input", l.Stdin
	if e.Name != pathspec.Stdin {
		opened, err := e.Open()
		if err != nil {
			return nil, false, err
		}
		defer opened.Close()
		name, input = e.Name, opened
		options.Beside = func(name string) (io.ReadCloser, error) {
			return os.Open(filepath.Join(filepath.Dir(e.OnDisk()), filepath.Base(name)))
		}
	}
	hasText := false // parse.Read calls Saved only if the file unpacks to some text
	options.Saved = func(path string, head []byte, text io.Reader) ([]*trace.Run, bool, error) {
		hasText = true
		if saved = baseline.Is(head); !saved {
			return nil, false, nil
		}
		runs, err := baseline.Decode(path, text)
		return runs, true, err
	}
	runs, err = parse.Read(name, l.Progress.Reader(input), options)
	if err != nil && e.Listed && (!hasText || errors.Is(err, parse.ErrEncoding)) {
		err = markAmbiguous(err)
	}
	return runs, saved, err
}

// prepare applies the clock, finds the cases of a raw run and drops their warmup, and thins the samples.
func (l *loader) prepare(run *trace.Run, saved bool) error {
	if l.Clock > 0 {
		for _, each := range append([]*trace.Run{run}, run.Cases...) {
			each.SetClock(l.Clock)
		}
	}
	if !saved {
		cases.Split(run, l.Warmup)
		run.Unsplit = l.OneWorkload
	}
	if !run.Warm {
		if err := l.dropWarmup(run); err != nil {
			return err
		}
	}
	for _, each := range append([]*trace.Run{run}, run.Cases...) {
		each.Saved = saved
		each.Thin(trace.MaxSamples)
	}
	return nil
}

func (l *loader) dropWarmup(run *trace.Run) error {
	if err := cases.DropWarmup(run, l.Warmup); err != nil {
		return &diag.Error{File: run.Source, Cause: err.Error(), Cure: "lower --warmup or record more inferences"}
	}
	// The count may be that of the whole session, or of each of its cases.
	miscounted := func(run *trace.Run) bool { return l.Iterations > 0 && run.Inferences != l.Iterations }
	if miscounted(run) && slices.ContainsFunc(run.Parts(), miscounted) {
		return &diag.Error{
			File:  run.Source,
			Cause: fmt.Sprintf("%d inferences remain after a warmup of %d, but --iterations is %d", run.Inferences, run.Warmup, l.Iterations),
			Cure:  fmt.Sprintf("record %d inferences, or correct --warmup and --iterations", run.Warmup+l.Iterations),
		}
	}
	// Every measurement may have been in the warmup.
	for _, part := range run.Parts() {
		if err := validate.Measured(part); err != nil {
			return err
		}
	}
	return nil
}
