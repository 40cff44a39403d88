package config

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Find gets from read the config that was named or, with no name, the default one if it exists.
func Find(name string, read func(path string) ([]byte, error)) (*File, error) {
	path := cmp.Or(name, DefaultFile)
	data, err := read(path)
	if _, explained := errors.AsType[*diag.Error](err); explained {
		return nil, err
	}
	switch {
	case err == nil:
		return &File{Name: path, Data: data}, nil
	case name == "" && errors.Is(err, fs.ErrNotExist):
		return nil, misnamed()
	}
	return nil, &diag.Error{File: path, Cause: "the config cannot be read: " + diag.Reason(err), Cure: "check the path and its permissions", Err: err}
}

// misnamed refuses to judge without a config that the user surely meant to apply. Notepad adds the .txt.
func misnamed() error {
	for _, other := range []string{".optrace-gate.yaml", DefaultFile + ".txt"} {
		if _, err := os.Stat(other); err == nil {
			return &diag.Error{File: other, Cause: "a config of this name is not read", Cure: "rename it to " + DefaultFile + ", or name it with --config"}
		}
	}
	return nil
}

// ReadFile reads a config from the disk, but no more than shows that it is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileSize+1))
}
