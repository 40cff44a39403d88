package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// file is the outcome of reading one file. A file with several names is read only once.
type file struct {
	pathspec.Entry
	content
	err   error
	added bool // the side has already used or skipped it
}

// side collects the runs of one side.
type side struct {
	*loader
	paths    []pathspec.Path
	listings [][]pathspec.Entry // one for each path
	files    map[fileKey][]*file

	used         []*file
	runs         []*trace.Run
	skippedFiles []string // companion files that are worth a note
	expected     []string // those that a profiler is known to write
	repeats      []string // files that the user named, and whose run another holds
	skippedDirs  []string // directories that were not entered

	firstSkip *diag.Error // why the current path's first companion file is not a trace
}

// fileKey is the same for all names of a file, so find has to compare only files with equal keys.
type fileKey struct{ size, modified int64 }

func keyOf(e pathspec.Entry) fileKey {
	if e.Info == nil {
		return fileKey{}
	}
	return fileKey{e.Info.Size(), e.Info.ModTime().UnixNano()}
}

func (l *loader) newSide(paths []pathspec.Path) (*side, error) {
	if len(paths) == 0 {
		return nil, &diag.Error{Cause: "no trace was given", Cure: "give a file, a directory, a glob or -"}
	}
	s := &side{loader: l, paths: paths, files: map[fileKey][]*file{}}
	for _, path := range paths {
		entries, err := path.Expand()
		if err != nil {
			return nil, err
		}
		s.listings = append(s.listings, entries)
	}
	return s, nil
}

func (s *side) load() error {
	s.readAll(slices.Concat(s.listings...))
	for i, entries := range s.listings {
		s.firstSkip = nil
		found, err := s.collect(entries, 0)
		if err != nil {
			return err
		}
		if !found && !slices.ContainsFunc(entries, s.isRedundant) {
			return s.noTrace(s.paths[i])
		}
	}
	if err := s.joinPieces(); err != nil {
		return err
	}
	for _, f := range s.used {
		s.runs = append(s.runs, f.runs...)
	}
	s.skippedFiles = append(s.skippedFiles, slice.Where(s.expected, s.lacksItsTrace)...)
	if s.OneWorkload {
		return cases.CheckWholeRepeats(s.runs)
	}
	return nil
}

// lacksItsTrace reports whether no trace lies beside a companion file or below it, as after a run that crashed.
func (s *side) lacksItsTrace(companion string) bool {
	return !slices.ContainsFunc(s.used, func(f *file) bool { return pathspec.IsWithin(f.Name, filepath.Dir(companion)) })
}

func (s *side) isRedundant(e pathspec.Entry) bool {
	return !e.IsDir() && errors.Is(s.find(e).err, errRedundant)
}

// find returns the file that e refers to, under this or another name, or nil if it is new.
func (s *side) find(e pathspec.Entry) *file {
	for _, f := range s.files[keyOf(e)] {
		if f.Path == e.Path || f.Info != nil && e.Info != nil && os.SameFile(f.Info, e.Info) {
			return f
		}
	}
	return nil
}

// readAll reads the new files in parallel. It starts them in order and stops starting them after a
// failure, so every file before the first broken one has been read.
func (s *side) readAll(entries []pathspec.Entry) {
	var fresh []*file
	for _, e := range entries {
		if !e.IsDir() && s.find(e) == nil {
			f := &file{Entry: e}
			fresh, s.files[keyOf(e)] = append(fresh, f), append(s.files[keyOf(e)], f)
			if e.Info != nil {
				s.Progress.Expect(e.Info.Size())
			}
		}
	}
	group, broken := errgroup.WithContext(context.Background())
	for _, f := range skipRedundant(fresh) {
		s.slots <- struct{}{}
		if f.err = context.Cause(broken); f.err != nil {
			<-s.slots
			continue
		}
		group.Go(func() error {
			defer func() { <-s.slots }()
			if f.content, f.err = s.read(f.Entry); isCompanion(f.Entry, f.err) {
				return nil
			}
			return f.err
		})
	}
	_ = group.Wait() // each file keeps its own error
}

// maxDepth limits the search for traces below a directory, which a cycle of links could make endless.
const maxDepth = 4

// collect adds the runs of entries whose files have been read. If none of the files is a trace, it
// searches the directories, since profilers and CI artifacts often put each run in its own. A
// directory that lies beside traces is skipped: it could hold anything, such as older runs.
func (s *side) collect(entries []pathspec.Entry, depth int) (found bool, err error) {
	files := slices.DeleteFunc(slices.Clone(entries), pathspec.Entry.IsDir)
	if found, err = s.addFiles(files); err != nil {
		return false, err
	}
	var below []pathspec.Entry
	for _, e := range entries {
		switch {
		case !e.IsDir():
		case found || depth == maxDepth:
			s.skippedDirs = append(s.skippedDirs, e.Name)
		default:
			inside, err := e.List()
			if err != nil {
				return false, err
			}
			below = append(below, inside...)
		}
	}
	if len(below) == 0 {
		return found, nil
	}
	s.readAll(below)
	return s.collect(below, depth+1)
}

// addFiles adds the runs of files that were listed together, and reports whether there were any.
func (s *side) addFiles(entries []pathspec.Entry) (found bool, err error) {
	var saved, raw string // the name of a saved baseline, and of a trace, if there is one
	for _, e := range entries {
		f := s.find(e)
		switch {
		case f.err != nil && !isCompanion(e, f.err), errors.Is(f.err, errAmbiguous) && s.namedLikeATrace(e, entries):
			return false, f.err
		case f.err != nil:
			s.firstSkip = cmp.Or(s.firstSkip, diag.AsError(f.err))
		case f.saved:
			saved = e.Name
		default:
			raw = e.Name
		}
		if f.added {
			continue
		}
		switch f.added = true; {
		case f.err == nil:
			s.used = append(s.used, f)
		case !e.Listed:
			s.repeats = append(s.repeats, e.Name)
		case parse.IsExpected(e.Name, f.err):
			s.expected = append(s.expected, e.Name)
		default:
			s.skippedFiles = append(s.skippedFiles, e.Name)
		}
	}
	if saved != "" && raw != "" { // the baseline's runs would count twice, or be mixed with the current runs
		return false, &diag.Error{
			File:  saved,
			Cause: "this saved baseline lies among traces, such as " + raw,
			Cure:  "move it, or choose the files with a narrower pattern",
		}
	}
	return saved != "" || raw != "", nil
}

// noTrace returns the error for a directory or a glob without a trace. It says what is wrong with
// the first file, if there is one.
func (s *side) noTrace(path pathspec.Path) error {
	if why := s.firstSkip; why != nil {
		return &diag.Error{File: path.Name, Cause: fmt.Sprintf("no file here is a trace (%s: %s)", why.Place(), why.Cause), Cure: why.Cure}
	}
	return &diag.Error{File: path.Name, Cause: "no file here is a trace", Cure: "check that the profiler wrote its trace there"}
}

// noteShared adds a note about files that are on both sides, unless the sides are identical.
func (s *side) noteShared(other *side) {
	var shared []string
	for _, f := range s.used {
		if other.find(f.Entry) != nil {
			shared = append(shared, f.Name)
		}
	}
	if len(shared) < max(len(s.used), len(other.used)) {
		s.note("both sides have %s, which makes them look more alike than they are", shared)
	}
}

// note sends one note, with a shortened list of the names in place of the format's %s.
func (s *side) note(format string, names []string) {
	const maxListed = 5
	if len(names) == 0 || s.Note == nil {
		return
	}
	s.Note(fmt.Sprintf(format, clip.List(names, ", ", maxListed)))
}
