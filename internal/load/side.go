package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// file is the outcome of reading one file, however often it was named.
type file struct {
	entry
	runs  []*trace.Run
	saved bool // it is a saved baseline
	err   error
	seen  bool // its runs, or the note that it has none, are in the side
}

// side collects the runs of one side.
type side struct {
	*loader
	paths    []Path
	listings [][]entry // one for each path
	files    map[stamp][]*file

	used    []*file
	runs    []*trace.Run
	skipped []string // companion files
	passed  []string // directories that were not entered

	companion *diag.Error // why the first file of the path at hand that is no trace is none
}

// stamp narrows the search for a file that is already known under another name.
type stamp struct{ size, time int64 }

func (e entry) stamp() stamp {
	if e.info == nil {
		return stamp{}
	}
	return stamp{e.info.Size(), e.info.ModTime().UnixNano()}
}

func (l *loader) newSide(paths []Path) (*side, error) {
	if len(paths) == 0 {
		return nil, &diag.Error{Cause: "no trace was given", Cure: "give a file, a directory, a glob or -"}
	}
	s := &side{loader: l, paths: paths, files: map[stamp][]*file{}}
	for _, path := range paths {
		entries, err := path.expand()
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
		s.companion = nil
		found, err := s.collect(entries, 0)
		if err != nil {
			return err
		}
		if !found {
			return s.noTrace(s.paths[i])
		}
	}
	return trace.Alike(s.runs)
}

// find returns the one file for all the names of e, or nil if it is new.
func (s *side) find(e entry) *file {
	for _, f := range s.files[e.stamp()] {
		if f.Path == e.Path || f.info != nil && e.info != nil && os.SameFile(f.info, e.info) {
			return f
		}
	}
	return nil
}

// readAll reads the files that are new. It starts them in order, and none after a broken one, so
// every file before the first broken one has been read.
func (s *side) readAll(entries []entry) {
	var fresh []*file
	for _, e := range entries {
		if !e.isDir() && s.find(e) == nil {
			f := &file{entry: e}
			fresh, s.files[e.stamp()] = append(fresh, f), append(s.files[e.stamp()], f)
			s.Progress.expect(e.info)
		}
	}
	group, broken := errgroup.WithContext(context.Background())
	for _, f := range fresh {
		s.slots <- struct{}{}
		if f.err = context.Cause(broken); f.err != nil {
			<-s.slots
			continue
		}
		group.Go(func() error {
			defer func() { <-s.slots }()
			if f.runs, f.saved, f.err = s.read(f.entry); isCompanion(f.entry, f.err) {
				return nil
			}
			return f.err
		})
	}
	_ = group.Wait() // each file keeps its own error
}

// maxDepth bounds the search for traces below a directory, which links could make endless.
const maxDepth = 4

// collect adds the runs of a listing whose files were read. Only where it has none does it enter
// the listing's directories, as profilers and CI artifacts often put each run in its own.
// Otherwise they could be anything, such as older runs.
func (s *side) collect(entries []entry, depth int) (found bool, err error) {
	files := slices.DeleteFunc(slices.Clone(entries), entry.isDir)
	if found, err = s.take(files); err != nil {
		return false, err
	}
	var below []entry
	for _, e := range entries {
		switch {
		case !e.isDir():
		case found || depth == maxDepth:
			s.passed = append(s.passed, e.Name)
		default:
			inside, err := e.list()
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

// take adds the runs of files that were listed together.
func (s *side) take(entries []entry) (found bool, err error) {
	var saved, raw string
	for _, e := range entries {
		f := s.find(e)
		switch {
		case f.err != nil && !isCompanion(e, f.err), errors.Is(f.err, errDoubtful) && s.namedLikeATrace(e, entries):
			return false, f.err
		case f.err != nil:
			s.companion = cmp.Or(s.companion, diag.AsError(f.err))
		case f.saved:
			saved = e.Name
		default:
			raw = e.Name
		}
		if f.seen {
			continue
		}
		if f.seen = true; f.err != nil {
			s.skipped = append(s.skipped, e.Name)
		} else {
			s.used, s.runs = append(s.used, f), append(s.runs, f.runs...)
		}
	}
	if saved != "" && raw != "" { // its runs would count twice, or water down the current ones
		return false, &diag.Error{
			File:  saved,
			Cause: "this saved baseline lies among traces, such as " + raw,
			Cure:  "move it, or choose the files with a narrower pattern",
		}
	}
	return saved != "" || raw != "", nil
}

// noTrace explains a directory or a glob without a trace by the first file in it.
func (s *side) noTrace(path Path) error {
	if why := s.companion; why != nil {
		return &diag.Error{File: path.Name, Cause: fmt.Sprintf("no file here is a trace (%s: %s)", why.Place(), why.Cause), Cure: why.Cure}
	}
	return &diag.Error{File: path.Name, Cause: "no file here is a trace", Cure: "check that the profiler wrote its trace there"}
}

// noteShared remarks on files that are on both sides, unless a side is simply judged against itself.
func (s *side) noteShared(other *side) {
	var shared []string
	for _, f := range s.used {
		if other.find(f.entry) != nil {
			shared = append(shared, f.Name)
		}
	}
	if len(shared) < max(len(s.used), len(other.used)) {
		s.note("both sides have %s, which makes them look more alike than they are", shared)
	}
}

// note makes one remark about some names.
func (s *side) note(format string, names []string) {
	const most = 5
	if len(names) == 0 || s.Note == nil {
		return
	}
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	s.Note(fmt.Sprintf(format, list))
}
