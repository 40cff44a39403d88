package pathspec

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Glob returns the names of the files and directories on disk that p matches as a glob. A wildcard
// does not follow a symbolic link to a directory.
func (p Path) Glob() ([]string, error) {
	dir, pattern := Split(plainVolume(p.Name), func(dir string) bool {
		info, err := os.Stat(Path{Name: dir, Root: p.Root}.OnDisk())
		return err == nil && info.IsDir()
	})
	// WithNoHidden keeps the search out of directories such as .git. On Windows it goes by a file's
	// attributes and not by its name, so the names are checked again below.
	options := []doublestar.GlobOption{doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow(), doublestar.WithNoHidden()}
	if globIgnoresCase {
		options = append(options, doublestar.WithCaseInsensitive())
	}
	matches, err := doublestar.Glob(os.DirFS(Path{Name: dir, Root: p.Root}.OnDisk()), pattern, options...)
	if errors.Is(err, doublestar.ErrBadPattern) {
		return nil, &diag.Error{File: p.Name, Cause: "this is neither a file nor a valid pattern", Cure: "close every [ and {"}
	} else if err != nil {
		return nil, p.Unreadable(err)
	}
	var names []string
	for _, name := range matches {
		if !wildcardMatchesHidden(pattern, name) {
			names = append(names, filepath.Join(dir, name))
		}
	}
	return names, nil
}

// plainVolume removes Windows' \\?\ prefix, because "." does not name a directory in such a path.
// Package os adds the prefix again when a path is long.
func plainVolume(name string) string {
	if runtime.GOOS != "windows" {
		return name
	}
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		return `\\` + share
	}
	return strings.TrimPrefix(name, `\\?\`)
}

// expandGlob returns the files that match, and the contents of the directories that match.
func (p Path) expandGlob() ([]Entry, error) {
	names, err := p.Glob()
	if err != nil {
		return nil, err
	}
	matches, err := p.sortedEntries(names)
	if err != nil {
		return nil, err
	}
	// A glob that ends in ** or **/* has already matched the contents of every directory.
	recursive := strings.HasSuffix(strings.TrimSuffix(filepath.ToSlash(filepath.Clean(p.Name)), "/*"), "**")
	var entries []Entry
	for _, e := range matches {
		if !e.IsDir() {
			entries = append(entries, e)
		} else if !recursive {
			inside, err := e.List()
			if err != nil {
				return nil, err
			}
			entries = append(entries, inside...)
		}
	}
	if len(entries) == 0 {
		return nil, p.missing("no file matches this pattern", "check the path")
	}
	return entries, nil
}
