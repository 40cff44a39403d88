// Package report renders a comparison or an inspection. It decides nothing: every verdict, level
// and figure is read from what compare made.
//
// The reports for people are made in two steps. An outline arranges the result as a document of
// paragraphs, lists, tables and folds; a writer sets that document as markdown or for a terminal.
// So both say the same, and only the two writers need to know how to keep untrusted text inert.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// A document is a report before it is given a form.
type document struct {
	tone   tone
	title  Phrase
	blocks []block
}

// A block is a paragraph, a command, a list, a table, a fold or a reference.
type block any

type paragraph struct {
	text  Phrase
	aside bool // small print
}

// A command is a line for the reader to copy into a shell.
type command string

// A list is made on demand, so that a long one costs only the items that are shown.
type list struct {
	count int
	item  func(i int) entry
}

// An entry is a list's item or a table's row.
type entry struct {
	tone   tone
	text   Phrase // for a row, what it is
	note   Phrase // small print about it
	detail Phrase // more small print, for which a terminal has no room
	cells  []cell // a row's figures, one for each column after the first
}

// A cell is a figure with its unit and its small print.
type cell struct {
	figure, unit, sub string
	bold            bool
	bar               float64 // the figure's size against the largest in its column; 0 for no bar
}

func (c cell) text() string { return strings.TrimSpace(c.figure + " " + c.unit) }

// caption is the small print under a column's title: "µs, n=27".
func (c cell) caption() string { return strings.Trim(c.unit+", "+c.sub, ", ") }

// A table is made on demand, like a list.
type table struct {
	header []string
	count  int
	footnote   string
	// firstRows returns the first n rows, with names of at most nameWidth characters.
	firstRows func(n, nameWidth int) []entry
	// omitted says what the rows from n on amount to.
	omitted func(n int) string
}

// A fold is a section that the reader opens if they want it.
type fold struct {
	title  string // our own words and numbers only
	blocks []block
	// urgent marks a fold about rows that got worse, which is the last to be shortened.
	urgent bool
}

// A reference is blocks that a terminal, which cannot fold anything, leaves out.
type markdownOnly []block

// A tone is how good or bad a thing is. The writers show it as an icon or a word.
type tone int

const (
	toneNeutral tone = iota
	toneGood
	toneNote
	toneWarning
	toneFailure
	toneError
	toneAccepted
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

// take returns at most n items, and then one that counts the rest.
func (l list) take(n int) []entry {
	var items []entry
	for i := range min(n, l.count) {
		items = append(items, l.item(i))
	}
	if n < l.count {
		items = append(items, entry{text: plainf("… %s more not shown; %s", grouped(l.count-n), seeJSON)})
	}
	return items
}

const seeJSON = "the JSON report has them all."

// A grid is the part of a table that is shown. It has no empty column, and says once what all of
// its rows would repeat.
type shownTable struct {
	title  string // of the first column
	header []cell
	rows   []entry
	footnote   string
}

func (t table) take(n, nameWidth int) shownTable {
	n = min(n, t.count)
	g := shownTable{title: t.header[0], rows: t.firstRows(n, nameWidth), footnote: strings.TrimSpace(t.footnote)}
	for _, title := range t.header[1:] {
		column := len(g.header)
		if !slices.ContainsFunc(g.rows, func(row entry) bool { return row.cells[column] != cell{} }) {
			for i, row := range g.rows {
				g.rows[i].cells = slices.Delete(row.cells, column, column+1)
			}
			continue
		}
		head := cell{figure: title, unit: g.extractCommon(column, func(c *cell) *string { return &c.unit })}
		if strings.HasPrefix(g.rows[0].cells[column].sub, countPrefix) {
			head.sub = g.extractCommon(column, func(c *cell) *string { return &c.sub })
		}
		g.header = append(g.header, head)
	}
	if n < t.count {
		g.footnote = strings.TrimSpace(fmt.Sprintf("%s Not shown: %s; %s", g.footnote, t.omitted(n), seeJSON))
	}
	return g
}

// extractCommon takes a field out of a column's cells and returns it, if all that have a figure agree on it.
func (g shownTable) extractCommon(column int, field func(*cell) *string) string {
	var values []string
	for _, row := range g.rows {
		if c := &row.cells[column]; c.figure != "" {
			values = append(values, *field(c))
		}
	}
	if values = slices.Compact(values); len(values) != 1 {
		return ""
	}
	for _, row := range g.rows {
		*field(&row.cells[column]) = ""
	}
	return values[0]
}
