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

// Check returns the error that Write is bound to meet, as far as that shows without touching the file.
func Check(path string) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	if old, err := os.Stat(target); err == nil {
		if !old.IsDir() && (!old.Mode().IsRegular() || isDescriptor(target)) {
			return nil // closing a pipe would end its reader
		}
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_ = file.Close()
	}
	file, err := createBeside(target)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// createBeside makes a hidden file in the target's directory. Unlike os.CreateTemp, it gives it the
// permissions that the umask asks for.
func createBeside(target string) (*os.File, error) {
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name := ".optrace-gate-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// replace writes a hidden file beside the target and renames it.
func replace(target string, data []byte, old fs.FileInfo) (err error) {
	file, err := createBeside(target)
	if err != nil {
		return err
	}
	name := file.Name()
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
