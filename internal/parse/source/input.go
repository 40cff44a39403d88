// Package source turns a file into the text that readers see, and defines what a reader is.
//
// Open unpacks gzip and zstd, decodes the text and keeps the first bytes for detection. A Format
// decides from those bytes whether a file is its own, and then reads it. The Input makes the errors
// and collects the warnings about its file, and the limits that bound memory are all in limits.go.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// ErrNotATrace marks a file that holds no timings. The reader of a directory skips such a file with a
// note. Any other error means a broken trace.
var ErrNotATrace = errors.New("not a trace")

// ErrCompanion is ErrNotATrace for a file that a profiler writes beside its trace, which needs no note.
var ErrCompanion = fmt.Errorf("a companion: %w", ErrNotATrace)

// Detection sees the first HeadSize bytes of a file. Text that no format claims is offered again with
// LongHeadSize bytes, since what identifies its format may follow a long JSON member or a program's output.
const (
	HeadSize     = 64 << 10
	LongHeadSize = 8 << 20
)

// Input is one file as readers see it: unpacked, and without a byte-order mark. UTF-16 that has the
// mark is converted to UTF-8. Other bytes are passed on as they are, so they may not be valid UTF-8.
type Input struct {
	Path     string
	Options  Options
	Head     []byte // the file's first bytes; valid until reading begins
	Reader   *bufio.Reader
	Binary   bool // the file is not text
	packed   bool
	Warnings []string
	// Err is why reading stopped before the end: a failed read, a bad archive or a limit. parse.Read
	// returns it in place of whatever the format made of the bytes before that point.
	Err error
}

// Open prepares r for detection and reading. A failure is kept in Err.
func Open(path string, r io.Reader, options Options) *Input {
	in := &Input{Path: path, Options: options}
	// Nop passes on bytes that are not UTF-8. A UTF-8 decoder would turn Windows' µ into U+FFFD.
	in.buffer(transform.NewReader(in.unpack(r), unicode.BOMOverride(transform.Nop)), HeadSize)
	in.Binary = isBinary(in.Head)
	return in
}

// isBinary looks for a NUL near the start and a control character at the very start. A NUL alone is not
// enough: text that a crash left with NULs in it is a broken trace, and must not be skipped.
func isBinary(head []byte) bool {
	isControl := func(r rune) bool { return r < '\t' || r > '\r' && r < ' ' }
	return bytes.IndexByte(head[:min(len(head), 4<<10)], 0) >= 0 && bytes.ContainsFunc(head[:min(len(head), 16)], isControl)
}

// buffer reads from r from now on, and makes its first size bytes the head.
func (in *Input) buffer(r io.Reader, size int) {
	in.Reader = bufio.NewReaderSize(r, size)
	in.Head, _ = in.Reader.Peek(size) // a failure is kept in in.Err
}

// ExtendHead makes Head up to LongHeadSize bytes long. Nothing may have been read yet.
func (in *Input) ExtendHead() { in.buffer(in.Reader, LongHeadSize) }

// Stop records the first reason why reading cannot go on, and returns it.
func (in *Input) Stop(err error) error {
	if in.Err == nil {
		in.Err = err
	}
	return in.Err
}

// Fail returns an error about a line of the file, or about all of it for line 0.
func (in *Input) Fail(line int, cause, cure string) error {
	return &diag.Error{File: in.Path, Line: line, Cause: cause, Cure: cure}
}

// NotATrace returns an error that wraps ErrNotATrace.
func (in *Input) NotATrace(cause, cure string) error {
	return &diag.Error{File: in.Path, Cause: cause, Cure: cure, Err: ErrNotATrace}
}

// Companion returns an error that wraps ErrCompanion.
func (in *Input) Companion(cause, cure string) error {
	return &diag.Error{File: in.Path, Cause: cause, Cure: cure, Err: ErrCompanion}
}

// Warn adds a warning to every run of the file.
func (in *Input) Warn(warning string) { in.Warnings = AppendWarning(in.Warnings, warning) }

// AppendWarning adds a warning, unless the list already has it. A damaged file can give one for every
// line, so the list is capped.
func AppendWarning(warnings []string, warning string) []string {
	const most, more = 100, "there are more warnings than are listed"
	switch {
	case len(warnings) > most || slices.Contains(warnings, warning):
		return warnings
	case len(warnings) == most:
		return append(warnings, more)
	}
	return append(warnings, warning)
}

// MissingField returns the error for a required field that is absent, null or not a number.
func (in *Input) MissingField(owner, field string) error {
	return in.Fail(0, fmt.Sprintf("%s has no usable %q", owner, field), "check that the file is complete and as the profiler wrote it")
}

// CheckContent refuses an empty file or a Git LFS pointer, either of which may stand where a trace should
// be.
func (in *Input) CheckContent() error {
	switch {
	case len(in.Head) < HeadSize && len(bytes.Trim(in.Head, " \t\r\n\x00")) == 0:
		return in.Fail(0, "the file is empty", "check that the profiler finished and wrote it")
	case bytes.HasPrefix(in.Head, []byte("version https://git-lfs.github.com/spec/")):
		return in.Fail(0, "this is a Git LFS pointer, not the file itself", "run `git lfs pull`, or set `lfs: true` on actions/checkout")
	}
	return nil
}
