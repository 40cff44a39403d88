package config

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Find returns the config that --config names or, if name is empty, the default config. It returns
// nil if that default does not exist. It gets the file's content from read, and passes on a
// *diag.Error from read unchanged.
func Find(name string, read func(path string) ([]byte, error)) (*File, error) {
	path := cmp.Or(name, DefaultFile)
	data, err := read(path)
	if diag.Explained(err) {
		return nil, err
	}
	switch {
	case err == nil:
		return &File{Name: path, Data: data}, nil
	case name == "" && errors.Is(err, fs.ErrNotExist):
		return nil, checkMisnamed()
	}
	return nil, &diag.Error{File: path, Cause: "the config cannot be read: " + diag.Reason(err), Cure: "check the path and its permissions", Err: err}
}

// checkMisnamed returns an error if a config exists under a slightly wrong name, as the user surely
// meant it to apply. Notepad is what adds the .txt.
func checkMisnamed() error {
	for _, other := range []string{".optrace-gate.yaml", DefaultFile + ".txt"} {
		if _, err := os.Stat(other); err == nil {
			return &diag.Error{File: other, Cause: "a config with this name is not used", Cure: "rename it to " + DefaultFile + ", or name it with --config"}
		}
	}
	return nil
}

// ReadFile reads a config from disk. It stops one byte past MaxFileSize, which is enough for Resolve
// to reject the file.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileSize+1))
}
