package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// Stat describes the file that a write to path would change, if it exists.
func Stat(path string) (info fs.FileInfo, exists bool) {
	target, err := Resolve(path)
	if err != nil {
		return nil, false
	}
	info, err = os.Stat(target)
	return info, err == nil
}

// Reaches reports whether writing to path would write to the given file.
func Reaches(path string, file fs.FileInfo) bool {
	info, exists := Stat(path)
	return exists && os.SameFile(info, file)
}

// SameTarget reports whether writing to one path would replace what was written to the other.
func SameTarget(a, b string) bool {
	if info, exists := Stat(a); exists {
		return info.Mode().IsRegular() && Reaches(b, info)
	}
	x, errX := Resolve(a)
	y, errY := Resolve(b)
	return errX == nil && errY == nil && (x == y || pathspec.IgnoresCase && strings.EqualFold(x, y))
}

// Resolve returns the absolute path, free of symbolic links, that writing to path would reach.
// Unlike filepath.EvalSymlinks, it does not need the file to exist.
func Resolve(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		// Split, unlike Dir, does not clean the path. Cleaning would turn link/.. into the directory
		// that holds the link, instead of the parent of the link's target.
		dir, name := filepath.Split(path)
		if name == "" {
			return "", &fs.PathError{Op: "write", Path: path, Err: errors.New("is a directory")}
		}
		dir, err := resolveDir(dir)
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if isLink := err == nil; !isLink || isDescriptor(path) {
			return path, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: errors.New("too many levels of symbolic links")}
}

// resolveDir makes a directory's path absolute, and resolves the links in the part that exists.
func resolveDir(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		if resolved, err := filepath.EvalSymlinks(dir + "."); err == nil && filepath.IsAbs(resolved) {
			return resolved, nil
		} else if err == nil {
			dir = resolved
		}
		cwd, err := os.Getwd()
		if err != nil {
			return "", err
		}
		if dir, err = absolute(cwd, dir); err != nil {
			return "", err
		}
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	dir = filepath.Clean(dir)
	if filepath.Dir(dir) == dir {
		return dir, nil
	}
	parent, err := resolveDir(filepath.Dir(dir))
	return filepath.Join(parent, filepath.Base(dir)), err
}

// absolute is like filepath.Abs, but resolves the links in the working directory before it applies
// a leading "..", as the operating system does.
func absolute(cwd, dir string) (string, error) {
	if physical, err := filepath.EvalSymlinks(cwd); err == nil && strings.HasPrefix(dir, "..") {
		return filepath.Join(physical, dir), nil
	}
	return filepath.Abs(dir)
}

// isDescriptor reports whether a resolved path stands for an open file, as /dev/stderr does.
// Replacing the file behind it would cut off whoever else writes to it.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}
