package parse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// ErrNotATrace marks a file that holds no timings to judge, such as a profiler's companion file.
// A directory's reader skips those with a note; any other error is a broken trace.
var ErrNotATrace = errors.New("not a trace")

// Detection sees headSize bytes of a file. JSON that nothing claims is shown again with
// longHeadSize, as the member that tells its format may follow a long one.
const (
	headSize     = 64 << 10
	longHeadSize = 8 << 20
)

// input is one file as readers see it: unpacked, in UTF-8, without a BOM. Lines end in LF or CRLF.
type input struct {
	path     string
	options  Options
	head     []byte // the file's first bytes; valid until reading begins
	reader   *bufio.Reader
	binary   bool // the file is not text, and its bytes are as they were
	packed   bool
	warnings []string
	// err is why reading stopped before the end: a failed read, a bad archive or a limit.
	// Read returns it in place of whatever the format made of the bytes before.
	err error
}

func openInput(path string, r io.Reader, options Options) *input {
	in := &input{path: path, options: options}
	r, in.binary = decodeText(in.unpack(r))
	in.buffer(r, headSize)
	if in.binary {
		return in
	}
	// A tool that took the mark for text may have put a second one in front.
	_, _ = in.reader.Discard(len(in.head) - len(bytes.TrimLeft(in.head, byteOrderMark)))
	in.buffer(in.reader, headSize)
	if bytes.IndexByte(in.head, '\n') < 0 && bytes.Count(in.head, []byte("\r")) > 1 {
		in.buffer(returnsToNewlines{in.reader}, headSize)
	}
	return in
}

// buffer makes r the source, and its first bytes the head.
func (in *input) buffer(r io.Reader, size int) {
	in.reader = bufio.NewReaderSize(r, size)
	in.head, _ = in.reader.Peek(size) // a failure is kept in in.err
}

// stop records the first reason why reading cannot go on, and returns it.
func (in *input) stop(err error) error {
	if in.err == nil {
		in.err = err
	}
	return in.err
}

// fail returns an error about a line of the file, or about all of it for line 0.
func (in *input) fail(line int, cause, cure string) error {
	return &diag.Error{File: in.path, Line: line, Cause: cause, Cure: cure}
}

// notATrace returns an error that wraps ErrNotATrace.
func (in *input) notATrace(cause, cure string) error {
	return &diag.Error{File: in.path, Cause: cause, Cure: cure, Err: ErrNotATrace}
}

// warn adds a warning to every run of the file.
func (in *input) warn(warning string) { in.warnings = withWarning(in.warnings, warning) }

// withWarning adds a warning that the list lacks. A damaged file can give one for every line, so
// the list stops at a length that nobody reads to the end.
func withWarning(warnings []string, warning string) []string {
	const most, more = 100, "there are more warnings than are listed"
	switch {
	case len(warnings) > most || slices.Contains(warnings, warning):
		return warnings
	case len(warnings) == most:
		return append(warnings, more)
	}
	return append(warnings, warning)
}
