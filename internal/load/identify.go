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
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Content is the kind of data in a file. Its value is worded for use in a message.
type Content string

// The kinds of content. A file that cannot be read to its end is Other.
const (
	Other Content = ""
	Trace Content = "a trace"
	Saved Content = "a saved baseline"
)

// Identify reads a whole file to find out what kind of data it holds.
func Identify(options parse.Options, name string) Content {
	l := &loader{Options: Options{Parse: options}}
	switch c, err := l.read(pathspec.Entry{Path: pathspec.Path{Name: name}}); {
	case err != nil:
		return Other
	case c.saved:
		return Saved
	}
	return Trace
}

// IsOtherThanBaseline reports whether a file clearly is not a saved baseline, going by its start.
// It is false for an empty file or a Git LFS pointer, which may be a placeholder for a baseline.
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

// Baseline returns the runs in a file that must be a saved baseline, exactly as they were saved.
func Baseline(name string) ([]*trace.Run, error) {
	c, err := new(loader).read(pathspec.Entry{Path: pathspec.Path{Name: name}})
	if err == nil && !c.saved || errors.Is(err, parse.ErrNotATrace) {
		return nil, &diag.Error{File: name, Cause: "this is not a saved baseline", Cure: "check the path, or save without --append to replace the file"}
	}
	return c.runs, err
}

// Reads reports whether target is one of the inputs that loading the paths could use. A companion
// file in one of their directories, such as an earlier report, does not count.
func Reads(options Options, paths []pathspec.Path, target fs.FileInfo) bool {
	l := &loader{Options: options}
	l.Progress = nil
	return slices.ContainsFunc(paths, func(p pathspec.Path) bool {
		entries, _ := p.Expand() // a path that cannot be listed has no inputs
		return l.includes(entries, target, 0)
	})
}

// includes is Reads for a list of entries, which lie depth directories below a path.
func (l *loader) includes(entries []pathspec.Entry, target fs.FileInfo, depth int) bool {
	return slices.ContainsFunc(entries, func(e pathspec.Entry) bool {
		switch {
		case e.Info == nil:
			stdin, ok := l.Stdin.(*os.File)
			if !ok {
				return false
			}
			info, err := stdin.Stat()
			return err == nil && os.SameFile(info, target)
		case e.IsDir():
			inside, _ := e.List()
			return depth < maxDepth && l.includes(inside, target, depth+1)
		case !os.SameFile(e.Info, target):
			return false
		case !e.Listed:
			return true
		}
		_, err := l.read(e)
		return !isCompanion(e, err)
	})
}
