package qnn

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// parseRow returns the row's event and value. The event is nil for a row that begins another file, and
// the value is negative for an event that has no number.
func (c *csvReader) parseRow() (*event, float64, error) {
	c.findLabelEnd()
	e := c.stream.known[string(c.makeKey(false))]
	if e == nil {
		e = c.stream.known[string(c.makeKey(true))]
	}
	if e == nil {
		var err error
		if e, err = c.newEvent(); e == nil || err != nil {
			return nil, 0, err
		}
	}
	column := c.cellIndex(c.value)
	switch {
	case column >= len(c.Cells):
		return nil, 0, c.badRowError()
	case e.role == roleIgnored || e.role == roleAttribute || e.role == roleLintNote:
		return e, 0, nil
	case !isNumeric(c.Cell(column)) && e.role != roleOperator && e.totalRank() == 0:
		return e, -1, nil
	}
	value, err := c.Number(column)
	return e, value, err
}

func (c *csvReader) badRowError() error {
	return c.Fail("this is not a row of a QNN profile: "+diag.Quote(c.Row), "remove the line, or "+source.RecordAgain)
}

// findLabelEnd finds the label's last cell. A label may hold commas, and neither writer quotes it.
func (c *csvReader) findLabelEnd() {
	for i := c.label; i < len(c.Cells); i++ {
		if text := c.Cell(i); bytes.HasSuffix(text, []byte(" (cycles)")) && bytes.Contains(text, []byte("OpId_")) {
			c.labelEnd = i
			return
		}
	}
	if c.label == len(c.Names)-1 {
		c.labelEnd = max(c.label, c.Width()-1)
	} else {
		c.labelEnd = c.label + max(0, len(c.Cells)-c.PaddedWidth)
	}
}

// cellIndex returns the cell that holds a column, allowing for the extra cells of a label with commas.
func (c *csvReader) cellIndex(column int) int {
	if column > c.label {
		return column + c.labelEnd - c.label
	}
	return column
}

// joinCells rejoins the cells from first to last, which commas split. The text is valid until the next
// call.
func (c *csvReader) joinCells(first, last int) []byte {
	if last <= first {
		return c.Cell(first)
	}
	if c.Separator == ',' && c.Row[0] != '"' {
		return table.TrimPadding(c.Row[c.Cells[first].Start:c.Cells[last].End])
	}
	c.joined = append(c.joined[:0], c.Cell(first)...) // a spreadsheet has saved the pieces as separate cells
	for i := first + 1; i <= last; i++ {
		c.joined = append(append(c.joined, ','), c.Cell(i)...)
	}
	return c.joined
}

func (c *csvReader) attr(column table.AttrColumn) []byte {
	if first := c.cellIndex(column.Index); column.Index == len(c.Names)-1 {
		return c.joinCells(first, c.Width()-1)
	}
	return c.Cell(c.cellIndex(column.Index))
}

// makeKey returns the text that identifies the row's event. An attribute is identified by its value too.
func (c *csvReader) makeKey(withValue bool) []byte {
	c.key = c.key[:0]
	if withValue {
		c.key = append(append(c.key, c.Cell(c.cellIndex(c.value))...), 1)
	}
	for _, column := range [...]int{c.message, c.unit, c.source, c.level} {
		c.key = append(append(c.key, c.Cell(c.cellIndex(column))...), 0)
	}
	c.key = append(c.key, c.joinCells(c.label, c.labelEnd)...)
	for _, column := range c.attrColumns {
		c.key = append(append(c.key, 0), c.attr(column)...)
	}
	c.key = bytes.TrimRight(c.key, "\x00")
	return c.key
}

// newEvent interprets and registers a row whose event has not occurred before.
func (c *csvReader) newEvent() (*event, error) {
	text := func(column int) string { return c.Text(c.cellIndex(column)) }
	f := csvFields{
		message: textscan.Key(text(c.message)), source: textscan.Key(text(c.source)), level: textscan.Key(text(c.level)),
		title: text(c.message), label: string(c.joinCells(c.label, c.labelEnd)), unit: text(c.unit), value: text(c.value),
	}
	if f.level != "root" && !strings.HasPrefix(f.level, "sub") || c.label >= len(c.Cells) {
		if sdk := c.stream.sdk; c.readPreamble() || isHeader(table.NewHeader(c.Texts())) {
			c.stream.sdk = sdk // the new version does not apply to the run that is still open
			return nil, nil
		}
		return nil, c.badRowError()
	}
	e := c.interpret(f)
	if err := c.checkNewEvent(e, f); err != nil {
		return nil, err
	}
	for _, column := range c.attrColumns {
		table.SetAttr(&e.attrs, column.Key, c.attr(column))
	}
	return e, c.stream.register(c.makeKey(e.role == roleAttribute), e)
}

func (c *csvReader) checkNewEvent(e *event, f csvFields) error {
	if e.role == roleIgnored && !f.hasKnownUnit() && (f.message == "node" || f.message == "execute") {
		return c.Fail(fmt.Sprintf("%s has the unknown unit %s", diag.Quote(f.label), diag.Quote(f.unit)), source.RecordAgain)
	}
	if !c.Unterminated {
		return nil
	}
	// The file ends inside this row, so the label may be the start of a longer one.
	key := string(c.makeKey(false))
	for known := range c.stream.known {
		if strings.HasPrefix(known, key) {
			return c.badRowError()
		}
	}
	if slices.ContainsFunc([]string{hostLabel, graphLabel, cpuLabel, totalLabel},
		func(label string) bool { return len(f.label) < len(label) && strings.HasPrefix(label, f.label) }) {
		return c.badRowError()
	}
	return nil
}
