package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// tableHeader is the row that names a table's columns.
type tableHeader struct {
	names []string // as written, without quotes and padding
	keys  []string // the names through headerKey
	span  int      // its cells, with the empty ones at the end
}

func newTableHeader(names []string) tableHeader {
	span := len(names)
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	h := tableHeader{names: names, keys: make([]string, len(names)), span: span}
	for i, name := range names {
		h.keys[i] = headerKey(name)
	}
	return h
}

// column returns the index of the column with the first of the keys that the header has, or -1.
func (h tableHeader) column(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(h.keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// has reports whether there is a column for every key.
func (h tableHeader) has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return h.column(key) < 0 })
}

// describeColumns lists the columns for a message.
func (h tableHeader) describeColumns() string {
	const most = 12
	var shown []string
	for _, name := range h.names[:min(len(h.names), most)] {
		shown = append(shown, diag.Quote(name))
	}
	if len(h.names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(h.names)-most))
	}
	return "its columns are " + strings.Join(shown, ", ")
}

// microSigns covers the micro sign, the Greek letter and their capital. They must go before letter
// case changes, which would turn them into each other. It also covers what another encoding makes
// of them, since a "µs" that lost its sign would be seconds.
var microSigns = strings.NewReplacer(
	"\u00b5", "u", "\u03bc", "u", "\u039c", "u", "\xb5", "u", "%", "pct",
	"Âµ", "u", "Î¼", "u", // UTF-8 read as Windows-1252
	"┬╡", "u", "╬╝", "u", "┬Á", "u", "╡", "u", // read in a Windows console's code page
	"??s", "us", "?s", "us", "??S", "us", "?S", "us", "\ufffd\ufffds", "us", "\ufffds", "us", "\ufffdS", "us", // lost
)

// headerKey reduces a column's name to lower-case letters and digits, with "u" for µ and "pct" for
// %: "Avg Time (µs)" and "avg_time_us" are both "avgtimeus".
func headerKey(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r == '%' || r == '?' || r > unicode.MaxASCII }) {
		name = microSigns.Replace(name)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

const (
	maxTitleRows  = 50       // how far down a sniffer looks for a header
	maxHeaderLine = 16 << 10 // anything longer is data
	// alignedColumns, as a separator, stands for two or more spaces.
	alignedColumns = ' '
)

var tableSeparators = []byte{',', ';', '\t', '|', alignedColumns}

// hasHeader reports whether one of the first rows of in.head is a wanted header. It reads nothing.
func (in *input) hasHeader(wanted func(tableHeader) bool) bool {
	return !in.binary && !in.isJSON() && in.headTable().seekHeaderWithin(maxTitleRows, wanted)
}

// openTable reads up to the first wanted header, so that next gives the first row of data.
// The cure is for a file without one, which only --input-format brings to a reader.
func (in *input) openTable(wanted func(tableHeader) bool, cure string) (*table, error) {
	t := in.newTable()
	if t.seekHeader(wanted) {
		return t, nil
	}
	if t.err != nil {
		return nil, t.err
	}
	return nil, in.fail(0, "no row names the columns that this format has", cure)
}

// seekHeader reads on to the next wanted header and makes it the table's. It reports whether
// there was one.
func (t *table) seekHeader(wanted func(tableHeader) bool) bool {
	return t.seekHeaderWithin(-1, wanted)
}

// seekHeaderWithin gives up after so many lines that are not empty, or never for a negative number.
func (t *table) seekHeaderWithin(lines int, wanted func(tableHeader) bool) bool {
	for lines != 0 && t.scan() {
		if t.takeHeader(wanted) {
			return true
		}
		if !isRule(t.line) {
			lines--
		}
	}
	return false
}

// takeHeader makes the current line the header if it is a wanted one. Of the separators that make
// it so, the one that gives the most columns is the table's; spaces come last, as they may be padding.
func (t *table) takeHeader(wanted func(tableHeader) bool) bool {
	if len(t.line) > maxHeaderLine {
		return false
	}
	var best tableHeader
	separator := t.separator
	for _, t.separator = range t.candidateSeparators() {
		if bytes.IndexByte(t.line, t.separator) < 0 || t.separator == alignedColumns && best.names != nil {
			continue
		}
		if t.split(t.line); t.isSurelyData() {
			continue
		}
		if h := newTableHeader(t.texts()); len(h.names) > max(1, len(best.names)) && wanted(h) {
			best, separator = h, t.separator
		}
	}
	if t.separator = separator; best.names == nil {
		return false
	}
	t.setHeader(best)
	return true
}

// isSurelyData spares every format's sniffer from studying all the first rows of another's file.
// A row with a number in it can be a header, but not after several such rows.
func (t *table) isSurelyData() bool {
	const benefitOfDoubt = 8
	if !slices.ContainsFunc(t.cells, func(c tableCell) bool { return len(c.text) > 0 && len(bytes.TrimLeft(c.text, "0123456789.")) == 0 }) {
		return false
	}
	t.numericRows++
	return t.numericRows > benefitOfDoubt
}

// candidateSeparators notes the "sep=;" line by which a file tells Excel its separator.
func (t *table) candidateSeparators() []byte {
	line := bytes.TrimLeft(t.line, `" `)
	if len(line) > 4 && bytes.EqualFold(line[:4], []byte("sep=")) && strings.IndexByte(",;|:~^!#@", line[4]) >= 0 {
		t.declared = line[4]
	}
	if t.declared != 0 {
		return append([]byte{t.declared}, tableSeparators...)
	}
	return tableSeparators
}

// setHeader names the columns of the rows after the current line.
func (t *table) setHeader(h tableHeader) {
	t.tableHeader, t.headerLine, t.marks = h, t.lineNumber, nil
}

// joinHeader completes the header with the current row: its units, or the columns under its groups.
func (t *table) joinHeader(join func(above, below string) string) {
	names := make([]string, max(t.span, t.width()))
	copy(names, t.names)
	for i := range names {
		names[i] = strings.TrimSpace(join(names[i], t.text(i)))
	}
	t.setHeader(newTableHeader(names))
}

// hasNumber reports whether any cell of the row is a number.
func (t *table) hasNumber() bool {
	return slices.ContainsFunc(t.cells, func(c tableCell) bool {
		text, _ := cutUnit(c.text)
		return readNumber(text).marks != 0
	})
}

// isHeader reports whether the row repeats the header, as where two files were joined.
func (t *table) isHeader() bool {
	for i, name := range t.names {
		if !bytes.EqualFold(t.cell(i), []byte(name)) {
			return false
		}
	}
	return true
}
