package gitref

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/parse"
)

// git's modes for what is not a plain file.
const (
	modeDirectory = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// file is an entry of a tree.
type file struct {
	path string // from the repository's root, with slashes
	mode string
	id   string // of its content
}

// readable reports whether the repository itself holds the content. A link that pick returns leads
// out of the tree.
func (f file) readable() bool { return f.mode != modeLink && f.mode != modeSubmodule }

func sameFiles(a, b []file) bool {
	return slices.EqualFunc(a, b, func(x, y file) bool { return x.path == y.path && x.id == y.id })
}

// tree is all the files of a commit or of the checkout.
type tree struct {
	files    []file
	readLink func(f file) string // returns "" if it cannot
}

// maxLinks bounds the links that one path may lead through, since they can form a circle.
const maxLinks = 8

// pick returns the files that a PATH would lead to if the tree were checked out, under the names
// that they would be reached by.
func (t tree) pick(name string) []file {
	files := t.below(name, maxLinks)
	if len(files) == 0 && load.IsGlob(name) { // as on disk, a file that has such a name is meant literally
		dir, pattern := doublestar.SplitPattern(name)
		files = slices.DeleteFunc(t.below(dir, maxLinks), func(f file) bool {
			rest, ok := within(f.path, dir)
			if !f.readable() { // what lies beyond it is unknown, so only the start can be compared
				return ok && rest != "." && !doublestar.MatchUnvalidated(firstName(pattern), firstName(rest))
			}
			return ok && !matchesOrParent(pattern, rest)
		})
	}
	return files
}

// pickTraces is pick for a baseline, in a fixed order. It leaves out what merely keeps a directory
// in git, and adds the files that a reader may look for beside a trace.
func (t tree) pickTraces(name string) []file {
	files := slices.DeleteFunc(t.pick(name), func(f file) bool {
		_, namedInFull := within(name, f.path)
		base := path.Base(f.path)
		return !namedInFull && (strings.HasPrefix(base, ".") && !strings.HasPrefix(path.Base(name), ".") || strings.HasPrefix(base, "README"))
	})
	dirs := map[string]bool{}
	for _, f := range files {
		if f.readable() {
			dirs[path.Dir(f.path)] = true
		}
	}
	for dir := range dirs {
		for _, companion := range parse.Companions {
			files = append(files, t.below(path.Join(dir, companion), maxLinks)...)
		}
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return slices.Compact(files)
}

func firstName(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}

func matchesOrParent(pattern, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(pattern, name) {
			return true
		}
	}
	return false
}

// below returns the file called name, or all files in that directory, following links.
func (t tree) below(name string, links int) []file {
	var files []file
	for _, f := range t.files {
		if rest, ok := within(f.path, name); ok {
			files = append(files, t.follow(f, ".", path.Join(name, rest), links)...)
		} else if rest, ok := within(name, f.path); ok && !f.readable() {
			files = append(files, t.follow(f, rest, name, links)...)
		}
	}
	return files
}

// follow returns what lies at rest beyond f, renamed to as. Where the tree cannot tell, that is f.
func (t tree) follow(f file, rest, as string, links int) []file {
	if f.mode == modeLink && links > 0 {
		target := t.readLink(f)
		resolved := path.Join(path.Dir(f.path), target, rest)
		_, circular := within(f.path, resolved)
		if target != "" && !path.IsAbs(target) && !circular {
			files := t.below(resolved, links-1)
			for i := range files {
				tail, _ := within(files[i].path, resolved)
				files[i].path = path.Join(as, tail)
			}
			if len(files) > 0 {
				return files
			}
		}
	}
	f.path = as
	return []file{f}
}

// ignoresCase holds where a path that differs in letter case usually names the same file.
const ignoresCase = runtime.GOOS == "windows" || runtime.GOOS == "darwin"

// within returns name as a path from dir, which is "." for dir itself.
func within(name, dir string) (rest string, ok bool) {
	if dir == "." {
		return name, true
	}
	if len(name) < len(dir) || name[:len(dir)] != dir && (!ignoresCase || !strings.EqualFold(name[:len(dir)], dir)) {
		return "", false
	}
	if len(name) == len(dir) {
		return ".", true
	}
	return strings.CutPrefix(name[len(dir):], "/")
}
