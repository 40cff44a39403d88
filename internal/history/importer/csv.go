package importer

import (
	"bytes"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var requiredColumns = []string{"commit", "name", "value", "unit"}

func isHeader(h table.Header) bool { return h.Has(requiredColumns...) }

func hasCSVHeader(in *source.Input) bool { return table.HasHeader(in, isHeader) }

// readCSV reads a row for each measurement. The rows of each name are oldest first.
func readCSV(in *source.Input, c *collector) error {
	t, err := table.Open(in, isHeader, formatsCure)
	if err != nil {
		return err
	}
	commit, name, value, unit, better := t.Column("commit"), t.Column("name"), t.Column("value"), t.Column("unit"), t.Column("better")
	directions := map[string]direction{} // by the cell's text
	for t.Next() {
		if t.RepeatsHeader() {
			continue
		}
		if err := t.CheckWidth(); err != nil {
			return err
		}
		for _, column := range [...]int{commit, name} {
			if len(t.Cell(column)) == 0 {
				return t.Fail("column "+diag.Quote(t.Names[column])+" is empty", "give every row a commit and a name")
			}
		}
		if len(t.Cells) <= max(value, unit) { // the value may have slipped into another column
			return t.Fail("the row has too few cells: "+diag.Quote(t.Row), "give every row a commit, a name, a value and a unit, which may be empty")
		}
		way, known := directions[string(t.Cell(better))]
		if !known {
			if way, known = parseDirection(t.Text(better)); !known {
				return t.FailCell(better, "is not a direction", "write higher or lower, or leave it empty")
			}
			directions[t.Text(better)] = way
		}
		at, b := c.commit(t.Cell(commit)), c.benchmark("", t.Cell(name))
		b.order = append(b.order, at)
		if len(t.Cell(value)) == 0 {
			c.empty.add(b.name, c.commits[at].ID)
			continue
		}
		v, err := t.Number(value)
		if err != nil {
			failure := diag.AsError(err)
			if strings.Contains(failure.Cure, source.RecordAgain) { // the past cannot be recorded again
				failure.Cure = "write a number that is not negative, or leave the cell empty"
			}
			return failure
		}
		c.add(b, at, t.LineNumber, v, t.Cell(unit), way)
	}
	c.notes = append(c.notes, t.Warnings...)
	return t.Err
}

// parseDirection reads a cell of the column "better", such as "higher" or "Smaller is better".
func parseDirection(text string) (direction, bool) {
	switch strings.TrimSuffix(strings.TrimSuffix(textscan.Key(text), "better"), "is") {
	case "higher", "high", "bigger", "larger", "greater", "more", "up", "max", "maximize", "increase":
		return direction{trace.Higher, true}, true
	case "lower", "low", "smaller", "less", "fewer", "down", "min", "minimize", "decrease":
		return direction{trace.Lower, true}, true
	}
	return direction{}, text == ""
}

// explain says why a file is in neither format.
func explain(in *source.Input) error {
	if bytes.Contains(in.Head, []byte("o\x00m\x00m\x00i\x00t")) {
		return in.Fail(0, "the file is UTF-16 without a byte-order mark", "save it as UTF-8")
	}
	if in.Binary {
		return in.Fail(0, "the file is not text", formatsCure)
	}
	if h, ok := table.GuessHeader(in); ok {
		missing := slice.Where(requiredColumns, func(key string) bool { return !h.Has(key) })
		if len(missing) > 0 {
			return in.Fail(0, "the table has no column "+strings.Join(slice.Map(missing, diag.Quote[string]), " or ")+"; "+h.DescribeColumns(), formatsCure)
		}
	}
	return in.Fail(0, "the file is neither a data.js nor a table with a header", formatsCure)
}
