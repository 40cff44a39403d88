package diag

import (
	"errors"
	"io/fs"
	"os"
)

// Reason is the text of a file error without its path, which Error.File gives as the user wrote it.
func Reason(err error) string {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err.Error()
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err.Error()
	}
	return err.Error()
}

// WriteError says that the file or directory at path cannot be written.
func WriteError(path string, err error) error {
	return &Error{File: path, Cause: "cannot be written: " + Reason(err), Cure: "check the path, its permissions and the free space", Err: err}
}
