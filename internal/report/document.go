package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// A document is the content of a report, independent of the output format.
type document struct {
	tone   tone
	title  Phrase
	blocks []block
}

// A block is a paragraph, a command, a list, a table, a fold, a section, caseSections or a
// markdownOnly. Writers skip a nil one.
type block any

// A paragraph is a block of text. Writers skip an empty one.
type paragraph struct {
	text Phrase
	role paragraphRole
}

type paragraphRole int

const (
	bodyText   paragraphRole = iota
	heading                  // the title of the blocks that follow
	leadIn                   // a sentence that introduces the next block
	smallPrint               // background that most readers can skip
)

func headingf(format string, args ...any) paragraph {
	return paragraph{boldf(format, args...), heading}
}

// A command is a line for the reader to copy into a shell.
type command string

// A list builds its items on demand, so that a long one costs only the items that are shown.
type list struct {
	count int
	item  func(i int) entry
}

// An entry is a list's item or a table's row.
type entry struct {
	tone   tone
	text   Phrase // the item's text, or the row's name
	note   Phrase // small print about the row
	detail Phrase // more small print, which only markdown has room for
	result Phrase // a few words after the figures, in a table that has a column for them
	cells  []cell // the row's figures, one for each column after the first
}

// A cell is a figure in a table, or the title of a column of figures.
type cell struct {
	figure, unit string
	interval     string // the figure's confidence interval, if any
	samples      int    // how many samples the figure comes from; 0 if unknown
	bold         bool
	bar          float64 // the figure as a fraction of the largest in its column; 0 for no bar
}

// text is the figure with its unit.
func (c cell) text() string { return strings.TrimSpace(c.figure + " " + c.unit) }

// note is the small print that goes with the figure: "n=27", or the interval.
func (c cell) note() string {
	if c.samples > 0 {
		return "n=" + number.Int(c.samples)
	}
	return c.interval
}

// caption is the small print under a column's title: "µs, n=27".
func (c cell) caption() string { return strings.Trim(c.unit+", "+c.note(), ", ") }

// A table builds its rows on demand, like a list.
type table struct {
	header   []string
	result   string // the title of a last column of words; empty for none
	count    int
	footnote string
	// firstRows returns the first n rows, with names of at most nameWidth characters.
	firstRows func(n, nameWidth int) []entry
	// omitted describes the rows from index n on: "12 operators (3 failing)".
	omitted func(n int) string
}

// A fold is a collapsible section. Its title and contents are written without escaping, so they
// must hold only our own words and numbers.
type fold struct {
	title    string
	contents string // what it holds, such as "3 operators, 1 kernel"; may be empty
	blocks   []block
	// urgent marks a fold of rows that fail or warn. It is the last to be shortened.
	urgent bool
	// maxRows, unless 0, limits its tables and lists even where there is room for more.
	maxRows int
}

// label is "Improved: 3 operators".
func (f fold) label() string { return f.title + ifElse(f.contents == "", "", ": "+f.contents) }

// A section is the part of a report on one job or one case.
type section struct {
	tone      tone
	title     Phrase
	collapsed bool // it passed, and its title is only its name
	blocks    []block
}

// caseSections holds the sections of the worst of a number of cases.
type caseSections struct {
	sections []section
	cases    int
}

// take returns the first sections that the limits allow, and a note that counts the other cases.
func (c caseSections) take(limits rowLimits) ([]section, paragraph) {
	var shown []section
	for _, s := range c.sections {
		if ifElse(s.collapsed, limits.folded > 0, len(shown) < limits.main/2) {
			shown = append(shown, s)
		}
	}
	if len(shown) == c.cases {
		return shown, paragraph{}
	}
	return shown, paragraph{plainf("Not shown: the details of %s; %s", number.Count(c.cases-len(shown), "case"), seeJSON), smallPrint}
}

// markdownOnly holds blocks that the text report leaves out, because a terminal cannot collapse them.
type markdownOnly []block

// A tone is how good or bad something is. The writers show it as an icon, a word or a colour.
type tone int

const (
	toneNeutral tone = iota
	toneGood
	toneNote
	toneWarning
	toneFailure
	toneError    // the sides could not be compared
	toneAccepted // a label let a failure through
)

func toneOf(level result.Level) tone {
	switch level {
	case result.Fail:
		return toneFailure
	case result.Warn:
		return toneWarning
	case result.Note:
		return toneNote
	default:
		return toneNeutral
	}
}

func sentenceList(t tone, texts []string) list {
	return list{len(texts), func(i int) entry { return entry{tone: t, text: sentence(texts[i])} }}
}

// rowLimits are the most rows or items that a table or a list may show, depending on where it is.
type rowLimits struct {
	main   int // outside any fold
	urgent int // in an urgent fold
	folded int // in any other fold
}

func (l rowLimits) inside(f fold) int {
	limit := ifElse(f.urgent, l.urgent, l.folded)
	return min(limit, cmp.Or(f.maxRows, limit))
}

// take returns the first n items and, if there are more, a last item that counts them.
func (l list) take(n int) []entry {
	var items []entry
	for i := range min(n, l.count) {
		items = append(items, l.item(i))
	}
	if n < l.count {
		items = append(items, entry{text: plainf("… %s more not shown; %s", number.Int(l.count-n), seeJSON)})
	}
	return items
}

const seeJSON = "the JSON report has them all."

// A shownTable is the part of a table that a report shows. Empty columns are removed, and a unit or
// a sample count that a whole column shares is moved to its header.
type shownTable struct {
	title    string // of the first column
	header   []cell // of the columns of figures
	result   string // the title of a last column of words; empty for none
	rows     []entry
	footnote string
}

// take returns the first n rows, with a footnote about the rest.
func (t table) take(n, nameWidth int) shownTable {
	n = min(n, t.count)
	shown := shownTable{title: t.header[0], result: t.result, rows: t.firstRows(n, nameWidth), footnote: strings.TrimSpace(t.footnote)}
	rows := shown.rows
	for _, title := range t.header[1:] {
		column := len(shown.header)
		if !slices.ContainsFunc(rows, func(row entry) bool { return row.cells[column] != cell{} }) {
			for i, row := range rows {
				rows[i].cells = slices.Delete(row.cells, column, column+1)
			}
			continue
		}
		head := cell{figure: title, unit: extractCommon(rows, column, func(c *cell) *string { return &c.unit })}
		if rows[0].cells[column].samples > 0 {
			head.samples = extractCommon(rows, column, func(c *cell) *int { return &c.samples })
		}
		shown.header = append(shown.header, head)
	}
	if n < t.count {
		shown.footnote = strings.TrimSpace(fmt.Sprintf("%s Not shown: %s; %s", shown.footnote, t.omitted(n), seeJSON))
	}
	return shown
}

// extractCommon clears a field in a column's cells and returns its value, if all the cells that have
// a figure agree on it. Otherwise it changes nothing and returns the zero value.
func extractCommon[T comparable](rows []entry, column int, field func(*cell) *T) T {
	var zero T
	var values []T
	for _, row := range rows {
		if c := &row.cells[column]; c.figure != "" {
			values = append(values, *field(c))
		}
	}
	if values = slices.Compact(values); len(values) != 1 {
		return zero
	}
	for _, row := range rows {
		*field(&row.cells[column]) = zero
	}
	return values[0]
}
