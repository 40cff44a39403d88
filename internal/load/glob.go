package load

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// IsGlob reports whether a PATH that names no file is taken as a pattern.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

// splitGlob takes the longest directory that exists literally, so that its name may have brackets,
// as in "build [arm64]", or be the root of a drive or a share. The rest is the pattern.
func (p Path) splitGlob() (dir Path, pattern string) {
	for dir = (Path{Name: filepath.Clean(plainVolume(p.Name)), Root: p.Root}); ; {
		parent := filepath.Dir(dir.Name)
		if parent == dir.Name {
			return dir, pattern
		}
		dir.Name, pattern = parent, path.Join(filepath.Base(dir.Name), pattern)
		if info, err := os.Stat(dir.onDisk()); err == nil && info.IsDir() {
			return dir, pattern
		}
	}
}

// plainVolume drops Windows' \\?\ prefix, under which "." names no directory. Package os puts it
// back where a path is long.
func plainVolume(name string) string {
	if runtime.GOOS != "windows" {
		return name
	}
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		return `\\` + share
	}
	return strings.TrimPrefix(name, `\\?\`)
}

// glob returns the files that match, and what the directories that match hold.
func (p Path) glob() ([]entry, error) {
	dir, pattern := p.splitGlob()
	options := []doublestar.GlobOption{doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow(), doublestar.WithNoHidden()}
	if runtime.GOOS == "windows" {
		options = append(options, doublestar.WithCaseInsensitive())
	}
	names, err := doublestar.Glob(os.DirFS(dir.onDisk()), pattern, options...)
	if errors.Is(err, doublestar.ErrBadPattern) {
		return nil, &diag.Error{File: p.Name, Cause: "this is neither a file nor a valid pattern", Cure: "close every [ and {"}
	} else if err != nil {
		return nil, p.unreadable(err)
	}
	for i, name := range names {
		names[i] = filepath.Join(dir.Name, name)
	}
	matches, err := p.found(names)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, match := range matches {
		if !match.isDir() {
			entries = append(entries, match)
			continue
		}
		if strings.HasSuffix(strings.TrimSuffix(pattern, "/*"), "**") { // what it holds has matched as well
			continue
		}
		inside, err := match.list()
		if err != nil {
			return nil, err
		}
		entries = append(entries, inside...)
	}
	if len(entries) == 0 {
		return nil, p.missing("no file matches this pattern", "check the path")
	}
	return entries, nil
}
