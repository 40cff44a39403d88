// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Write replaces the content of the file at path, creating it and its directories if need be.
// If it fails, or the process dies, the old content stays. A symbolic link is followed and an
// existing file keeps its permissions. A device or a pipe cannot be replaced, and is written to.
func Write(path string, data []byte) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		return replace(target, data, nil)
	}
	if err != nil {
		return err
	}
	// Opening also proves that the file may be written, which renaming over it would not ask.
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() || isDescriptor(target) {
		_, err := file.Write(data)
		return errors.Join(err, file.Close())
	}
	if err := file.Close(); err != nil {
		return err
	}
	return replace(target, data, old)
}

// replace writes a hidden file beside the target and renames it.
func replace(target string, data []byte, old fs.FileInfo) (err error) {
	name := filepath.Join(filepath.Dir(target), ".optrace-gate-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	// Unlike os.CreateTemp, this gives a new file the permissions that the umask asks for.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(name)
		}
	}()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return rename(name, target)
}

// rename tries again for a while on Windows, which refuses as long as a reader or a virus scanner
// has either file open.
func rename(from, to string) error {
	const longestPause = time.Second
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		if err := os.Rename(from, to); err == nil || runtime.GOOS != "windows" || pause > longestPause {
			return err
		}
		time.Sleep(pause)
	}
}

// Resolve returns the absolute path, free of symbolic links, that writing to path would reach.
// Unlike filepath.EvalSymlinks, it does not need the file to exist.
func Resolve(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		// Split does not clean, which would take link/.. for the link's own directory.
		dir, name := filepath.Split(path)
		if name == "" {
			return "", &fs.PathError{Op: "write", Path: path, Err: errors.New("is a directory")}
		}
		dir, err := resolveDir(dir)
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		link, isLink := readLink(path)
		if !isLink || isDescriptor(path) {
			return path, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: errors.New("too many levels of symbolic links")}
}

func readLink(path string) (string, bool) {
	link, err := os.Readlink(path)
	return link, err == nil
}

// resolveDir resolves as much of a directory's path as exists.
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

// absolute is filepath.Abs, but takes a leading .. from where the working directory really is.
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
