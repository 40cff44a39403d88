package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// read returns the warm, thinned runs of one file, and whether it is a saved baseline.
func (l *loader) read(e entry) (runs []*trace.Run, saved bool, err error) {
	defer func() { // no caller could recover for this goroutine, or name the file
		if fault := recover(); fault != nil {
			err = &trace.Error{File: e.Name, Cause: fmt.Sprintf("internal error: %v", fault), Cure: "report this bug in optrace-gate, with the file"}
		}
	}()
	name, input, options := "standard input", l.Stdin, l.Parse
	if e.Name != Stdin {
		opened, err := os.Open(e.onDisk())
		if err != nil {
			return nil, false, e.unreadable(err)
		}
		defer opened.Close()
		name, input = e.Name, opened
		options.Beside = func(name string) (io.ReadCloser, error) {
			return os.Open(filepath.Join(filepath.Dir(e.onDisk()), filepath.Base(name)))
		}
	}
	options.Saved = func(path string, head []byte, text io.Reader) ([]*trace.Run, bool, error) {
		if saved = baseline.Is(head); !saved {
			return nil, false, nil
		}
		runs, err := baseline.Decode(path, text)
		return runs, true, err
	}
	if runs, err = parse.Read(name, l.Progress.watch(input), options); err != nil {
		return nil, false, err
	}
	for _, run := range runs {
		if err := l.prepare(run); err != nil {
			return nil, false, err
		}
	}
	return runs, saved, nil
}

// IsOtherThanBaseline reports whether a file begins with something else than a saved baseline.
func IsOtherThanBaseline(name string) (other bool) {
	opened, err := os.Open(name)
	if err != nil {
		return false
	}
	defer opened.Close()
	_, _ = parse.Read(name, opened, parse.Options{Saved: func(_ string, head []byte, _ io.Reader) ([]*trace.Run, bool, error) {
		other = !baseline.Is(head)
		return nil, true, io.EOF // any error ends the reading
	}})
	return other
}

// Baseline returns the runs in a file that must be a saved baseline, just as they were saved.
func Baseline(name string) ([]*trace.Run, error) {
	runs, saved, err := new(loader).read(entry{Path: Path{Name: name}})
	if err == nil && !saved || errors.Is(err, parse.ErrNotATrace) {
		return nil, &trace.Error{File: name, Cause: "this is not a saved baseline", Cure: "check the path, or save without --append to replace the file"}
	}
	return runs, err
}

func (l *loader) prepare(run *trace.Run) error {
	if l.Clock > 0 {
		run.SetClock(l.Clock)
	}
	if !run.Warm {
		if err := run.DropWarmup(l.Warmup); err != nil {
			return err
		}
		if l.Iterations > 0 && run.Inferences != l.Iterations {
			return &trace.Error{
				File:  run.Source,
				Cause: fmt.Sprintf("%d inferences remain after a warmup of %d, but --iterations is %d", run.Inferences, run.Warmup, l.Iterations),
				Cure:  fmt.Sprintf("record %d inferences, or correct --warmup and --iterations", run.Warmup+l.Iterations),
			}
		}
		// All that was measured may have been in the warmup.
		if err := run.Validate(); err != nil {
			return err
		}
	}
	run.Thin(trace.MaxSamples)
	return nil
}
