package parse

import (
	"cmp"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxJSONColumns bounds the keys that are taken for columns.
const maxJSONColumns = 500

// jsonHeader returns the keys of the first objects of the array in the head, and where each is.
func jsonHeader(in *input) (tableHeader, map[string]int) {
	var names []string
	columns := map[string]int{}
	if !in.isJSONArray() {
		return tableHeader{}, nil
	}
	c := &cursor{text: in.head[:min(len(in.head), headSize)]}
	for c.open('['); c.next(); {
		for c.open('{'); c.next(); c.value() {
			key := c.key()
			if _, known := columns[string(key)]; !known && c.ok() && len(key) > 0 && len(names) < maxJSONColumns {
				columns[string(key)], names = len(names), append(names, string(appendUnescaped(nil, key)))
			}
		}
	}
	return newTableHeader(names), columns
}

func sniffPlainJSON(in *input) bool {
	choice, _ := parseColumnChoice(in.options.Columns)
	h, _ := jsonHeader(in)
	return choice.accepts(h)
}

// readPlainJSON shows each object of an array to the plain reader as a row of a table.
func readPlainJSON(in *input) ([]*trace.Run, error) {
	choice, err := parseColumnChoice(in.options.Columns)
	if err != nil {
		return nil, err
	}
	h, columns := jsonHeader(in)
	if len(h.names) == 0 {
		return nil, in.fail(0, "the file is not a JSON array of objects", "leave --input-format out")
	}
	if !choice.accepts(h) {
		cause, cure := choice.refusal(h)
		return nil, in.notATrace(cause, cure)
	}
	t := &table{lineScanner: in.scanText(nil), tableHeader: h, cells: make([]tableCell, len(h.names)), marks: []columnMarks{{proven: decimalPoint}}}
	p, err := newPlainReader(t, choice)
	if err != nil {
		return nil, err
	}
	s := in.stream()
	readObject := func() {
		clear(t.cells)
		t.unescaped = t.unescaped[:0]
		for s.open('{'); s.next(); {
			key, value := s.key(), s.value()
			if column, known := columns[string(key)]; known && string(value) != "null" {
				start := len(t.unescaped)
				t.unescaped = appendUnescaped(t.unescaped, unquoted(value))
				t.cells[column].text = trimPadding(t.unescaped[start:])
			}
		}
	}
	unclosed, err := s.items('[', func([]byte) error {
		if !s.step(readObject) {
			return nil
		}
		if err := p.add(); err != nil {
			e := diag.AsError(err)
			return s.fail(e.Cause, e.Cure)
		}
		return nil
	})
	if err = cmp.Or(err, s.err()); err != nil {
		return nil, err
	}
	if unclosed {
		t.warn(unclosedWarning)
	} else if !s.atEnd() {
		return nil, s.failAt(s.at, "the file goes on after its array", "keep one array in a file")
	}
	return p.finish()
}
