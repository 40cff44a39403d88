// Package diag holds the one error type that the user sees: the file, the place in it, the cause
// and the cure. It imports nothing of ours.
package diag

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Error is a reason why nothing could be judged: the place, what was found and what would work.
type Error struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`   // from 1; 0 if there is none
	Offset int64  `json:"offset,omitempty"` // in unpacked bytes, where a line would not help
	Cause  string `json:"cause"`
	Cure   string `json:"cure,omitempty"`
	Err    error  `json:"-"` // for errors.Is
}

// Place is "file:line", "file: byte N", the file alone, or empty.
func (e *Error) Place() string {
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s:%d", e.File, e.Line)
	case e.Offset > 0:
		return fmt.Sprintf("%s: byte %d", e.File, e.Offset)
	}
	return e.File
}

func (e *Error) Error() string {
	text := e.Cause
	if place := e.Place(); place != "" {
		text = place + ": " + text
	}
	if e.Cure != "" {
		text += "; " + e.Cure
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// AsError returns the first Error in err's tree, or one with err's text as its cause.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Cause: err.Error(), Err: err}
}

// Explained reports whether err is or wraps an Error, and so needs no further words.
func Explained(err error) bool {
	_, explained := errors.AsType[*Error](err)
	return explained
}

// Quote returns a short, escaped piece of input for a message.
func Quote[T string | []byte](text T) string {
	const most = 60
	if len(text) <= most {
		return strconv.Quote(string(text))
	}
	return strconv.Quote(strings.ToValidUTF8(string(text[:most]), "") + "…")
}
