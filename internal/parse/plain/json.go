package plain

import (
	"cmp"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// JSON is an array of objects that each have a name and a time.
var JSON = source.Format{Name: jsonFormat, Sniff: sniffJSON, Read: readJSON}

// maxJSONColumns bounds the number of keys that become columns.
const maxJSONColumns = 500

// jsonHeader makes a header of the keys of the objects in the head. It also returns each key's column.
func jsonHeader(in *source.Input) (table.Header, map[string]int) {
	var names []string
	columns := map[string]int{}
	if !jsonscan.IsArray(in) {
		return table.Header{}, nil
	}
	c := jsonscan.NewCursor(in.Head[:min(len(in.Head), source.HeadSize)])
	for c.Open('['); c.Next(); {
		for c.Open('{'); c.Next(); c.Value() {
			key := c.Key()
			if _, known := columns[string(key)]; !known && c.OK() && len(key) > 0 && len(names) < maxJSONColumns {
				columns[string(key)], names = len(names), append(names, jsonscan.Unescape(key))
			}
		}
	}
	return table.NewHeader(names), columns
}

func sniffJSON(in *source.Input) bool {
	choice, _ := table.ParseChoice(in.Options.Columns)
	h, _ := jsonHeader(in)
	return choice.Accepts(h)
}

// readJSON passes each object of an array to the reader, as a row of a table.
func readJSON(in *source.Input) ([]*trace.Run, error) {
	choice, err := table.ParseChoice(in.Options.Columns)
	if err != nil {
		return nil, err
	}
	h, columns := jsonHeader(in)
	if len(h.Names) == 0 {
		return nil, in.Fail(0, "the file is not a JSON array of objects", "leave --input-format out")
	}
	if !choice.Accepts(h) {
		cause, cure := choice.ExplainRefusal(h)
		return nil, in.NotATrace(cause, cure)
	}
	t := table.NewView(in, h)
	p, err := newReader(t, choice)
	if err != nil {
		return nil, err
	}
	s := jsonscan.NewStream(in)
	var texts []byte // backs the cells of the current row
	readObject := func() {
		clear(t.Cells)
		texts = texts[:0]
		for s.Open('{'); s.Next(); {
			key, value := s.Key(), s.Value()
			if column, known := columns[string(key)]; known && string(value) != "null" {
				start := len(texts)
				texts = jsonscan.AppendUnescaped(texts, jsonscan.Unquote(value))
				t.Cells[column].Text = table.TrimPadding(texts[start:])
			}
		}
	}
	unclosed, err := s.Items('[', func([]byte) error {
		if !s.Step(readObject) {
			return nil
		}
		if err := p.add(); err != nil {
			e := diag.AsError(err)
			return s.Fail(e.Cause, e.Cure)
		}
		return nil
	})
	if err = cmp.Or(err, s.Err()); err != nil {
		return nil, err
	}
	if unclosed {
		t.Warn(jsonscan.UnclosedWarning)
	} else if !s.AtEnd() {
		return nil, s.Fail("the file has more text after its array", "keep one array in a file")
	}
	return p.finish()
}
