// Package console holds the standard streams and the environment of one invocation as values, so
// that a test can supply its own. It writes messages and reports to those streams, and tells
// whether they are terminals.
package console

import (
	"fmt"
	"io"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// Console is the streams and the environment of one invocation.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Environ        []string // the environment for the commands that `run` starts, as from os.Environ
}

// Logf writes one line to standard error. The line is made inert, as it may quote a trace or a path.
func (c *Console) Logf(format string, args ...any) {
	fmt.Fprintln(c.Stderr, safe.Line("optrace-gate: "+fmt.Sprintf(format, args...)))
}

// Print writes data to standard output.
func (c *Console) Print(data []byte) error {
	if _, err := c.Stdout.Write(data); err != nil {
		return &diag.Error{File: "standard output", Cause: "cannot be written: " + diag.Reason(err), Cure: "check the pipe or the disk that it goes to", Err: err}
	}
	return nil
}

// IsStdout reports whether path means standard output: "-", /dev/stdout, or the file that standard
// output is redirected to.
func (c *Console) IsStdout(path string) bool {
	if path == "-" || path == "/dev/stdout" {
		return true
	}
	stdout, ok := c.Stdout.(*os.File)
	if !ok {
		return false
	}
	info, err := stdout.Stat()
	return err == nil && info.Mode().IsRegular() && atomicfile.Reaches(path, info)
}
