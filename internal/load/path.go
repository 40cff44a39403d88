package load

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Stdin is the PATH that stands for standard input.
const Stdin = "-"

// Path is one PATH of the command line: a file, a directory, a glob or Stdin.
type Path struct {
	Name string // as the user wrote it, and as messages show it
	Root string // the directory that a relative Name starts from; empty for the working directory
}

// Paths returns names as paths from the working directory.
func Paths(names ...string) []Path {
	paths := make([]Path, len(names))
	for i, name := range names {
		paths[i] = Path{Name: name}
	}
	return paths
}

func (p Path) onDisk() string {
	if p.Root == "" || filepath.IsAbs(p.Name) {
		return p.Name
	}
	return filepath.Join(p.Root, p.Name)
}

// entry is a file or a directory that a Path led to.
type entry struct {
	Path
	info   fs.FileInfo // nil for Stdin
	listed bool        // it was found in a directory or by a glob, and so may be a companion
}

func (e entry) isDir() bool { return e.info != nil && e.info.IsDir() }

// errMissing marks a Path that names no file at all.
var errMissing = errors.New("no such file")

// Missing reports whether none of the paths names a file: each is absent, an empty directory or
// a glob without a match. A path that cannot be looked at is not missing.
func Missing(paths []Path) bool {
	return !slices.ContainsFunc(paths, func(p Path) bool {
		_, err := p.expand()
		return !errors.Is(err, errMissing)
	})
}

// expand lists the files of a Path in natural order. Directories within a directory are listed
// too, but not entered.
func (p Path) expand() ([]entry, error) {
	if p.Name == Stdin {
		return []entry{{Path: p}}, nil
	}
	info, err := os.Stat(p.onDisk())
	switch {
	case err != nil && IsGlob(p.Name): // a file that has such a name is meant literally
		return p.glob()
	case errors.Is(err, fs.ErrNotExist) && !p.isLink():
		return nil, p.missing("there is no such file or directory", "check the path")
	case err != nil:
		return nil, p.unreadable(err)
	case !info.IsDir():
		return []entry{{Path: p, info: info}}, nil
	}
	entries, err := p.list()
	if err == nil && len(entries) == 0 {
		err = p.missing("the directory is empty", "check that the profiler wrote its trace there")
	}
	return entries, err
}

func (p Path) isLink() bool {
	_, err := os.Readlink(p.onDisk())
	return err == nil
}

func (p Path) missing(cause, cure string) error {
	return &diag.Error{File: p.Name, Cause: cause, Cure: cure, Err: errMissing}
}

func (p Path) unreadable(err error) error {
	return &diag.Error{File: p.Name, Cause: "cannot be read: " + diag.Reason(err), Cure: "check the path and its permissions", Err: err}
}

// list returns what a directory holds, but for hidden names.
func (p Path) list() ([]entry, error) {
	children, err := os.ReadDir(p.onDisk())
	if err != nil {
		return nil, p.unreadable(err)
	}
	var names []string
	for _, child := range children {
		if !strings.HasPrefix(child.Name(), ".") {
			names = append(names, filepath.Join(p.Name, child.Name()))
		}
	}
	return p.found(names)
}

// found sorts the names that p led to. It leaves out pipes and devices, which could block for ever.
func (p Path) found(names []string) ([]entry, error) {
	slices.SortFunc(names, naturalOrder)
	var entries []entry
	for _, name := range names {
		child := Path{Name: name, Root: p.Root}
		info, err := os.Stat(child.onDisk())
		if err != nil {
			return nil, child.unreadable(err)
		}
		if info.IsDir() || info.Mode().IsRegular() {
			entries = append(entries, entry{Path: child, info: info, listed: true})
		}
	}
	return entries, nil
}

// naturalOrder compares numbers within names by value, so that run-2 comes before run-10.
// The order is the same on every platform.
func naturalOrder(a, b string) int {
	x, y := filepath.ToSlash(a), filepath.ToSlash(b)
	for x != "" && y != "" {
		m, n := leadingDigits(x), leadingDigits(y)
		order := cmp.Compare(x[0], y[0])
		if m > 0 && n > 0 {
			i, j := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(i), len(j)), cmp.Compare(i, j))
		}
		if order != 0 {
			return order
		}
		x, y = x[max(m, 1):], y[max(n, 1):]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
