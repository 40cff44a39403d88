// Package load turns the PATHs of a command line into warm runs, which are runs without their warmup.
//
// Sides expands the paths of each side (the baseline or the current one) and reads the files in
// parallel, each as a trace or a saved baseline. It skips companion files, which lie beside the
// traces but are not traces themselves, and joins files that hold one inference each. Then it finds
// each run's cases, and drops their warmup.
package load

import (
	"cmp"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Options say how files are read.
type Options struct {
	Parse       parse.Options
	Warmup      int     // inferences to drop from each raw run, or trace.AutoWarmup
	Iterations  int     // how many inferences must remain in each raw run; 0 for any number
	Clock       float64 // in hertz; 0 for the trace's own
	OneWorkload bool    // the runs of a side must be repeats of one measurement
	Stdin       io.Reader
	Progress    *progress.Bytes // may be nil
	// Note, if not nil, receives notes about which files were read. These are not stored as a run's
	// warnings, because they belong to no single run and their paths must stay out of a baseline.
	Note func(string)
}

// maxReaders limits how many files are read at once. That also limits memory, because a reader
// thins one file's samples before it opens the next file.
const maxReaders = 4

// loader reads the files of all sides, which share the limit of maxReaders.
type loader struct {
	Options
	slots chan struct{} // holds a value for each file that is being read
}

// Sides reads the sides at the same time, and returns the runs of each in the order of its paths.
// If several files have errors, it returns the error of the first file.
func Sides(options Options, paths ...[]pathspec.Path) ([][]*trace.Run, error) {
	if err := checkStdin(paths); err != nil {
		return nil, err
	}
	l := &loader{options, make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders))}
	sides := make([]*side, len(paths))
	// All paths are expanded first, so that a mistyped one is reported before gigabytes are read.
	for i := range sides {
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
		s.note("skipped what is not a trace of its own: %s", s.skippedFiles)
		s.note("another file holds the same run as %s, so the run counts once", s.repeats)
		s.note("did not look into %s; end the path in /** to read subdirectories too", s.skippedDirs)
		if runs[i] = s.runs; i > 0 {
			s.noteShared(sides[0])
		}
	}
	// Thinning a long run frees most of the heap. Collecting it now lets the comparison reuse that
	// memory, which would otherwise add a third to the peak.
	if slices.ContainsFunc(slices.Concat(runs...), func(run *trace.Run) bool { return len(run.Kept) == trace.MaxSamples }) {
		runtime.GC()
	}
	return runs, nil
}

func checkStdin(sides [][]pathspec.Path) error {
	users := 0
	for _, paths := range sides {
		if slices.ContainsFunc(paths, func(p pathspec.Path) bool { return p.Name == pathspec.Stdin }) {
			users++
		}
	}
	if users > 1 {
		return &diag.Error{Cause: "both sides are -, but standard input can be read only once", Cure: "give one side as a file"}
	}
	return nil
}
