package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// How far a long name is cut so as to share a line with its figures. A long table is for scanning,
// so there a line for each row matters more than whole names.
const (
	ampleNameWidth = 56
	leastNameWidth = 36
	longTable      = 20
)

const gutter = "  "

// figures are a table's columns after the first, aligned: the lines of the header and of each row.
type figures struct {
	header []string
	rows   [][]string
	width  int
}

// table writes the most compact layout that fits: a line for each row; else each name above its
// figures; else the figures' small print on a line of its own too; else running text.
func (s *textWriter) table(t table, most int) {
	g := t.take(most, s.Width)
	indent := 0
	if slices.ContainsFunc(g.rows, func(row entry) bool { return marks[row.tone] != "" }) {
		indent = len("FAIL ")
	}
	aligned := s.align(g, false)
	if spare := s.Width - indent - len(gutter) - aligned.width; spare >= min(ifElse(len(g.rows) > longTable, leastNameWidth, ampleNameWidth), widest(namesOf(g))) {
		if beside := t.take(most, spare); widest(namesOf(beside)) <= spare {
			s.namesBeside(beside, aligned, indent)
			return
		}
	}
	if indent+len(gutter)+aligned.width > s.Width {
		aligned = s.align(g, true)
	}
	s.namesAbove(t.take(most, min(s.Width, maxProseWidth)-indent), aligned, indent)
}

// namesOf returns the first column, with its header.
func namesOf(g shownTable) []string {
	names := []string{g.title}
	for _, row := range g.rows {
		names = append(names, row.text.String())
	}
	return names
}

func widest(lines []string) int {
	most := 0
	for _, text := range lines {
		most = max(most, width(text))
	}
	return most
}

func padded(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-width(text)))
}

func (s *textWriter) namesBeside(g shownTable, f figures, indent int) {
	names, notes := namesOf(g), make([]string, len(g.rows))
	for i, row := range g.rows {
		names[i+1], notes[i] = withNote(row, s.Width-indent-len(gutter)-f.width)
	}
	columns := indent + widest(names) + len(gutter)
	for i, text := range f.header {
		s.line(padded(ifElse(i == 0, padded("", indent)+g.title, ""), columns)+text, ansiFaint)
	}
	for i, row := range g.rows {
		s.line(padded(padded(marks[row.tone], indent)+names[i+1], columns)+f.rows[i][0], colours[row.tone])
		s.note(notes[i], indent+len(gutter))
	}
	s.note(g.footnote, 0)
}

func (s *textWriter) namesAbove(g shownTable, f figures, indent int) {
	margin := padded("", min(indent+len(gutter), max(0, s.Width-f.width)))
	fits := f.width <= s.Width
	for _, text := range ifElse(fits, f.header, nil) {
		s.line(margin+text, ansiFaint)
	}
	for i, row := range g.rows {
		name, note := withNote(row, min(s.Width, maxProseWidth)-indent)
		s.wrapped(padded(marks[row.tone], indent), name, colours[row.tone]+ansiBold)
		s.note(note, indent+len(gutter))
		if !fits {
			s.wrapped(padded("", indent+len(gutter)), runningText(g, i), "")
			continue
		}
		for j, text := range f.rows[i] {
			s.line(margin+text, ifElse(j > 0, ansiFaint, ""))
		}
	}
	s.note(g.footnote, 0)
}

// withNote returns a row's name and its note, which joins the name if both fit the columns.
func withNote(row entry, columns int) (name, note string) {
	name, note = row.text.String(), row.note.String()
	if both := name + inBrackets(note); width(both) <= columns {
		return both, ""
	}
	return name, note
}

func (s *textWriter) note(text string, indent int) {
	if text != "" {
		s.wrapped(padded("", indent), text, ansiFaint)
	}
}

func runningText(g shownTable, row int) string {
	var parts []string
	for i, c := range g.rows[row].cells {
		if head := g.header[i]; c.figure != "" {
			c.unit += head.unit
			parts = append(parts, head.figure+" "+c.text()+inBrackets(c.sub+head.sub))
		}
	}
	return safe.Line(strings.Join(parts, "; "))
}

// align sets the figures in columns. Their small print stands beside them, or on a second line.
func (s *textWriter) align(g shownTable, twoLines bool) figures {
	// The header and each row get two lines here, and a second line that stays empty is dropped.
	matrix := make([][]string, 2+2*len(g.rows))
	var alignments tw.Alignment
	for column, head := range g.header {
		beside := !twoLines && slices.ContainsFunc(g.rows, func(row entry) bool { return row.cells[column].sub != "" })
		put := func(at int, main, sub string) {
			matrix[at] = append(matrix[at], " "+safe.Line(main))
			if beside {
				matrix[at] = append(matrix[at], strings.TrimSpace(inBrackets(sub)))
			}
		}
		put(0, head.figure, "")
		put(1, head.caption(), "")
		for i, row := range g.rows {
			c := row.cells[column]
			put(2+2*i, c.text(), c.sub)
			put(3+2*i, ifElse(twoLines, c.sub, ""), "")
		}
		if alignments = append(alignments, tw.AlignRight); beside {
			alignments = append(alignments, tw.AlignLeft)
		}
	}
	lines, err := tabulate(matrix, alignments)
	s.err = cmp.Or(s.err, err)
	var pairs [][]string
	for pair := range slices.Chunk(lines, 2) {
		pairs = append(pairs, pair[:ifElse(pair[1] == "", 1, 2)])
	}
	return figures{pairs[0], pairs[1:], widest(lines)}
}

// tabulate returns one line for each row of the matrix, with a space before each cell and no borders.
func tabulate(matrix [][]string, alignments tw.Alignment) ([]string, error) {
	lines := make([]string, len(matrix))
	if len(alignments) == 0 {
		return lines, nil
	}
	var out strings.Builder
	t := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Lines: tw.LinesNone, Separators: tw.SeparatorsNone},
		})),
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithAlignment(alignments),
		tablewriter.WithPadding(tw.Padding{Left: " ", Overwrite: true}),
	)
	if err := t.Bulk(matrix); err != nil {
		return lines, err
	}
	err := t.Render()
	copy(lines, strings.Split(out.String(), "\n"))
	for i := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(lines[i], gutter), " ")
	}
	return lines, err
}
