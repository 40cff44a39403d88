package gitref

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// git's modes for entries that are not plain files.
const (
	modeDirectory = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// file is an entry of a tree.
type file struct {
	path string // from the repository's root, with slashes
	mode string
	id   string // the hash of its content; empty if the checkout has modified it
}

// readable reports whether the repository itself holds the file's content. Links within the tree
// are followed during a lookup, so a link in the lookup's result leads out of the tree.
func (f file) readable() bool { return f.mode != modeLink && f.mode != modeSubmodule }

func anyReadable(files []file) bool { return slices.ContainsFunc(files, file.readable) }

func sameFiles(a, b []file) bool {
	return slices.EqualFunc(a, b, func(x, y file) bool { return x.path == y.path && x.id == y.id })
}

// tree is all the files of a commit or of the checkout.
type tree struct {
	files    []file
	readLink func(f file) string // returns "" if the link cannot be read
}

// maxLinks limits how many links one path may lead through, since links can form a cycle.
const maxLinks = 8

// expand returns the files that a PATH would select if the tree were checked out. A file that is
// reached through a link has the link's name in its path.
func (t tree) expand(name string) []file {
	literal := t.matching(name, "*") // a directory selects the same files as dir/*
	if anyReadable(literal) || !pathspec.IsGlob(name) {
		return literal
	}
	dir, pattern := pathspec.Split(name, func(dir string) bool { return anyReadable(t.lookup(filepath.ToSlash(dir))) })
	if matches := t.matching(filepath.ToSlash(dir), pattern); anyReadable(matches) || len(literal) == 0 {
		return matches
	}
	return literal // it is the link or submodule through which the PATH leaves the tree
}

// matching returns the files below dir that the pattern selects. If dir is a file, it returns that.
func (t tree) matching(dir, pattern string) []file {
	return slices.DeleteFunc(t.lookup(dir), func(f file) bool {
		switch rest, _ := within(f.path, dir); {
		case rest == ".":
			return false
		case !f.readable():
			return !pathspec.MaySelectBelow(pattern, rest)
		default:
			return !pathspec.Selects(pattern, rest)
		}
	})
}

// baselineFiles returns the files that are needed to read a baseline PATH, sorted by path. It adds
// the companions that a reader may open beside a trace. It leaves out a README unless the PATH
// names it, so that a directory with nothing else in it does not count as a baseline.
func (t tree) baselineFiles(name string, companions []string) []file {
	files := slices.DeleteFunc(t.expand(name), func(f file) bool {
		_, named := within(name, f.path)
		return !named && pathspec.IsReadme(path.Base(f.path))
	})
	dirs := map[string]bool{}
	for _, f := range files {
		if f.readable() {
			dirs[path.Dir(f.path)] = true
		}
	}
	for dir := range dirs {
		for _, companion := range companions {
			files = append(files, t.lookup(path.Join(dir, companion))...)
		}
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return slices.Compact(files)
}

// lookup returns the file called name, or all files below that directory. It follows links.
func (t tree) lookup(name string) []file { return t.lookupThrough(name, maxLinks) }

// lookupThrough is lookup with a limit on the number of links that may still be followed.
func (t tree) lookupThrough(name string, links int) []file {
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

// follow returns the files at the path rest below the link f, with paths that start with newPath.
// If f is not a link, or leads out of the tree, it returns f itself under newPath.
func (t tree) follow(f file, rest, newPath string, links int) []file {
	if f.mode == modeLink && links > 0 {
		target := t.readLink(f)
		resolved := path.Join(path.Dir(f.path), target, rest)
		_, circular := within(f.path, resolved)
		if target != "" && !path.IsAbs(target) && !circular {
			files := t.lookupThrough(resolved, links-1)
			for i := range files {
				tail, _ := within(files[i].path, resolved)
				files[i].path = path.Join(newPath, tail)
			}
			if len(files) > 0 {
				return files
			}
		}
	}
	f.path = newPath
	return []file{f}
}

// within returns name relative to dir, which is "." for dir itself. ok is false if it lies outside.
func within(name, dir string) (rest string, ok bool) {
	if dir == "." {
		return name, true
	}
	if len(name) < len(dir) || name[:len(dir)] != dir && (!pathspec.IgnoresCase || !strings.EqualFold(name[:len(dir)], dir)) {
		return "", false
	}
	if len(name) == len(dir) {
		return ".", true
	}
	return strings.CutPrefix(name[len(dir):], "/")
}
