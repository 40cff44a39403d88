// Package textscan has what the readers of text share: a line scanner, the spelling-insensitive Key of
// a name, and the cleaning of console output.
package textscan

import (
	"bytes"
	"fmt"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// Scanner yields the lines of a text, which end in LF, CRLF or CR, without allocating. Loop on Scan, then
// check Err.
//
// bufio.Scanner does not show the text after the current line, which the fast path of the largest CSV
// files needs: see Buffered.
type Scanner struct {
	Line         []byte // without its line end; valid until the next scan
	LineNumber   int    // from 1
	Unterminated bool   // the text stops inside this line, so the line may have been cut short
	Err          error

	In     *source.Input
	reader io.Reader // nil once it is exhausted
	buffer []byte
	start  int // of the next line in buffer
	// lf and cr are the offsets of the next LF and CR in buffer, or len(buffer). They are remembered,
	// since the search for one that the file does not use would otherwise cross the buffer for every
	// line.
	lf, cr int
}

// NewScanner reads the input line by line.
func NewScanner(in *source.Input) *Scanner {
	return &Scanner{In: in, reader: in.Reader, buffer: make([]byte, 0, 2*source.HeadSize)}
}

// ScannerOver reads the lines of text, a copy or part of the input, without consuming the input.
func ScannerOver(in *source.Input, text []byte) *Scanner {
	return &Scanner{In: in, buffer: text, lf: -1, cr: -1}
}

// Scan moves to the next line. It returns false at the end of the text or on an error.
func (s *Scanner) Scan() bool {
	for s.Err == nil {
		if s.lf < s.start {
			s.lf = s.find('\n')
		}
		if s.cr < s.start {
			s.cr = s.find('\r')
		}
		end := min(s.lf, s.cr)
		switch {
		case end-s.start > source.MaxLine:
			s.Err = s.In.TooLong(s.LineNumber+1, "the line")
		case s.LineNumber > source.MaxLines:
			s.Err = s.In.Fail(0, fmt.Sprintf("the file has more than the limit of %d lines", source.MaxLines), source.RecordLess)
		case s.reader != nil && end >= len(s.buffer)-1: // a last CR may be half of a CRLF
			s.fill()
		case s.start == len(s.buffer):
			return false
		default:
			s.Line, s.Unterminated = s.buffer[s.start:end], end == len(s.buffer)
			s.LineNumber++
			if s.start = min(end+1, len(s.buffer)); s.start == s.lf && s.start < len(s.buffer) && end == s.cr {
				s.start++
			}
			return true
		}
	}
	return false
}

// Buffered returns the buffered text from the next line on, for a reader that can predict that line.
func (s *Scanner) Buffered() []byte { return s.buffer[s.start:] }

// Advance moves past whole lines that the caller has matched in Buffered. rest is the text after them.
func (s *Scanner) Advance(rest []byte, lines int) {
	s.start = len(s.buffer) - len(rest)
	s.LineNumber += lines
}

// CutLineEnd removes the LF or CRLF that text begins with, and reports whether there was one.
func CutLineEnd(text []byte) ([]byte, bool) {
	if len(text) > 0 && text[0] == '\r' {
		text = text[1:]
	}
	if len(text) == 0 || text[0] != '\n' {
		return nil, false
	}
	return text[1:], true
}

func (s *Scanner) find(c byte) int {
	if i := bytes.IndexByte(s.buffer[s.start:], c); i >= 0 {
		return s.start + i
	}
	return len(s.buffer)
}

// fill moves the unfinished line to the start of the buffer, and reads more after it.
func (s *Scanner) fill() {
	rest := s.buffer[s.start:]
	if len(rest) > cap(s.buffer)/2 {
		s.buffer = make([]byte, 0, 2*cap(s.buffer))
	}
	s.buffer = append(s.buffer[:0], rest...)
	s.start, s.lf, s.cr = 0, -1, -1
	n, err := io.ReadFull(s.reader, s.buffer[len(s.buffer):cap(s.buffer)])
	if s.buffer = s.buffer[:len(s.buffer)+n]; err != nil {
		s.reader, s.Err = nil, s.In.Err // In.Err is nil at the end of the file
	}
}

// Fail returns an error about the current line.
func (s *Scanner) Fail(cause, cure string) error { return s.In.Fail(s.LineNumber, cause, cure) }

// FirstLine returns text up to its first LF or CR.
func FirstLine(text []byte) []byte {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}
