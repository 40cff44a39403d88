package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// lineScanner yields the lines of a text, ended by LF, CRLF or CR, without allocating.
// It is shaped like bufio.Scanner: loop on scan, then check err.
type lineScanner struct {
	line       []byte // without its line end; valid until the next scan
	lineNumber int    // from 1
	unended    bool   // the text stops inside this line, so the line may have been cut short
	err        error

	in     *input
	source io.Reader // nil once it is exhausted
	buffer []byte
	start  int // of the next line in buffer
	// lf and cr are where the next of each is, or len(buffer). They are kept between lines, as a
	// search for a byte that the file does not use would otherwise cross the buffer for every line.
	lf, cr int
}

// scanLines reads the input line by line.
func (in *input) scanLines() *lineScanner {
	return &lineScanner{in: in, source: in.reader, buffer: make([]byte, 0, 2*headSize)}
}

// scanText reads the lines of text, a copy or part of the input, without consuming the input.
func (in *input) scanText(text []byte) *lineScanner {
	return &lineScanner{in: in, buffer: text, lf: -1, cr: -1}
}

// scan moves to the next line. It returns false at the end of the text or on an error.
func (s *lineScanner) scan() bool {
	for s.err == nil {
		if s.lf < s.start {
			s.lf = s.find('\n')
		}
		if s.cr < s.start {
			s.cr = s.find('\r')
		}
		end := min(s.lf, s.cr)
		switch {
		case end-s.start > maxLine:
			s.err = s.in.tooLong(s.lineNumber+1, "the line")
		case s.lineNumber > maxLines:
			s.err = s.in.fail(0, fmt.Sprintf("the file has more than the limit of %d lines", maxLines), recordLess)
		case s.source != nil && end >= len(s.buffer)-1: // a last CR may be half of a CRLF
			s.fill()
		case s.start == len(s.buffer):
			return false
		default:
			s.line, s.unended = s.buffer[s.start:end], end == len(s.buffer)
			s.lineNumber++
			if s.start = min(end+1, len(s.buffer)); s.start == s.lf && s.start < len(s.buffer) && end == s.cr {
				s.start++
			}
			return true
		}
	}
	return false
}

// ahead returns what is buffered from the next line on, for a reader that knows what to expect.
func (s *lineScanner) ahead() []byte { return s.buffer[s.start:] }

// skipLine moves past the next line if the given end of ahead begins with that line's LF or CRLF.
func (s *lineScanner) skipLine(rest []byte) bool {
	if len(rest) > 0 && rest[0] == '\r' {
		rest = rest[1:]
	}
	if len(rest) == 0 || rest[0] != '\n' {
		return false
	}
	s.start = len(s.buffer) - len(rest) + 1
	s.lineNumber++
	return true
}

func (s *lineScanner) find(c byte) int {
	if i := bytes.IndexByte(s.buffer[s.start:], c); i >= 0 {
		return s.start + i
	}
	return len(s.buffer)
}

// fill keeps the unfinished line and reads more behind it.
func (s *lineScanner) fill() {
	rest := s.buffer[s.start:]
	if len(rest) > cap(s.buffer)/2 {
		s.buffer = make([]byte, 0, 2*cap(s.buffer))
	}
	s.buffer = append(s.buffer[:0], rest...)
	s.start, s.lf, s.cr = 0, -1, -1
	// Not io.ReadFull, which would make a cut archive's io.ErrUnexpectedEOF look like the end.
	for len(s.buffer) < cap(s.buffer) {
		n, err := s.source.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+n]
		if err != nil {
			if s.source = nil; !errors.Is(err, io.EOF) {
				s.err = s.in.fail(0, err.Error(), "copy the file again")
			}
			return
		}
	}
}

// fail returns an error about the current line.
func (s *lineScanner) fail(cause, cure string) error { return s.in.fail(s.lineNumber, cause, cure) }
