package parse

import (
	"bufio"
	"encoding/json"
	"errors"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ErrNotATrace marks a file that holds no timings to judge, such as a profiler's companion file.
// A directory's reader skips those with a note; any other error is a broken trace.
var ErrNotATrace = errors.New("not a trace")

// headSize is how much of a file detection sees.
const headSize = 64 << 10

// input is one file as readers see it: unpacked, in UTF-8, without a BOM.
type input struct {
	path    string
	options Options
	head    []byte // the first headSize bytes; valid until reading begins
	reader  *bufio.Reader
}

// fail returns an error about a line of the file, or about all of it for line 0.
func (in *input) fail(line int, cause, cure string) error {
	return &trace.Error{File: in.path, Line: line, Cause: cause, Cure: cure}
}

// notATrace returns an error that wraps ErrNotATrace.
func (in *input) notATrace(cause, cure string) error {
	return &trace.Error{File: in.path, Cause: cause, Cure: cure, Err: ErrNotATrace}
}

// decodeJSON reads the whole file into v, by its `json` tags, ignoring unknown members.
func (in *input) decodeJSON(v any) error {
	if err := json.NewDecoder(in.reader).Decode(v); err != nil {
		return in.fail(0, err.Error(), "record the trace again")
	}
	return nil
}
