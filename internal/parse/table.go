package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// table reads delimited text as people save it: with any line end; with commas, semicolons, tabs,
// bars or aligned columns; quoted or padded; below title rows; among empty rows; with decimal
// commas or thousands separators. Columns are found by name, so their order, letter case and
// number do not matter. It streams, and allocates nothing for a row.
//
// A format describes its header once, for both sniffing and reading:
//
//	func isFooHeader(h tableHeader) bool { return h.has("layername", "realtimems") } // see headerKey
//	func sniffFoo(in *input) bool        { return in.hasHeader(isFooHeader) }
//
//	t, err := in.openTable(isFooHeader, "export it with foo --csv")
//	name, time := t.column("layername"), t.column("realtimems")
//	for t.next() {
//		if err := t.checkWidth(); err != nil { ... }
//		ms, err := t.number(time) // its errors have the line and the column
//		... t.text(name) ...
//	}
//	if t.err != nil { ... }
//	run.Warnings = t.warnings
//
// For a log with tables inside, start with in.newTable, look at t.line after each t.scan, and call
// t.seekHeader or t.takeHeader where a table is due.
//
// encoding/csv does not fit: it refuses padding after a closing quote and quotes inside a cell,
// which profilers write, and it allocates for every row.
type table struct {
	*lineScanner
	tableHeader

	afterGap bool // an empty row or a rule came just before this row
	oneLine  bool // set it where the writer quotes nothing: a stray quote then cannot join lines
	// Set threeDecimals where the writer rounds to three places, so that "1.234" is no thousand.
	threeDecimals bool
	warnings      []string // about how numbers were read, for the run

	separator   byte
	declared    byte // by a "sep=" line
	headerLine  int
	numericRows int    // met while looking for a header
	row         []byte // line or, where a quoted cell holds a line break, several lines
	cells       []tableCell
	joined      []byte // backs a row of several lines
	unescaped   []byte // backs the cells that had doubled quotes
	held        bool   // next gives this row again

	head  []byte        // a copy of the input's, to learn decimal marks from
	marks []columnMarks // for each column; nil until a number needs them
}

type tableCell struct {
	text       []byte // without quotes and padding
	start, end int    // of the cell as written, in row
}

// newTable starts reading the input, with no header yet.
func (in *input) newTable() *table {
	return &table{head: slices.Clone(in.head), lineScanner: in.scanLines()}
}

// headTable is a table over in.head alone, for sniffing.
func (in *input) headTable() *table {
	return &table{head: in.head, lineScanner: in.scanText(in.head)}
}

// next moves to the next row that has something in it. It returns false at the end of the input
// or on an error, which is then in t.err.
func (t *table) next() bool {
	if t.held {
		t.held = false
		return true
	}
	t.afterGap = false
	for t.scan() {
		if t.takeRow() {
			return true
		}
		t.afterGap = true
	}
	return false
}

// unread makes next give the current row again.
func (t *table) unread() { t.held = true }

// takeRow splits the current line into cells, and reports whether it is a row.
func (t *table) takeRow() bool {
	if isRule(t.line) {
		return false
	}
	if open := t.split(t.line); open && !t.oneLine {
		t.joinLines()
	}
	return t.err == nil && slices.ContainsFunc(t.cells, func(c tableCell) bool { return len(c.text) > 0 })
}

// isRule reports whether a line is empty, bare separators, a drawn line or a code fence.
func isRule(line []byte) bool {
	for _, c := range line {
		if strings.IndexByte(" \t,;|-=+:\x00\x1a", c) < 0 {
			return bytes.HasPrefix(line, []byte("```"))
		}
	}
	return true
}

// joinLines completes a row in which a quoted cell holds line breaks.
func (t *table) joinLines() {
	const mostLines = 100
	first := t.lineNumber
	t.joined = append(t.joined[:0], t.line...)
	for t.lineNumber-first < mostLines && len(t.joined) <= maxLine && t.scan() {
		t.joined = append(append(t.joined, '\n'), t.line...)
		if open := t.split(t.joined); !open {
			return
		}
	}
	if t.err == nil {
		t.err = t.in.fail(first, "a quote opens a cell and nothing closes it", "close the quote, or export the table again")
	}
}

