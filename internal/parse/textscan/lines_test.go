package textscan

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

func TestTooManyLines(t *testing.T) {
	lines := NewScanner(source.Open("f", strings.NewReader("a\nb\n"), source.Options{}))
	lines.LineNumber = source.MaxLines + 1
	if lines.Scan() || lines.Err == nil {
		t.Error("a line past the limit was read")
	}
}

func TestLinesAcrossBuffers(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		const count = 3 * source.HeadSize
		s := NewScanner(source.Open("f", iotest.HalfReader(strings.NewReader(strings.Repeat("x"+end, count))), source.Options{}))
		for s.Scan() {
			if string(s.Line) != "x" || s.Unterminated {
				t.Fatalf("%q: line %d is %q, unended %v", end, s.LineNumber, s.Line, s.Unterminated)
			}
		}
		if s.LineNumber != count || s.Err != nil {
			t.Errorf("%q: %d lines and error %v, want %d", end, s.LineNumber, s.Err, count)
		}
	}
}
