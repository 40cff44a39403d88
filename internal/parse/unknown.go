package parse

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

const unknownCure = "for a table of times, name its columns, as in " + columnsExample

// checkContent refuses a file that stands where a trace should be and holds none.
func (in *input) checkContent() error {
	switch {
	case len(in.head) < headSize && len(bytes.Trim(in.head, jsonSpace+"\x00")) == 0:
		return in.fail(0, "the file is empty", "check that the profiler finished and wrote it")
	case bytes.HasPrefix(in.head, []byte("version https://git-lfs.github.com/spec/")):
		return in.fail(0, "this is a Git LFS pointer, not the file itself", "run `git lfs pull`, or set `lfs: true` on actions/checkout")
	}
	return nil
}

// otherArchives are the kinds of archive that we name, and do not open.
var otherArchives = []struct {
	name, magic string
	offset      int
}{
	{"a zip", "PK\x03\x04", 0},
	{"a tar", "ustar", 257},
	{"an xz", "\xfd7zXZ\x00", 0},
	{"a 7z", "7z\xbc\xaf", 0},
	{"a bzip2", "1AY&SY", 4},
}

// explain says what was seen in a file that no format claimed.
func (in *input) explain() error {
	for _, archive := range otherArchives {
		if bytes.HasPrefix(in.head[min(archive.offset, len(in.head)):], []byte(archive.magic)) {
			return in.notATrace("this is "+archive.name+" archive", "unpack it first; only gzip and zstd are read as they are")
		}
	}
	if in.binary {
		return in.notATrace("this is a binary file, not a trace in a known format", "export the profile as CSV, JSON or text")
	}
	if in.isJSON() {
		return in.explainJSON()
	}
	line, _, _ := bytes.Cut(bytes.TrimSpace(in.head), []byte("\n"))
	return in.notATrace("this is not a trace in a known format: its first line is "+diag.Quote(bytes.TrimSpace(line)), unknownCure)
}

// explainJSON lists the keys of an object, or of an array's first element. JSON that is cut or
// broken may be a trace that lost what tells its format, so a directory must not skip it.
func (in *input) explainJSON() error {
	what, cure := "a JSON object", "for a table of times, give one array of objects, and name its keys, as in "+columnsExample
	if in.isJSONArray() {
		what, cure = "a JSON array", unknownCure
	}
	// So much is enough to tell, and a large file's end then says nothing.
	start := &io.LimitedReader{R: in.reader, N: 2 * longHeadSize}
	in.reader = bufio.NewReader(start)
	s := in.stream()
	keys, items := s.outline()
	switch {
	case !s.ok() && start.N > 0:
		return s.err()
	case items == 0 && what == "a JSON array": // what a profiler that saw nothing leaves
		return in.fail(0, "the file is an empty JSON array", "run the model at least once while profiling")
	case len(keys) > 0:
		what += " with the keys " + strings.Join(keys, ", ")
	}
	return in.notATrace("this is not a trace in a known format: it is "+what, cure)
}

// outline moves past an object or array. It returns how many items that has, and the first few
// keys of the object, or of the array's first.
func (s *stream) outline() (keys []string, items int) {
	const most = 8
	bracket := s.look()
	unclosed, _ := s.items(bracket, func(key []byte) error {
		switch items++; {
		case bracket == '[' && items == 1 && s.look() == '{':
			keys, _ = s.outline()
			return nil
		case bracket == '{' && items <= most:
			keys = append(keys, diag.Quote(key))
		case bracket == '{' && items == most+1:
			keys = append(keys, "and more")
		}
		s.skip()
		return nil
	})
	if unclosed {
		s.ranOut()
	}
	return keys, items
}

// isOwnReport knows our JSON and markdown, which often lie beside the traces and hold tables of times.
func (in *input) isOwnReport() bool {
	return in.hasKey("schema_version") && (in.hasKey("verdict") || in.hasKey("format") && in.hasKey("rows")) ||
		bytes.HasPrefix(in.head, []byte("<!-- optrace-gate"))
}
