package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Header is the row that names a table's columns.
type Header struct {
	Names       []string // as written, without quotes and padding
	Keys        []string // the names, reduced by textscan.Key
	PaddedWidth int      // the number of its cells, including empty ones at the end
}

// NewHeader returns the header that has these cells.
func NewHeader(names []string) Header {
	span := len(names)
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	h := Header{Names: names, Keys: make([]string, len(names)), PaddedWidth: span}
	for i, name := range names {
		h.Keys[i] = textscan.Key(name)
	}
	return h
}

// Column returns the index of the column with the first of the keys that the header has, or -1.
func (h Header) Column(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(h.Keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// Has reports whether there is a column for every key.
func (h Header) Has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return h.Column(key) < 0 })
}

// DescribeColumns lists the columns for a message.
func (h Header) DescribeColumns() string {
	const maxListed = 12
	return "its columns are " + clip.List(slice.Map(h.Names, diag.Quote[string]), ", ", maxListed)
}

// MaxTitleRows is how many rows detection searches for a header.
const MaxTitleRows = 50

const (
	maxHeaderLine = 16 << 10 // anything longer is data
	// alignedColumns is the separator that stands for two or more spaces.
	alignedColumns = ' '
)

var separators = []byte{',', ';', '\t', '|', alignedColumns}

// HasHeader reports whether wanted accepts one of the first rows of in.Head as a header. It reads
// nothing.
func HasHeader(in *source.Input, wanted func(Header) bool) bool {
	return !in.Binary && !jsonscan.IsJSON(in) && OverHead(in).SeekHeaderWithin(MaxTitleRows, wanted)
}

// Open reads up to the first header that wanted accepts, so that Next gives the first row of data. The
// cure is for the error about a file without one, which happens only with --input-format.
func Open(in *source.Input, wanted func(Header) bool, cure string) (*Table, error) {
	t := New(in)
	if t.SeekHeader(wanted) {
		return t, nil
	}
	if t.Err != nil {
		return nil, t.Err
	}
	return nil, in.Fail(0, "the file has no header with this format's columns", cure)
}

// SeekHeader reads on to the next header that wanted accepts, and reports whether there was one.
func (t *Table) SeekHeader(wanted func(Header) bool) bool {
	return t.SeekHeaderWithin(-1, wanted)
}

// SeekHeaderWithin is SeekHeader that gives up after so many lines with content. A negative number means
// no limit.
func (t *Table) SeekHeaderWithin(lines int, wanted func(Header) bool) bool {
	for lines != 0 && t.Scan() {
		if t.TryHeader(wanted) {
			return true
		}
		if !IsBlankOrRule(t.Line) {
			lines--
		}
	}
	return false
}

// TryHeader makes the current line the header if wanted accepts it. It tries each separator, and takes
// the one that gives the most columns. Spaces are the last resort, as they may be padding.
func (t *Table) TryHeader(wanted func(Header) bool) bool {
	if len(t.Line) > maxHeaderLine {
		return false
	}
	var best Header
	separator, moreLines := t.Separator, 0
	for _, t.Separator = range t.candidateSeparators() {
		if bytes.IndexByte(t.Line, t.Separator) < 0 && bytes.Count(t.Line, []byte{'"'})%2 == 0 || t.Separator == alignedColumns && best.Names != nil {
			continue
		}
		more := t.splitHeader()
		if t.isPastHeader() {
			continue
		}
		if h := NewHeader(t.Texts()); len(h.Names) > max(1, len(best.Names)) && wanted(h) {
			best, separator, moreLines = h, t.Separator, more
		}
	}
	if t.Separator = separator; best.Names == nil {
		return false
	}
	for range moreLines {
		t.Scan()
	}
	t.SetHeader(best)
	return true
}

// splitHeader splits the current line. If a quoted name holds line breaks, it adds the lines up to the closing
// quote, and returns their number. It does not move past them, since the line may be a title with a stray quote.
func (t *Table) splitHeader() (moreLines int) {
	const mostLines = 20
	if open := t.Split(t.Line); !open || t.SingleLineRows {
		return 0
	}
	rest := t.Buffered()
	ahead := textscan.ScannerOver(t.In, rest[:min(len(rest), maxHeaderLine)])
	for t.joined = append(t.joined[:0], t.Line...); ahead.LineNumber < mostLines && ahead.Scan(); {
		t.joined = append(append(t.joined, '\n'), ahead.Line...)
		if open := t.Split(t.joined); open {
			continue
		}
		if !slices.ContainsFunc(t.Cells, func(c Cell) bool { return bytes.HasPrefix(c.Text, []byte{'"'}) }) {
			return ahead.LineNumber
		}
		break // the quote that closed it opens a cell of another row
	}
	t.Split(t.Line)
	return 0
}

// isPastHeader ends the search for a header early, so that each format does not study all the first rows
// of another format's file. A row with a number in it can be a header, but not after several such rows.
func (t *Table) isPastHeader() bool {
	const mostNumericRows = 8
	if !slices.ContainsFunc(t.Cells, func(c Cell) bool { return len(c.Text) > 0 && len(bytes.TrimLeft(c.Text, "0123456789.")) == 0 }) {
		return false
	}
	t.numericRows++
	return t.numericRows > mostNumericRows
}

// candidateSeparators returns the separators to try. A "sep=;" line, as written for Excel, adds its own.
func (t *Table) candidateSeparators() []byte {
	line := bytes.TrimLeft(t.Line, `" `)
	if len(line) > 4 && bytes.EqualFold(line[:4], []byte("sep=")) && strings.IndexByte(",;|:~^!#@", line[4]) >= 0 {
		t.declaredSeparator = line[4]
	}
	if t.declaredSeparator != 0 {
		return append([]byte{t.declaredSeparator}, separators...)
	}
	return separators
}

// SetHeader names the columns of the rows after the current line.
func (t *Table) SetHeader(h Header) {
	t.Header, t.HeaderLine, t.marks = h, t.LineNumber, nil
}

// JoinHeader merges the current row into the header, as a row of units or of sub-columns.
func (t *Table) JoinHeader(join func(above, below string) string) {
	names := make([]string, max(t.PaddedWidth, t.Width()))
	copy(names, t.Names)
	for i := range names {
		names[i] = strings.TrimSpace(join(names[i], t.Text(i)))
	}
	t.SetHeader(NewHeader(names))
}

// HasNumber reports whether any cell of the row is a number.
func (t *Table) HasNumber() bool {
	return slices.ContainsFunc(t.Cells, func(c Cell) bool {
		text, _ := units.Cut(c.Text)
		return ParseNumber(text).Valid()
	})
}

// RepeatsHeader reports whether the row repeats the header, as where two files were joined.
func (t *Table) RepeatsHeader() bool {
	for i, name := range t.Names {
		if !bytes.EqualFold(t.Cell(i), []byte(name)) {
			return false
		}
	}
	return true
}

// GuessHeader finds the header of any table, for a message: a row without numbers, above a row of as many
// cells that has one.
func GuessHeader(in *source.Input) (Header, bool) {
	if in.Binary || jsonscan.IsJSON(in) {
		return Header{}, false
	}
	t := OverHead(in)
	t.SingleLineRows = true
	for t.LineNumber < MaxTitleRows && t.Scan() {
		for t.TryHeader(func(Header) bool { return !t.HasNumber() }) {
			t.Split(t.Line)
			if cells := len(t.Cells); t.Next() && len(t.Cells) == cells && t.HasNumber() {
				return t.Header, true
			} else if t.HeaderLine == t.LineNumber {
				break
			}
		}
	}
	return Header{}, false
}
