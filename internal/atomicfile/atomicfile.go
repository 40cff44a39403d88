// Package atomicfile writes a file whole or not at all.
//
// Write follows symbolic links to the real target, removes the temporary files that killed writes
// to that target left behind, writes a new temporary file beside it, and renames that over it.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"time"
)

// Write replaces the content of the file at path, creating it and its directories if needed.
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
	// Opening the file also checks its write permission, which renaming over it would not.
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

// Check returns the error that Write would return, as far as that can be known without changing the file.
func Check(path string) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	if old, err := os.Stat(target); err == nil {
		if !old.IsDir() && (!old.Mode().IsRegular() || isDescriptor(target)) {
			return nil // opening and closing a pipe would send its reader an end of file
		}
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_ = file.Close()
	}
	file, err := createTemp(target)
	if err != nil {
		return err
	}
	// RemoveAll does not mind if a concurrent write has removed the file already.
	return errors.Join(file.Close(), os.RemoveAll(file.Name()))
}

// replace writes a temporary file and renames it to the target. old describes the existing target,
// or is nil.
//
// It starts again if a concurrent write took the temporary file for a leftover. Each write removes
// leftovers only once, before its first attempt, so two writes cannot keep restarting each other.
func replace(target string, data []byte, old fs.FileInfo) error {
	const maxAttempts = 1000 // in case something else, such as a virus scanner, removes every file
	removeLeftovers(target)
	for attempt := 1; ; attempt++ {
		file, err := createTemp(target)
		if err != nil {
			return err
		}
		if err = writeAndRename(file, target, data, old); err == nil {
			return nil
		}
		if wasRemoved := errors.Is(os.Remove(file.Name()), fs.ErrNotExist); !wasRemoved || attempt == maxAttempts {
			return err
		}
	}
}

func writeAndRename(file *os.File, target string, data []byte, old fs.FileInfo) error {
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err := file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return rename(file.Name(), target)
}

// rename retries for a while on Windows, which refuses as long as a reader or a virus scanner has
// either file open. Unlike robustio.Rename, it does not wait for a file that is gone.
func rename(from, to string) error {
	const longestPause = time.Second
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		err := os.Rename(from, to)
		if err == nil || runtime.GOOS != "windows" || errors.Is(err, fs.ErrNotExist) || pause > longestPause {
			return err
		}
		time.Sleep(pause)
	}
}
