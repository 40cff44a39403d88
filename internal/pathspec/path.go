// Package pathspec decides which files a PATH argument selects. A PATH is a file, a directory, a
// glob or "-".
//
// match.go has the rules, which look only at names: what is a glob, what it matches, and what is
// hidden. Path applies them to the files on disk, and gitref to the files in a commit.
package pathspec

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Stdin is the PATH that stands for standard input.
const Stdin = "-"

// Path is one PATH of the command line: a file, a directory, a glob or Stdin.
type Path struct {
	Name string // as the user wrote it, and as messages show it
	Root string // the directory that a relative Name starts from; empty for the working directory
}

// Paths returns a Path for each name, relative to the working directory.
func Paths(names ...string) []Path {
	paths := make([]Path, len(names))
	for i, name := range names {
		paths[i] = Path{Name: name}
	}
	return paths
}

// OnDisk returns the name to pass to package os.
func (p Path) OnDisk() string {
	if p.Root == "" || filepath.IsAbs(p.Name) {
		return p.Name
	}
	return filepath.Join(p.Root, p.Name)
}

// Entry is a file or a directory that a Path selects.
type Entry struct {
	Path
	Info   fs.FileInfo // nil for Stdin
	Listed bool        // it was found in a directory or by a glob, not named by the user
}

// IsDir reports whether the entry is a directory, or a link to one.
func (e Entry) IsDir() bool { return e.Info != nil && e.Info.IsDir() }

// IsRegular reports whether the entry is a plain file, which unlike a pipe can be read more than once.
func (e Entry) IsRegular() bool { return e.Info != nil && e.Info.Mode().IsRegular() }

// IsWithin reports whether a path is dir or lies below it, going by their spelling alone.
func IsWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// errMissing marks a Path that selects no file at all.
var errMissing = errors.New("no such file")

// Missing reports whether none of the paths selects a file: each is absent, an empty directory or
// a glob without a match. A path that cannot be read does not count as missing.
func Missing(paths []Path) bool {
	return !slices.ContainsFunc(paths, func(p Path) bool {
		_, err := p.Expand()
		return !errors.Is(err, errMissing)
	})
}

// Expand lists the files that p selects, in natural order. The subdirectories of a directory are
// listed too, but not their contents.
func (p Path) Expand() ([]Entry, error) {
	if p.Name == Stdin {
		return []Entry{{Path: p}}, nil
	}
	info, err := os.Stat(p.OnDisk())
	switch {
	case err != nil && IsGlob(p.Name): // an existing name is taken literally
		return p.expandGlob()
	case errors.Is(err, fs.ErrNotExist) && !p.isLink():
		return nil, p.missing("there is no such file or directory", "check the path")
	case err != nil:
		return nil, p.Unreadable(err)
	case !info.IsDir():
		return []Entry{{Path: p, Info: info}}, nil
	}
	entries, err := p.List()
	if err == nil && len(entries) == 0 {
		err = p.missing("the directory is empty", "check that the profiler wrote its trace there")
	}
	return entries, err
}

func (p Path) isLink() bool {
	_, err := os.Readlink(p.OnDisk())
	return err == nil
}

func (p Path) missing(cause, cure string) error {
	return &diag.Error{File: p.Name, Cause: cause, Cure: cure, Err: errMissing}
}

// Unreadable returns the user-facing form of an error from opening or listing p.
func (p Path) Unreadable(err error) error {
	return &diag.Error{File: p.Name, Cause: "cannot be read: " + diag.Reason(err), Cure: "check the path and its permissions", Err: err}
}

// Open opens the file p. Its error is that of Unreadable.
func (p Path) Open() (io.ReadCloser, error) {
	file, err := os.Open(p.OnDisk())
	if err != nil {
		return nil, p.Unreadable(err)
	}
	return file, nil
}

// List returns the entries of the directory p in natural order, without the hidden ones.
func (p Path) List() ([]Entry, error) {
	children, err := os.ReadDir(p.OnDisk())
	if err != nil {
		return nil, p.Unreadable(err)
	}
	var names []string
	for _, child := range children {
		if !IsHidden(child.Name()) {
			names = append(names, filepath.Join(p.Name, child.Name()))
		}
	}
	return p.sortedEntries(names)
}

// sortedEntries turns the names that p selects into entries, in natural order. It leaves out pipes
// and devices, because reading one could block for ever.
func (p Path) sortedEntries(names []string) ([]Entry, error) {
	slices.SortFunc(names, NaturalOrder)
	var entries []Entry
	for _, name := range names {
		child := Path{Name: name, Root: p.Root}
		info, err := os.Stat(child.OnDisk())
		if err != nil {
			return nil, child.Unreadable(err)
		}
		if info.IsDir() || info.Mode().IsRegular() {
			entries = append(entries, Entry{Path: child, Info: info, Listed: true})
		}
	}
	return entries, nil
}
