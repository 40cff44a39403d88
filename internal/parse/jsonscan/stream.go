package jsonscan

import (
	"bytes"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// windowSize is small enough for the window to stay in the processor's cache.
const windowSize = 256 << 10

// Stream is a Cursor over a window of a file of any size. The file is read in steps, each of which must
// fit in the window. A step that runs off the window's end is run again with more text, so the cursor's
// inner loops never have to refill.
type Stream struct {
	Cursor
	In        *source.Input
	atEOF     bool  // the window reaches the end of the file
	offset    int64 // bytes before the window
	lines     int   // newlines before the window
	stepStart int   // where in the window the last step began
}

// NewStream returns a stream at the start of the input.
func NewStream(in *source.Input) *Stream {
	size := windowSize
	if len(in.Head) < source.HeadSize { // the head is the whole file
		size = len(in.Head) + 1
	}
	return &Stream{In: in, Cursor: Cursor{text: make([]byte, 0, size)}}
}

// Step runs read, perhaps several times, and reports whether it succeeded. Any text that read took from
// the cursor is valid until the next step.
func (s *Stream) Step(read func()) bool {
	for s.OK() {
		start := s.position
		s.stepStart = start.at
		if s.readOrRetryLoosely(read, s.atEOF); !s.fault.short || s.atEOF {
			break
		}
		s.position, s.fault = start, fault{}
		s.refill()
	}
	return s.OK()
}

// refill drops the text before the cursor and reads more, into a larger window if need be.
func (s *Stream) refill() {
	done, kept := s.text[:s.at], s.text[s.at:]
	s.offset += int64(len(done))
	s.lines += bytes.Count(done, []byte("\n"))
	window := s.text[:cap(s.text)]
	if len(kept) > len(window)/2 && len(window) < source.MaxLine {
		window = make([]byte, min(4*len(window), source.MaxLine))
	}
	s.text, s.at = window[:copy(window, kept)], 0
	if len(kept) == len(window) {
		s.atEOF = true
		_ = s.In.Stop(s.In.TooLong(s.lines+1, "a JSON string or record")) // kept in in.Err
		return
	}
	n, err := io.ReadFull(s.In.Reader, window[len(kept):])
	s.text, s.atEOF = window[:len(kept)+n], err != nil // a failure is kept in in.Err
}

// Lookahead returns the first byte of the next token, or 0 at the end of the file.
func (s *Stream) Lookahead() byte {
	var b byte
	s.Step(func() {
		if b = s.Peek(); s.at == len(s.text) && !s.atEOF {
			s.MarkCutShort()
		}
	})
	return b
}

// AtEnd reports whether only white space and comments are left.
func (s *Stream) AtEnd() bool { return s.Lookahead() == 0 && s.at == len(s.text) }

// Items enters the array or object at the cursor. It calls each with the cursor in front of every value,
// and each must consume that value. The key is nil in an array, and is valid until the next step.
// unclosed means that the file ends where the closing bracket was expected.
func (s *Stream) Items(bracket byte, each func(key []byte) error) (unclosed bool, err error) {
	if !s.Step(func() { s.Open(bracket) }) {
		return false, nil
	}
	var key []byte
	var more bool
	advance := func() {
		if more = s.Next(); more && bracket == '{' {
			key = s.Key()
		}
	}
	for s.Step(advance) && more {
		if err := each(key); err != nil || !s.OK() {
			return false, err
		}
	}
	if s.fault.short && !more {
		s.fault, s.depth = fault{}, s.depth-1
		return true, nil
	}
	return false, nil
}

// Skip moves past a value. An array or object may be larger than the window, as long as its items are
// not.
func (s *Stream) Skip() {
	whole := func() { s.Value() }
	b := s.Lookahead()
	if b != '{' && b != '[' {
		s.Step(whole)
		return
	}
	unclosed, _ := s.Items(b, func([]byte) error { s.Step(whole); return nil })
	if unclosed {
		s.MarkCutShort()
	}
}

// Err returns the cursor's fault as an error, or nil.
func (s *Stream) Err() error {
	if s.OK() {
		return nil
	}
	cause, cure := s.Explain()
	return s.failAt(s.fault.at, cause, cure)
}

// Fail returns an error about what the last step read.
func (s *Stream) Fail(cause, cure string) error {
	return s.failAt(len(s.text)-len(skipFiller(s.text[s.stepStart:])), cause, cure)
}

// failAt returns an error at a place in the window. It gives the line number or, in a file that is one
// long line, the byte offset.
func (s *Stream) failAt(at int, cause, cure string) error {
	const shortLine = 200
	err := &diag.Error{File: s.In.Path, Cause: cause, Cure: cure}
	line := s.lines + bytes.Count(s.text[:at], []byte("\n")) + 1
	if offset := s.offset + int64(at); line == 1 && offset > shortLine {
		err.Offset = offset
	} else {
		err.Line = line
	}
	return err
}
