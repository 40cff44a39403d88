package parse

import (
	"io"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Piece describes a file that holds one inference of a longer run.
type Piece = source.Piece

// ReadSeries reads files that Options.OnPiece has reported, in the order given, as one run. It opens them one at a
// time. Messages name the first.
func ReadSeries(paths []string, open func(i int) (io.ReadCloser, error), options Options) ([]*trace.Run, error) {
	text := &seriesText{paths: paths, open: open}
	defer text.closeFile()
	options.Series = true
	return Read(paths[0], text, options)
}

// seriesText is the unpacked text of several files, one after another.
type seriesText struct {
	paths []string
	open  func(i int) (io.ReadCloser, error)
	next  int
	file  io.Closer
	text  io.Reader // of file; nil between two files
}

func (s *seriesText) Read(p []byte) (int, error) {
	for s.text != nil || s.next < len(s.paths) {
		if s.text == nil {
			file, err := s.open(s.next)
			if err != nil {
				return 0, err
			}
			s.file, s.text, s.next = file, source.Open(s.paths[s.next], file, Options{}).Reader, s.next+1
		}
		n, err := s.text.Read(p)
		if err != io.EOF {
			return n, err
		}
		if s.closeFile(); n > 0 {
			return n, nil
		}
	}
	return 0, io.EOF
}

func (s *seriesText) closeFile() {
	if s.text != nil {
		_ = s.file.Close() // it was only read
		s.text = nil
	}
}
