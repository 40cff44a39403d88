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

// leastNameWidth is the least that a long name is cut to so as to share a line with its figures.
const leastNameWidth = 32

// table writes the most compact layout that fits: a line for each row; else each name above its
// figures; else the figures' small print on a line of its own too; else running text.
func (s *screen) table(t table, most int) {
	g := t.take(most, s.Width)
	indent := 0
	if slices.ContainsFunc(g.rows, func(row entry) bool { return marks[row.tone] != "" }) {
		indent = len("FAIL ")
	}
	figures := s.align(g, false)
	if spare := s.Width - indent - widest(figures); spare >= min(leastNameWidth, widest(namesOf(g))) {
		if beside := t.take(most, max(spare, leastNameWidth)); widest(namesOf(beside)) <= spare {
			s.namesBeside(beside, figures, indent)
			return
		}
	}
	indent = max(indent, 2)
	if indent+widest(figures) > s.Width {
		figures = s.align(g, true)
	}
	s.namesAbove(t.take(most, s.Width-indent), figures, indent)
}

// namesOf returns the first column, with its header.
func namesOf(g grid) []string {
	names := []string{g.header[0]}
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

func (s *screen) namesBeside(g grid, figures []string, indent int) {
	names := namesOf(g)
	columns := widest(names)
	s.line(padded("", indent)+padded(names[0], columns)+figures[0], faint)
	for i, row := range g.rows {
		s.line(padded(marks[row.tone], indent)+padded(names[i+1], columns)+figures[i+1], colours[row.tone])
		s.note(row.note.String(), indent+2)
	}
	s.note(g.cut, 0)
}

func (s *screen) namesAbove(g grid, figures []string, indent int) {
	margin := padded("", indent)
	aligned := indent+widest(figures) <= s.Width
	if aligned {
		s.line(margin+figures[0], faint)
	}
	linesEach := (len(figures) - 1) / max(1, len(g.rows))
	for i, row := range g.rows {
		name, note := row.text.String(), row.note.String()
		if both := name + " (" + note + ")"; note != "" && indent+width(both) <= min(s.Width, widestProse) {
			name, note = both, ""
		}
		s.wrapped(padded(marks[row.tone], pick(indent > 2, indent, 0)), name, colours[row.tone]+bright)
		s.note(note, indent)
		if !aligned {
			s.wrapped(margin, runningText(g.header[1:], row.cells), "")
			continue
		}
		for j, text := range figures[1+i*linesEach:][:linesEach] {
			if strings.TrimSpace(text) != "" {
				s.line(margin+text, pick(j > 0, faint, ""))
			}
		}
	}
	s.note(g.cut, 0)
}

func (s *screen) note(text string, indent int) {
	if text != "" {
		s.wrapped(padded("", indent), text, faint)
	}
}

func runningText(header []string, cells []cell) string {
	var parts []string
	for i, c := range cells {
		if c.main != "" {
			parts = append(parts, header[i]+" "+c.main+inBrackets(c.sub))
		}
	}
	return safe.Line(strings.Join(parts, "; "))
}

// align returns the header's line and then each row's figures, in columns. The small print stands
// beside its figure, or on a second line for each row.
func (s *screen) align(g grid, twoLines bool) []string {
	matrix := make([][]string, 1+len(g.rows)*pick(twoLines, 2, 1))
	var alignments tw.Alignment
	for column, title := range g.header[1:] {
		beside := !twoLines && slices.ContainsFunc(g.rows, func(row entry) bool { return row.cells[column].sub != "" })
		put := func(at int, main, sub string) {
			matrix[at] = append(matrix[at], " "+safe.Line(main))
			if beside {
				matrix[at] = append(matrix[at], sub)
			}
		}
		put(0, title, "")
		for i, row := range g.rows {
			if c := row.cells[column]; twoLines {
				put(1+2*i, c.main, "")
				put(2+2*i, c.sub, "")
			} else {
				put(1+i, c.main, c.sub)
			}
		}
		if alignments = append(alignments, tw.AlignRight); beside {
			alignments = append(alignments, tw.AlignLeft)
		}
	}
	lines, err := tabulate(matrix, alignments)
	s.err = cmp.Or(s.err, err)
	return lines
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
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines, err
}
