package parse

import (
	"bytes"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// streamSize keeps the window in the processor's cache.
const streamSize = 256 << 10

// stream is a cursor over a window of a file of any size. The file is read in steps, each of
// which must fit in the window: a step that runs off its end is simply run again with more text,
// which keeps refilling out of the cursor's loops.
type stream struct {
	cursor
	in     *input
	ended  bool  // the window reaches the end of the file
	offset int64 // bytes before the window
	lines  int   // newlines before the window
	began  int   // where in the window the last step began
}

func (in *input) stream() *stream {
	size := streamSize
	if len(in.head) < headSize { // the whole file
		size = len(in.head) + 1
	}
	return &stream{in: in, cursor: cursor{text: make([]byte, 0, size)}}
}

// step runs read, which may be run several times, and reports whether it succeeded.
// What read took from the cursor is valid until the next step.
func (s *stream) step(read func()) bool {
	for s.ok() {
		start := s.position
		s.began = start.at
		if s.attempt(read, s.ended); !s.fault.short || s.ended {
			break
		}
		s.position, s.fault = start, fault{}
		s.refill()
	}
	return s.ok()
}

// refill drops the text before the cursor and reads more, into a larger window if need be.
func (s *stream) refill() {
	done, kept := s.text[:s.at], s.text[s.at:]
	s.offset += int64(len(done))
	s.lines += bytes.Count(done, []byte("\n"))
	window := s.text[:cap(s.text)]
	if len(kept) > len(window)/2 && len(window) < maxLine {
		window = make([]byte, min(4*len(window), maxLine))
	}
	s.text, s.at = window[:copy(window, kept)], 0
	if len(kept) == len(window) {
		s.ended = true
		_ = s.in.stop(s.in.tooLong(s.lines+1, "a JSON string or record")) // kept in in.err
		return
	}
	n, err := io.ReadFull(s.in.reader, window[len(kept):])
	s.text, s.ended = window[:len(kept)+n], err != nil // a failure is kept in in.err
}

// look returns the next byte that matters, or 0 at the end of the file.
func (s *stream) look() byte {
	var b byte
	s.step(func() {
		if b = s.peek(); s.at == len(s.text) && !s.ended {
			s.ranOut()
		}
	})
	return b
}

// atEnd reports whether only white space and comments are left.
func (s *stream) atEnd() bool { return s.look() == 0 && s.at == len(s.text) }

// items enters the array or object at the cursor and calls each in front of every value, which
// each must consume. It reports whether the file ends where the closing bracket is due.
// The key is nil in an array, and valid until the next step.
func (s *stream) items(bracket byte, each func(key []byte) error) (unclosed bool, err error) {
	if !s.step(func() { s.open(bracket) }) {
		return false, nil
	}
	var key []byte
	var more bool
	advance := func() {
		if more = s.next(); more && bracket == '{' {
			key = s.key()
		}
	}
	for s.step(advance) && more {
		if err := each(key); err != nil || !s.ok() {
			return false, err
		}
	}
	if s.fault.short && !more {
		s.fault, s.depth = fault{}, s.depth-1
		return true, nil
	}
	return false, nil
}

// skip moves past a value. An array or object may be larger than the window, if its items are not.
func (s *stream) skip() {
	whole := func() { s.value() }
	b := s.look()
	if b != '{' && b != '[' {
		s.step(whole)
		return
	}
	unclosed, _ := s.items(b, func([]byte) error { s.step(whole); return nil })
	if unclosed {
		s.ranOut()
	}
}

// err returns the cursor's fault as an error, or nil.
func (s *stream) err() error {
	if s.ok() {
		return nil
	}
	cause, cure := s.explain()
	return s.failAt(s.fault.at, cause, cure)
}

// fail returns an error about what the last step read.
func (s *stream) fail(cause, cure string) error {
	return s.failAt(len(s.text)-len(skipFiller(s.text[s.began:])), cause, cure)
}

// failAt names the line of a place in the window or, in a file of one long line, its offset.
func (s *stream) failAt(at int, cause, cure string) error {
	const shortLine = 200
	err := &diag.Error{File: s.in.path, Cause: cause, Cure: cure}
	line := s.lines + bytes.Count(s.text[:at], []byte("\n")) + 1
	if offset := s.offset + int64(at); line == 1 && offset > shortLine {
		err.Offset = offset
	} else {
		err.Line = line
	}
	return err
}
