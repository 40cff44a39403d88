package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// A name shares a line with its figures only if it gets this many columns, or all that it needs.
// A long table is for scanning, so there one line for each row matters more than whole names.
const (
	minNameWidth            = 56
	minNameWidthInLongTable = 36
	longTableRows           = 20
)

// table writes a table in the first of these layouts that fits the terminal:
//
//  1. one line for each row;
//  2. each name on a line above its figures;
//  3. the same, with the figures' notes on a third line;
//  4. each name above its figures as running text.
func (w *textWriter) table(t table, maxRows int) {
	shown := t.take(maxRows, w.Width)
	indent := 0 // the width of the marks, if any row has one
	if slices.ContainsFunc(shown.rows, func(row entry) bool { return marks[row.tone] != "" }) {
		indent = len(marks[toneFailure]) + 1
	}
	figures := figureGridOf(shown, false)
	lines := w.draw(figures)
	nameWidth := w.Width - indent - columnGap - maxWidth(lines)
	needed := ifElse(len(shown.rows) > longTableRows, minNameWidthInLongTable, minNameWidth)
	if nameWidth >= min(needed, widestName(shown)) {
		if shortened := t.take(maxRows, nameWidth); widestName(shortened) <= nameWidth {
			w.namesBeside(shortened, figures, indent, nameWidth)
			return
		}
	}
	if nameWidth < 0 {
		figures = figureGridOf(shown, true)
		lines = w.draw(figures)
	}
	w.namesAbove(t.take(maxRows, w.proseWidth()-indent), figures, lines, indent)
}

func widestName(t shownTable) int {
	widest := width(t.title)
	for _, row := range t.rows {
		widest = max(widest, width(row.text.String()))
	}
	return widest
}

// A grid is a table as the cells that drawGrid takes. The header or a row may take two lines.
type grid struct {
	columns []gridColumn
	lines   []gridLine
}

type gridLine struct {
	row    int  // an index into the table's rows, or headerRow
	second bool // it holds the small print for the line above
	cells  []string
}

const headerRow = -1

func (w *textWriter) draw(g grid) []string {
	lines, err := drawGrid(g.columns, slice.Map(g.lines, func(line gridLine) []string { return line.cells }))
	w.err = cmp.Or(w.err, err)
	return lines
}

// figureGridOf returns all of a table's columns but the names. The cells' notes get columns of their
// own or, with notesBelow, lines of their own.
func figureGridOf(t shownTable, notesBelow bool) grid {
	var g grid
	hasNoteColumn := make([]bool, len(t.header))
	for i := range t.header {
		g.columns = append(g.columns, gridColumn{align: tw.AlignRight})
		if !notesBelow && slices.ContainsFunc(t.rows, func(row entry) bool { return row.cells[i].note() != "" }) {
			g.columns, hasNoteColumn[i] = append(g.columns, gridColumn{align: tw.AlignLeft, tight: true}), true
		}
	}
	// addLine adds a line that has a text, and perhaps a note beside it, for each cell.
	addLine := func(row int, second bool, cells []cell, text func(cell) string) {
		line := gridLine{row: row, second: second}
		for i, c := range cells {
			line.cells = append(line.cells, text(c))
			if hasNoteColumn[i] {
				line.cells = append(line.cells, ifElse(row == headerRow, "", strings.TrimSpace(inBrackets(c.note()))))
			}
		}
		if !second || cmp.Or(line.cells...) != "" {
			g.lines = append(g.lines, line)
		}
	}
	addLine(headerRow, false, t.header, func(c cell) string { return c.figure })
	addLine(headerRow, true, t.header, cell.caption)
	for i, row := range t.rows {
		addLine(i, false, row.cells, cell.text)
		if notesBelow {
			addLine(i, true, row.cells, cell.note)
		}
	}
	return g
}

// namesBeside writes one line for each row: its mark, its name and its figures.
func (w *textWriter) namesBeside(t shownTable, figures grid, indent, nameWidth int) {
	first := ifElse(indent > 0, 0, 1) // without marks, their column is left out
	whole := grid{columns: append([]gridColumn{{align: tw.AlignLeft}, {align: tw.AlignLeft, tight: true}}[first:], figures.columns...)}
	notes := make([]string, len(t.rows))
	for _, line := range figures.lines {
		var mark, name string
		switch {
		case line.row != headerRow:
			mark = marks[t.rows[line.row].tone]
			name, notes[line.row] = nameAndNote(t.rows[line.row], nameWidth)
		case !line.second:
			name = t.title
		}
		line.cells = append([]string{mark, name}[first:], line.cells...)
		whole.lines = append(whole.lines, line)
	}
	for i, text := range w.draw(whole) {
		if row := whole.lines[i].row; row == headerRow {
			w.line(text, ansiFaint)
		} else {
			w.line(text, colours[t.rows[row].tone])
			w.note(notes[row], indent+columnGap)
		}
	}
	w.note(t.footnote, 0)
}

// namesAbove writes each row's name, and under it the row's part of the drawn figures.
func (w *textWriter) namesAbove(t shownTable, figures grid, drawn []string, indent int) {
	spare := w.Width - maxWidth(drawn)
	for i, line := range figures.lines {
		startsRow := line.row != headerRow && !line.second
		if startsRow {
			row := t.rows[line.row]
			name, note := nameAndNote(row, w.proseWidth()-indent)
			w.wrapped(fmt.Sprintf("%-*s", indent, marks[row.tone]), name, colours[row.tone]+ansiBold)
			w.note(note, indent+columnGap)
		}
		switch {
		case spare >= 0:
			w.line(spaces(min(indent+columnGap, spare))+drawn[i], ifElse(startsRow, "", ansiFaint))
		case startsRow:
			w.wrapped(spaces(indent+columnGap), runningText(t.header, t.rows[line.row].cells), "")
		}
	}
	w.note(t.footnote, 0)
}

// nameAndNote returns a row's name and its note. If both fit the columns, the name includes the note.
func nameAndNote(row entry, columns int) (name, note string) {
	name, note = row.text.String(), join(" · ", row.note, row.result).String()
	if both := name + inBrackets(note); width(both) <= columns {
		return both, ""
	}
	return name, note
}

// runningText is "Change +31.1% (+27.3 to +35.1%); Time added +61.6 µs".
func runningText(header, cells []cell) string {
	var parts []string
	for i, c := range cells {
		if head := header[i]; c.figure != "" {
			c.unit += head.unit
			parts = append(parts, head.figure+" "+c.text()+inBrackets(c.note()+head.note()))
		}
	}
	return safe.Line(strings.Join(parts, "; "))
}
