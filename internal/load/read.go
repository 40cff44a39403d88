package load

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// read returns the warm, thinned runs of one file.
func (l *loader) read(e entry) ([]*trace.Run, error) {
	name, input, options := "standard input", l.Stdin, l.Parse
	if e.Name != Stdin {
		opened, err := os.Open(e.onDisk())
		if err != nil {
			return nil, e.unreadable(err)
		}
		defer opened.Close()
		name, input = e.Name, opened
		options.Beside = func(name string) (io.ReadCloser, error) {
			return os.Open(filepath.Join(filepath.Dir(e.onDisk()), filepath.Base(name)))
		}
	}
	runs, err := parse.Read(name, l.Progress.watch(input), options)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if err := l.prepare(run); err != nil {
			return nil, err
		}
	}
	return runs, nil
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
