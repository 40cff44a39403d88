package qnn

import (
	"bytes"

	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// readPredicted is the fast path. It expects the event that followed the previous event last time, and
// reads lines for as long as each equals that event's row apart from the timestamp and the value.
// Nearly every line does, and so needs no splitting or lookup.
func (c *csvReader) readPredicted() error {
	text, lines, last := c.Buffered(), 0, c.last
	for e := last.next; e != nil; e = e.next {
		rest, begins := bytes.CutPrefix(text[c.timestampLength(text):], e.before)
		value, digits := table.LeadingDigits(rest)
		rest, ends := bytes.CutPrefix(rest[digits:], e.after)
		rest, whole := textscan.CutLineEnd(rest)
		if !begins || digits == 0 || !ends || !whole {
			break
		}
		text, lines, last = rest, lines+1, e
		if c.stream.addOperator(e, value) {
			continue
		}
		c.Advance(text, lines) // add may report the line
		if err := c.stream.add(e, value); err != nil {
			return err
		}
		lines = 0
	}
	c.Advance(text, lines)
	c.last = last
	return nil
}

func (c *csvReader) timestampLength(line []byte) (n int) {
	if c.value == 0 || c.label == 0 {
		return 0
	}
	for n < len(line) && line[n]-'0' <= 9 {
		n++
	}
	return n
}
