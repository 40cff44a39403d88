package parse

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// otherArchives are the kinds of archive that are recognised for the message, but not opened.
var otherArchives = []struct {
	name, magic string
	offset      int
}{
	{"a zip", "PK\x03\x04", 0},
	{"a tar", "ustar\x00", 257},
	{"a tar", "ustar  \x00", 257},
	{"an xz", "\xfd7zXZ\x00", 0},
	{"a 7z", "7z\xbc\xaf", 0},
	{"a bzip2", "1AY&SY", 4},
}

// otherArchive returns the name of the file's kind in otherArchives, or nothing.
func otherArchive(in *source.Input) string {
	for _, archive := range otherArchives {
		if bytes.HasPrefix(in.Head[min(archive.offset, len(in.Head)):], []byte(archive.magic)) {
			return archive.name
		}
	}
	return ""
}

// explain returns the error for a file that no format claimed, saying what it seems to be.
func explain(in *source.Input) error {
	if name := otherArchive(in); name != "" {
		return in.NotATrace("this is "+name+" archive", "unpack it first; only gzip and zstd are read as they are")
	}
	if isUnmarkedUTF16(in) {
		return &diag.Error{File: in.Path, Cause: "the file is UTF-16 text without a byte-order mark", Cure: "save it as UTF-8", Err: ErrEncoding}
	}
	if in.Binary {
		return in.NotATrace("this is a binary file, not a trace in a known format", "export the profile as CSV, JSON or text")
	}
	if jsonscan.IsJSON(in) {
		return explainJSON(in)
	}
	line := textscan.FirstLine(bytes.TrimSpace(in.Head))
	return in.NotATrace("this is not a trace in a known format: its first line is "+diag.Quote(bytes.TrimSpace(line)), table.ChooseColumnsCure)
}

// isUnmarkedUTF16 reports whether the head, read as UTF-16 in either byte order, is mostly printable
// ASCII and has no control character. An array of 16-bit numbers, such as a model's input, is not.
func isUnmarkedUTF16(in *source.Input) bool {
	start := in.Head[:min(len(in.Head), 512)]
	isText := func(order binary.ByteOrder) bool {
		ascii := 0
		for i := 0; i+1 < len(start); i += 2 {
			switch r := rune(order.Uint16(start[i:])); {
			case unicode.IsControl(r) && !unicode.IsSpace(r) && r != '\x1b': // a console log may have colours
				return false
			case r <= unicode.MaxASCII:
				ascii++
			}
		}
		return ascii > len(start)/4
	}
	return in.Binary && (isText(binary.LittleEndian) || isText(binary.BigEndian))
}

// explainJSON lists the keys of an object, or of an array's first element. JSON that is cut short or
// broken gets a real error: it may be a trace that has lost the member that identifies its format.
func explainJSON(in *source.Input) error {
	what, cure := "a JSON object", "for a table of times, give one array of objects, and name its keys, as in "+table.ChoiceExample
	if jsonscan.IsArray(in) {
		what, cure = "a JSON array", table.ChooseColumnsCure
	}
	// Read only the start of a large file. Running into this limit does not show that the file is broken.
	start := &io.LimitedReader{R: in.Reader, N: 2 * source.LongHeadSize}
	in.Reader = bufio.NewReader(start)
	s := jsonscan.NewStream(in)
	keys, items := outline(s)
	switch {
	case !s.OK() && start.N > 0:
		return s.Err()
	case items == 0 && what == "a JSON array": // what a profiler writes when nothing ran
		return in.Fail(0, "the file is an empty JSON array", "run the model at least once while profiling")
	case len(keys) > 0:
		what += " with the keys " + strings.Join(keys, ", ")
	}
	return in.NotATrace("this is not a trace in a known format: it is "+what, cure)
}

// outline moves past an object or array. It returns the number of its items, and the first few keys of
// the object or of the array's first element.
func outline(s *jsonscan.Stream) (keys []string, items int) {
	const most = 8
	bracket := s.Lookahead()
	unclosed, _ := s.Items(bracket, func(key []byte) error {
		switch items++; {
		case bracket == '[' && items == 1 && s.Lookahead() == '{':
			keys, _ = outline(s)
			return nil
		case bracket == '{' && items <= most:
			keys = append(keys, diag.Quote(key))
		case bracket == '{' && items == most+1:
			keys = append(keys, "and more")
		}
		s.Skip()
		return nil
	})
	if unclosed {
		s.MarkCutShort()
	}
	return keys, items
}
