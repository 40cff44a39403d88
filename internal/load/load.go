// Package load turns the PATHs of a command line into warm runs. It expands directories and
// globs, reads the files in parallel, each as a trace or a saved baseline, drops the warmup, and
// checks that the runs of a side are repeats of one measurement.
package load

import (
	"cmp"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Options say how files are read.
type Options struct {
	Parse      parse.Options
	Warmup     int     // or trace.AutoWarmup
	Iterations int     // how many inferences must remain in each raw run; 0 for any number
	Clock      float64 // in hertz; 0 for the trace's own
	Stdin      io.Reader
	Progress   *Progress // may be nil
	// Note, if not nil, gets the remarks about which files were read. They are not warnings of a
	// run: they are about no run in particular, and their paths must stay out of a baseline.
	Note func(string)
}

// maxReaders bounds the files that are read at once, and so the memory: a file's samples are
// thinned before the next one is opened.
const maxReaders = 4

// loader reads the files of all sides within one bound.
type loader struct {
	Options
	slots chan struct{}
}

// Sides reads the sides at the same time, and returns the runs of each in the order of its paths.
// Of several errors it returns the one of the earliest file.
func Sides(options Options, paths ...[]Path) ([][]*trace.Run, error) {
	if err := checkStdin(paths); err != nil {
		return nil, err
	}
	l := &loader{options, make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders))}
	sides := make([]*side, len(paths))
	for i := range sides { // first, so that a mistyped path does not wait for gigabytes on the other side
		var err error
		if sides[i], err = l.newSide(paths[i]); err != nil {
			return nil, err
		}
	}
	errs := make([]error, len(sides))
	var group sync.WaitGroup
	for i, s := range sides {
		group.Go(func() { errs[i] = s.load() })
	}
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	runs := make([][]*trace.Run, len(sides))
	for i, s := range sides {
		s.note("skipped what is not a trace of its own: %s", s.skipped)
		s.note("did not look into %s; end the path in /** to read subdirectories too", s.passed)
		if runs[i] = s.runs; i > 0 {
			s.noteShared(sides[0])
		}
	}
	return runs, nil
}

func checkStdin(sides [][]Path) error {
	users := 0
	for _, paths := range sides {
		if slices.ContainsFunc(paths, func(p Path) bool { return p.Name == Stdin }) {
			users++
		}
	}
	if users > 1 {
		return &diag.Error{Cause: "both sides are -, but standard input can be read only once", Cure: "give one side as a file"}
	}
	return nil
}
