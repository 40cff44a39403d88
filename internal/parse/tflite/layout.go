package tflite

import (
	"encoding/csv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// A row is matched by a pattern, because it cannot be split: types and names hold spaces and commas, the
// CSV form quotes nothing, and a terminal turns the other form's tabs into spaces. The two percentages
// anchor the numbers, which are: [start,] first, average, %, cdf%, memory, calls.
const (
	gapExpr     = `[\s,]+`
	numberExpr  = `-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?`
	percentExpr = `(?:(` + numberExpr + `)|-?nan) ?%`
	tailExpr    = gapExpr + numberExpr + gapExpr + `(` + numberExpr + `)` + gapExpr + percentExpr + gapExpr + percentExpr +
		gapExpr + numberExpr + gapExpr + `(\d+)` + gapExpr + `(\S.*?)\s*$`
)

var (
	rowPattern          = lazy.Regexp(`^\s*(.*?)` + tailExpr)
	rowWithStartPattern = lazy.Regexp(`^\s*(.*?)` + gapExpr + numberExpr + tailExpr)
	decimalComma        = lazy.Regexp(`^\s*-?\d+,\d+(?:[eE][-+]?\d+)? ?%?\s*$`)
)

// layout is how the rows of a table are written.
type layout struct {
	pattern   lazy.Pattern
	separator rune // 0 if there are only spaces
}

// layoutOf returns the layout of the rows under a header, or nil for an unknown header.
func layoutOf(header string) *layout {
	const columns = "firstavgmspctcdfpctmemkbtimescalledname"
	l := &layout{}
	switch key := textscan.Key(header); {
	case strings.HasSuffix(key, "nodetype"+columns):
		l.pattern = rowPattern
	case strings.HasSuffix(key, "nodetypestart"+columns):
		l.pattern = rowWithStartPattern
	default:
		return nil
	}
	for _, separator := range "\t,;|" {
		if strings.ContainsRune(header, separator) {
			l.separator = separator
		}
	}
	return l
}

// restore undoes what a spreadsheet does to a row: quotes, another separator, decimal commas and empty cells at
// the ends. A spreadsheet also splits a type at its commas, so the cells are joined with commas again.
func (l *layout) restore(line string) string {
	if l.separator == 0 {
		return line
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.LazyQuotes = l.separator, true
	cells, err := reader.Read()
	if err != nil {
		return line
	}
	for i, cell := range cells {
		if decimalComma().MatchString(cell) {
			cells[i] = strings.Replace(cell, ",", ".", 1)
		} else if strings.HasPrefix(cell, "  ") {
			cells[i] = " " + strings.TrimLeft(cell, " ")
		}
	}
	return strings.Trim(strings.Join(cells, ","), ", ")
}

// isBlank reports whether a line has nothing but separators, empty quoted cells or a rule.
func isBlank(line string) bool { return table.IsBlankOrRule([]byte(strings.ReplaceAll(line, `"`, ""))) }
