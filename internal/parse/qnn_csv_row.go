package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// parseRow returns no event for a row that begins another file, and a negative value for an event
// that has no number.
func (c *qnnCSV) parseRow() (*qnnEvent, float64, error) {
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
	column := c.shifted(c.value)
	switch {
	case column >= len(c.cells):
		return nil, 0, c.notAnEvent()
	case e.role == qnnIgnored || e.role == qnnAttribute || e.role == qnnLintNote:
		return e, 0, nil
	case !isQNNValue(c.cell(column)) && e.role != qnnLayer && e.totalRank() == 0:
		return e, -1, nil
	}
	value, err := c.number(column)
	return e, value, err
}

func (c *qnnCSV) notAnEvent() error {
	return c.fail("this is not a row of a QNN profile: "+diag.Quote(c.row), "remove the line, or "+recordAgain)
}

// findLabelEnd deals with commas in a label, which neither writer quotes.
func (c *qnnCSV) findLabelEnd() {
	for i := c.label; i < len(c.cells); i++ {
		if text := c.cell(i); bytes.HasSuffix(text, []byte(" (cycles)")) && bytes.Contains(text, []byte("OpId_")) {
			c.labelEnd = i
			return
		}
	}
	if c.label == len(c.names)-1 {
		c.labelEnd = max(c.label, c.width()-1)
	} else {
		c.labelEnd = c.label + max(0, len(c.cells)-c.span)
	}
}

// shifted returns the cell that holds a column.
func (c *qnnCSV) shifted(column int) int {
	if column > c.label {
		return column + c.labelEnd - c.label
	}
	return column
}

// joinCells returns the text that commas broke into the cells from first to last.
// It is valid until the next call.
func (c *qnnCSV) joinCells(first, last int) []byte {
	if last <= first {
		return c.cell(first)
	}
	if c.separator == ',' && c.row[0] != '"' {
		return trimPadding(c.row[c.cells[first].start:c.cells[last].end])
	}
	c.piece = append(c.piece[:0], c.cell(first)...) // a spreadsheet has saved the pieces apart
	for i := first + 1; i <= last; i++ {
		c.piece = append(append(c.piece, ','), c.cell(i)...)
	}
	return c.piece
}

func (c *qnnCSV) attr(column attrColumn) []byte {
	if first := c.shifted(column.index); column.index == len(c.names)-1 {
		return c.joinCells(first, c.width()-1)
	}
	return c.cell(c.shifted(column.index))
}

// makeKey returns what tells the row's event from others. For an attribute that includes its value.
func (c *qnnCSV) makeKey(withValue bool) []byte {
	c.key = c.key[:0]
	if withValue {
		c.key = append(append(c.key, c.cell(c.shifted(c.value))...), 1)
	}
	for _, column := range [...]int{c.message, c.unit, c.source, c.level} {
		c.key = append(append(c.key, c.cell(c.shifted(column))...), 0)
	}
	c.key = append(c.key, c.joinCells(c.label, c.labelEnd)...)
	for _, column := range c.attrColumns {
		c.key = append(append(c.key, 0), c.attr(column)...)
	}
	c.key = bytes.TrimRight(c.key, "\x00")
	return c.key
}

// newEvent interprets a row of a kind that the file has not had before.
func (c *qnnCSV) newEvent() (*qnnEvent, error) {
	text := func(column int) string { return c.text(c.shifted(column)) }
	f := qnnFields{
		message: headerKey(text(c.message)), source: headerKey(text(c.source)), level: headerKey(text(c.level)),
		title: text(c.message), label: string(c.joinCells(c.label, c.labelEnd)), unit: text(c.unit), value: text(c.value),
	}
	if f.level != "root" && !strings.HasPrefix(f.level, "sub") || c.label >= len(c.cells) {
		if sdk := c.stream.sdk; c.readPreamble() || isQNNHeader(newTableHeader(c.texts())) {
			c.stream.sdk = sdk // the run before has not ended yet
			return nil, nil
		}
		return nil, c.notAnEvent()
	}
	e := c.interpret(f)
	if err := c.checkNewEvent(e, f); err != nil {
		return nil, err
	}
	for _, column := range c.attrColumns {
		setAttr(&e.attrs, column.key, c.attr(column))
	}
	return e, c.stream.register(c.makeKey(e.role == qnnAttribute), e)
}

func (c *qnnCSV) checkNewEvent(e *qnnEvent, f qnnFields) error {
	if e.role == qnnIgnored && !f.hasKnownUnit() && (f.message == "node" || f.message == "execute") {
		return c.fail(fmt.Sprintf("%s has the unknown unit %s", diag.Quote(f.label), diag.Quote(f.unit)), recordAgain)
	}
	if !c.unended {
		return nil
	}
	// The label may be the start of a longer one.
	key := string(c.makeKey(false))
	for known := range c.stream.known {
		if strings.HasPrefix(known, key) {
			return c.notAnEvent()
		}
	}
	if slices.ContainsFunc([]string{qnnHostLabel, qnnGraphLabel, qnnCPULabel, qnnTotalLabel},
		func(label string) bool { return len(f.label) < len(label) && strings.HasPrefix(label, f.label) }) {
		return c.notAnEvent()
	}
	return nil
}
