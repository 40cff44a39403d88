// Package load turns the PATHs of a command line into warm runs. It expands directories and
// globs, reads the files in parallel, each as a trace or a saved baseline, drops the warmup, and
// checks that the runs of a side are repeats of one measurement.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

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
func Sides(options Options, sides ...[]Path) ([][]*trace.Run, error) {
	if err := checkStdin(sides); err != nil {
		return nil, err
	}
	l := &loader{options, make(chan struct{}, min(runtime.GOMAXPROCS(0), maxReaders))}
	runs, errs := make([][]*trace.Run, len(sides)), make([]error, len(sides))
	// A mistyped path should not wait for gigabytes on the other side.
	listings := make([][][]entry, len(sides))
	for i, paths := range sides {
		for _, path := range paths {
			entries, err := path.expand()
			if err != nil {
				return nil, err
			}
			listings[i] = append(listings[i], entries)
		}
	}
	var group sync.WaitGroup
	for i := range sides {
		group.Go(func() { runs[i], errs[i] = l.side(sides[i], listings[i]) })
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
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
		return &trace.Error{Cause: "both sides are -, but standard input can be read only once", Cure: "give one side as a file"}
	}
	return nil
}

// file is the outcome of reading one file, however often it was named.
type file struct {
	entry
	runs []*trace.Run
	err  error
	used bool // its runs, or the note that it has none, are in the side
}

// side collects the runs of one side.
type side struct {
	*loader
	files   map[stamp][]*file
	runs    []*trace.Run
	skipped []string // companion files
	passed  []string // directories that were not entered
}

// stamp narrows the search for a file that is already known under another name.
type stamp struct{ size, time int64 }

func (l *loader) side(paths []Path, listings [][]entry) ([]*trace.Run, error) {
	s := &side{loader: l, files: map[stamp][]*file{}}
	s.readAll(slices.Concat(listings...))
	for i, path := range paths {
		found, err := s.collect(listings[i], 0)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, s.noTrace(path, listings[i])
		}
	}
	if len(s.runs) == 0 {
		return nil, &trace.Error{Cause: "no trace was given", Cure: "give a file, a directory, a glob or -"}
	}
	s.note("skipped what is not a trace: %s", s.skipped)
	s.note("did not look into %s; end the path in /** to read subdirectories too", s.passed)
	return s.runs, trace.Alike(s.runs)
}

// fileOf returns the one file for all the names of e.
func (s *side) fileOf(e entry) (f *file, known bool) {
	var key stamp
	if e.info != nil {
		key = stamp{e.info.Size(), e.info.ModTime().UnixNano()}
	}
	for _, f := range s.files[key] {
		if f.Path == e.Path || f.info != nil && e.info != nil && os.SameFile(f.info, e.info) {
			return f, true
		}
	}
	f = &file{entry: e}
	s.files[key] = append(s.files[key], f)
	return f, false
}

// readAll reads the files that are new. It starts them in order, and none after a broken one, so
// every file before the first broken one has been read.
func (s *side) readAll(entries []entry) {
	var fresh []*file
	for _, e := range entries {
		if f, known := s.fileOf(e); !known && !e.isDir() {
			fresh = append(fresh, f)
			s.Progress.expect(e.info)
		}
	}
	group, broken := errgroup.WithContext(context.Background())
	for _, f := range fresh {
		s.slots <- struct{}{}
		if broken.Err() != nil {
			<-s.slots
			f.err = context.Cause(broken)
			continue
		}
		group.Go(func() error {
			defer func() { <-s.slots }()
			if f.runs, f.err = s.read(f.entry); isCompanion(f.entry, f.err) {
				return nil
			}
			return f.err
		})
	}
	_ = group.Wait() // each file keeps its own error
}

func isCompanion(e entry, err error) bool { return e.listed && errors.Is(err, parse.ErrNotATrace) }

// maxDepth bounds the search for traces below a directory, which links could make endless.
const maxDepth = 4

// collect adds the runs of a listing whose files were read. Only where it has none does it enter
// the listing's directories, as profilers and CI artifacts often put each run in its own.
// Otherwise they could be anything, such as older runs.
func (s *side) collect(entries []entry, depth int) (found bool, err error) {
	var dirs []entry
	for _, e := range entries {
		f, _ := s.fileOf(e)
		switch {
		case e.isDir():
			dirs = append(dirs, e)
		case f.err != nil && !isCompanion(e, f.err):
			return false, f.err
		case f.used:
		case f.err != nil:
			s.skipped = append(s.skipped, e.Name)
		default:
			s.runs = append(s.runs, f.runs...)
		}
		f.used, found = true, found || len(f.runs) > 0
	}
	var below []entry
	for _, dir := range dirs {
		if found || depth == maxDepth {
			s.passed = append(s.passed, dir.Name)
			continue
		}
		inside, err := dir.list()
		if err != nil {
			return false, err
		}
		below = append(below, inside...)
	}
	if len(below) == 0 {
		return found, nil
	}
	s.readAll(below)
	return s.collect(below, depth+1)
}

// noTrace explains a directory or a glob without a trace by the first file in it.
func (s *side) noTrace(path Path, entries []entry) error {
	for _, e := range entries {
		if f, _ := s.fileOf(e); f.err != nil {
			why := trace.AsError(f.err)
			return &trace.Error{File: path.Name, Cause: fmt.Sprintf("no file here is a trace (%s: %s)", why.Place(), why.Cause), Cure: why.Cure}
		}
	}
	return &trace.Error{File: path.Name, Cause: "no file here is a trace", Cure: "check that the profiler wrote its trace there"}
}

// note puts a warning about some names on the side's first run.
func (s *side) note(format string, names []string) {
	const most = 5
	if len(names) == 0 {
		return
	}
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	s.runs[0].Warnings = append(s.runs[0].Warnings, fmt.Sprintf(format, list))
}

// Reads reports whether reading the paths could take a run from the file. A file that merely
// lies in one of their directories, such as an earlier report, does not count.
func Reads(options Options, paths []Path, target fs.FileInfo) bool {
	l := &loader{Options: options}
	l.Progress = nil
	return slices.ContainsFunc(paths, func(p Path) bool {
		entries, _ := p.expand() // what cannot be listed is not read
		return l.reaches(entries, target, 0)
	})
}

func (l *loader) reaches(entries []entry, target fs.FileInfo, depth int) bool {
	return slices.ContainsFunc(entries, func(e entry) bool {
		switch {
		case e.info == nil:
			stdin, ok := l.Stdin.(*os.File)
			if !ok {
				return false
			}
			info, err := stdin.Stat()
			return err == nil && os.SameFile(info, target)
		case e.isDir():
			inside, _ := e.list()
			return depth < maxDepth && l.reaches(inside, target, depth+1)
		case !os.SameFile(e.info, target):
			return false
		case !e.listed:
			return true
		}
		_, err := l.read(e)
		return !isCompanion(e, err)
	})
}
