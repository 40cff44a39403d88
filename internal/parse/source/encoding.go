package source

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// probeSize is how much of a file decides its encoding.
const probeSize = 4 << 10

const byteOrderMark = "\uFEFF"

// decodeText returns r in UTF-8 or, if it is not text, as it is.
func decodeText(r *bufio.Reader) (_ io.Reader, binary bool) {
	probe, _ := r.Peek(probeSize)
	if order, ok := utf16Order(probe); ok {
		return transform.NewReader(r, unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()), false
	}
	// Text that a crash left with NULs in it is a broken trace, not a binary file to pass over.
	isControl := func(r rune) bool { return r < '\t' || r > '\r' && r < ' ' }
	if bytes.IndexByte(probe, 0) >= 0 && bytes.ContainsFunc(probe[:min(len(probe), 16)], isControl) {
		return r, true
	}
	return &legacyText{r: r}, false
}

// utf16Order knows UTF-16 by its BOM or, without one, by text that is mostly ASCII.
func utf16Order(probe []byte) (order unicode.Endianness, ok bool) {
	var zeros [2]int
	units := len(probe) / 2
	for i := range units {
		switch first, second := probe[2*i], probe[2*i+1]; {
		case first == 0 && second == 0:
			return order, false
		case first == 0:
			zeros[0]++
		case second == 0:
			zeros[1]++
		}
	}
	switch {
	case bytes.HasPrefix(probe, []byte("\xff\xfe")) || 2*zeros[1] > units:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(probe, []byte("\xfe\xff")) || 2*zeros[0] > units:
		return unicode.BigEndian, true
	}
	return order, false
}

// legacyText passes UTF-8 through without a copy, and reads any other byte as Windows-1252.
// It decides byte by byte, as the only µ of a file may come a gigabyte into it.
type legacyText struct {
	r         *bufio.Reader
	converted bytes.Buffer // what has not been handed out yet
}

func (t *legacyText) Read(p []byte) (int, error) {
	if t.converted.Len() > 0 {
		return t.converted.Read(p)
	}
	n, err := t.r.Read(p)
	if utf8.Valid(p[:n]) {
		return n, err
	}
	for rest := p[:n]; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if !utf8.FullRune(rest) { // the read may have split a character
			next, _ := t.r.Peek(utf8.UTFMax - len(rest))
			r, size = utf8.DecodeRune(append(bytes.Clone(rest), next...))
			_, _ = t.r.Discard(max(0, size-len(rest))) // peeked, so it cannot fail
		}
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(rest[0])
		}
		t.converted.WriteRune(r)
		rest = rest[min(size, len(rest)):]
	}
	return t.converted.Read(p)
}

// returnsToNewlines reads text whose lines end in a lone CR, as Excel's "CSV (Macintosh)" does.
type returnsToNewlines struct{ r io.Reader }

func (t returnsToNewlines) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