// split fills t.cells from row, and reports whether a quote was left open.
func (t *table) split(row []byte) (open bool) {
	t.row, t.cells, t.unescaped = row, t.cells[:0], t.unescaped[:0]
	for start := 0; start <= len(row) && len(t.cells) <= maxHeaderLine; { // no header has more
		from := start
		for from < len(row) && row[from] == ' ' {
			from++
		}
		end := t.cellEnd(from)
		text := trimPadding(row[from:end])
		if len(text) > 0 && text[0] == '"' {
			opening := from + bytes.IndexByte(row[from:], '"')
			closing := closingQuote(row, opening)
			if closing < 0 {
				open = true
			} else if after := t.cellEnd(closing); len(trimPadding(row[closing+1:after])) == 0 {
				text, end = trimPadding(t.unescape(row[opening+1:closing])), after
			}
		}
		t.cells = append(t.cells, tableCell{text, start, end})
		start = end + 1
	}
	if t.separator == alignedColumns {
		t.cells = slices.DeleteFunc(t.cells, func(c tableCell) bool { return len(c.text) == 0 })
	}
	return open
}

// cellEnd returns where the first separator at or after from is, or the row's length.
func (t *table) cellEnd(from int) int {
	var i int
	if t.separator == alignedColumns {
		i = bytes.Index(t.row[from:], []byte("  "))
	} else {
		i = bytes.IndexByte(t.row[from:], t.separator)
	}
	if i < 0 {
		return len(t.row)
	}
	return from + i
}

// closingQuote returns where the quote that is not doubled is, or -1.
func closingQuote(row []byte, opening int) int {
	for i := opening + 1; i < len(row); i++ {
		if row[i] != '"' {
			continue
		}
		if i+1 == len(row) || row[i+1] != '"' {
			return i
		}
		i++
	}
	return -1
}

func (t *table) unescape(text []byte) []byte {
	if bytes.IndexByte(text, '"') < 0 {
		return text
	}
	start := len(t.unescaped)
	for i := 0; i < len(text); i++ {
		if t.unescaped = append(t.unescaped, text[i]); text[i] == '"' {
			i++
		}
	}
	return t.unescaped[start:]
}

func trimPadding(text []byte) []byte {
	return bytes.TrimSpace(bytes.TrimRight(text, "\x00"))
}

// cell returns the row's text in a column: nil for column -1 or beyond the row's end.
// It is valid until the next row.
func (t *table) cell(column int) []byte {
	if column < 0 || column >= len(t.cells) {
		return nil
	}
	return t.cells[column].text
}

// text is cell as a string.
func (t *table) text(column int) string { return string(t.cell(column)) }

func (t *table) texts() []string {
	texts := make([]string, len(t.cells))
	for i := range texts {
		texts[i] = t.text(i)
	}
	return texts
}

// width counts the row's cells up to the last that is not empty.
func (t *table) width() int {
	n := len(t.cells)
	for n > 0 && len(t.cells[n-1].text) == 0 {
		n--
	}
	return n
}

// checkWidth fails for a row whose cells cannot be under their own columns.
func (t *table) checkWidth() error {
	switch {
	case t.width() > len(t.names) && len(t.cells) > t.span:
		return t.fail(fmt.Sprintf("the row has %d cells and the header %d: %s", t.width(), len(t.names), diag.Quote(t.row)),
			"put quotes around a name or number that holds the separator")
	case len(t.cells) < len(t.names) && (t.unended || t.separator == alignedColumns):
		return t.fail(fmt.Sprintf("the row has only %d of %d cells: %s", len(t.cells), len(t.names), diag.Quote(t.row)),
			"check that the file is whole, and that every cell is filled")
	}
	return nil
}

// warn notes something about the table, once.
func (t *table) warn(warning string) { t.warnings = withWarning(t.warnings, warning) }
