// Package report renders a comparison or an inspection. It decides nothing: every verdict, level
// and figure is read from what compare made.
//
// The reports for people are made in two steps. An outline arranges the result as a document of
// paragraphs, lists, tables and folds; a writer sets that document as markdown or for a terminal.
// So both say the same, and only the two writers need to know how to keep untrusted text inert.
package report

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/compare"
)

// A document is a report before it is given a form.
type document struct {
	tone   tone
	title  phrase
	blocks []block
}

// A block is a paragraph, a command, a list, a table or a fold.
type block any

type paragraph struct {
	text  phrase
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
	tone  tone
	text  phrase // for a row, what it is
	note  phrase // small print about it
	cells []cell // a row's figures, one for each column after the first
}

// A cell is a figure and its small print. Both are our own text but for a unit.
type cell struct {
	main, sub string
	strong    bool
}

// A table is made on demand, like a list.
type table struct {
	header []string
	count  int
	// first returns the first n rows, with names of at most nameWidth characters.
	first func(n, nameWidth int) []entry
	// omitted says what the rows from n on amount to.
	omitted func(n int) string
}

// A fold is a section that the reader opens if they want it.
type fold struct {
	title  string // our own words and numbers only
	blocks []block
	// urgent marks a fold about rows that got worse, which is the last to be shortened.
	urgent bool
	// reference marks a fold that a terminal, which cannot fold anything, leaves out.
	reference bool
}

// A tone is how good or bad a thing is. The writers show it as an icon or a word.
type tone int

const (
	neutral tone = iota
	good
	noted
	warning
	failing
	broken
	accepted
)

func toneOf(level compare.Level) tone {
	switch level {
	case compare.Fail:
		return failing
	case compare.Warn:
		return warning
	case compare.Note:
		return noted
	default:
		return neutral
	}
}

func sentences(t tone, texts []string) list {
	return list{len(texts), func(i int) entry { return entry{tone: t, text: sentence(texts[i])} }}
}

// take returns at most n items, and then one that counts the rest.
func (l list) take(n int) []entry {
	var items []entry
	for i := range min(n, l.count) {
		items = append(items, l.item(i))
	}
	if n < l.count {
		items = append(items, entry{text: words("… %s more not shown; %s", grouped(l.count-n), seeJSON)})
	}
	return items
}

const seeJSON = "the JSON report has them all."

// A grid is the part of a table that is shown, without the columns that are empty in it.
type grid struct {
	header []string
	rows   []entry
	cut    string // what was left out, if anything
}

func (t table) take(n, nameWidth int) grid {
	n = min(n, t.count)
	g := grid{header: t.header[:1:1], rows: t.first(n, nameWidth)}
	kept := make([][]cell, n)
	for column, title := range t.header[1:] {
		used := false
		for _, row := range g.rows {
			used = used || row.cells[column] != cell{}
		}
		if !used {
			continue
		}
		g.header = append(g.header, title)
		for i, row := range g.rows {
			kept[i] = append(kept[i], row.cells[column])
		}
	}
	for i := range g.rows {
		g.rows[i].cells = kept[i]
	}
	if n < t.count {
		g.cut = fmt.Sprintf("Not shown: %s; %s", t.omitted(n), seeJSON)
	}
	return g
}
