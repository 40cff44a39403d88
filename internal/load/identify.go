package load

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Content is what a file holds, in the words of a message.
type Content string

// The contents. A file that cannot be read whole is Other.
const (
	Other Content = ""
	Trace Content = "a trace"
	Saved Content = "a saved baseline"
)

// Identify reads a file to tell what it holds.
func Identify(options parse.Options, name string) Content {
	l := &loader{Options: Options{Parse: options}}
	switch _, saved, err := l.read(entry{Path: Path{Name: name}}); {
	case err != nil:
		return Other
	case saved:
		return Saved
	}
	return Trace
}

// IsOtherThanBaseline reports whether a file begins with something else than a saved baseline.
// An empty file or a Git LFS pointer does not: it may stand for one.
func IsOtherThanBaseline(name string) (other bool) {
	opened, err := os.Open(name)
	if err != nil {
		return false
	}
	defer opened.Close()
	_, err = parse.Read(name, opened, parse.Options{Saved: func(_ string, head []byte, _ io.Reader) ([]*trace.Run, bool, error) {
		other = !baseline.Is(head)
		return nil, true, io.EOF // any error ends the reading
	}})
	return other || errors.Is(err, parse.ErrNotATrace)
}

// Baseline returns the runs in a file that must be a saved baseline, just as they were saved.
func Baseline(name string) ([]*trace.Run, error) {
	runs, saved, err := new(loader).read(entry{Path: Path{Name: name}})
	if err == nil && !saved || errors.Is(err, parse.ErrNotATrace) {
		return nil, &diag.Error{File: name, Cause: "this is not a saved baseline", Cure: "check the path, or save without --append to replace the file"}
	}
	return runs, err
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
		_, _, err := l.read(e)
		return !isCompanion(e, err)
	})
}
