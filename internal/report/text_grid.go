package report

import (
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// A gridColumn says how to lay out one column of a terminal table.
type gridColumn struct {
	align tw.Align
	tight bool // one space parts it from the column before, not columnGap
}

const columnGap = 2

// drawGrid lays out cells in columns without borders, and returns one line for each row. Every
// terminal table is drawn here. Each row must have one cell for each column.
//
// It avoids these defaults and faults of tablewriter:
//   - Headers are rewritten ("µs" becomes "ΜS"), so a header is passed as an ordinary row.
//   - Widths depend on the locale, and those of tabs on the environment, so the locale is switched
//     off and safe.Line replaces tabs. It also replaces newlines, which would add lines.
//   - A column without an alignment is centred, so every column gets one.
//   - Padding of more than one character is repeated until it truncates the cell, so a gap is made
//     of one space on each side.
//   - Render does not report a failed write, so it writes to memory.
func drawGrid(columns []gridColumn, rows [][]string) ([]string, error) {
	lines := make([]string, len(rows))
	if len(columns) == 0 {
		return lines, nil
	}
	padding := make([]tw.Padding, len(columns))
	for i := 1; i < len(columns); i++ {
		padding[i-1].Right, padding[i].Left = ifElse(columns[i].tight, "", " "), " "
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
		tablewriter.WithAlignment(slice.Map(columns, func(c gridColumn) tw.Align { return c.align })),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithRowPaddingPerColumn(padding),
	)
	if err := t.Bulk(slice.Map(rows, func(cells []string) []string { return slice.Map(cells, safe.Line) })); err != nil {
		return lines, err
	}
	err := t.Render()
	copy(lines, strings.Split(out.String(), "\n"))
	return slice.Map(lines, func(line string) string { return strings.TrimRight(line, " ") }), err
}
