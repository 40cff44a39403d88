package parse

import (
	"bytes"
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func sniffPlainTable(in *input) bool {
	choice, _ := parseColumnChoice(in.options.Columns)
	return in.hasHeader(choice.accepts)
}

// sniffNamedColumns claims, ahead of any vendor's reader, a table that has the columns that the user
// named. A file without them is detected as usual, as only one side may be such a table.
func sniffNamedColumns(in *input) bool {
	choice, err := parseColumnChoice(in.options.Columns)
	return err != nil || choice["name"]+choice["time"]+choice["cycles"] != "" && (sniffPlainTable(in) || sniffPlainJSON(in))
}

func readNamedColumns(in *input) ([]*trace.Run, error) {
	name, read := plainTableFormat, readPlainTable
	if in.isJSON() {
		name, read = plainJSONFormat, readPlainJSON
	}
	runs, err := read(in)
	for _, run := range runs {
		run.Format = name
	}
	return runs, err
}

func readPlainTable(in *input) ([]*trace.Run, error) {
	choice, err := parseColumnChoice(in.options.Columns)
	if err != nil {
		return nil, err
	}
	if h, ok := likelyHeader(in); ok && !in.hasHeader(choice.accepts) {
		cause, cure := choice.refusal(h)
		return nil, in.notATrace(cause, cure)
	}
	t, err := in.openTable(choice.accepts, unknownCure)
	if err != nil {
		return nil, err
	}
	joinUnits(t, choice)
	p, err := newPlainReader(t, choice)
	for err == nil && t.next() {
		switch {
		case t.isHeader():
			p.rejoined = true
		case isComment(t):
		case isTitle(t):
			err = p.passTitle(choice)
		default:
			if err = t.checkWidth(); err == nil {
				err = p.add()
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return p.finish()
}

// joinUnits makes a row of units below the header a part of it.
func joinUnits(t *table, choice columnChoice) {
	if !t.next() {
		return
	}
	columns, _ := findPlainColumns(t.tableHeader, choice)
	if t.hasNumber() || measureNamed(t.text(columns.time.index)).unit == "" {
		t.unread()
		return
	}
	t.joinHeader(func(name, unit string) string {
		if _, known := cutHeaderUnit(name); known.unit != "" || measureNamed(unit).unit == "" {
			return name
		}
		return name + " " + unit
	})
}

// isTitle reports whether the row is a line of text that stands apart from the table.
func isTitle(t *table) bool {
	return t.width() == 1 && !t.hasNumber() && (t.afterGap || len(t.cells) == 1)
}

// isComment reports whether the row is a remark among the rows. One that stands apart may be a title.
func isComment(t *table) bool {
	return bytes.HasPrefix(t.row, []byte("# ")) && !t.hasNumber() && (!t.afterGap || t.width() > 1)
}

// passTitle moves past a note, or past a titled table of something else than times.
func (p *plainReader) passTitle(choice columnChoice) error {
	t := p.t
	leftOut := fmt.Sprintf("line %d, %s, is not a row of the table and was left out, with any other table under it", t.lineNumber, diag.Quote(t.cell(0)))
	if len(t.warnings) >= 20 {
		return t.fail("too many lines are not rows of the table", "check that every row has the same separator")
	}
	more := t.next()
	for more && isTitle(t) {
		more = t.next()
	}
	switch {
	case !more:
	case t.hasNumber() || t.isHeader():
		t.unread()
	case choice.accepts(newTableHeader(t.texts())):
		return t.fail("a second table of times begins here, with other columns", "keep one table in a file, or pick one by its columns, as in "+columnsExample)
	case p.readStructure(newTableHeader(t.texts())):
		return nil
	default:
		for t.next() {
			if t.isHeader() {
				t.unread()
				break
			}
		}
	}
	t.warn(leftOut)
	return nil
}

// readStructure takes a table of how the layers above were fused or linked, if the header is one's.
// It ends at an empty row.
func (p *plainReader) readStructure(h tableHeader) bool {
	t := p.t
	name, columns := h.column(t.keys[p.name]), h.structureColumns()
	if name < 0 || len(columns) == 0 || len(p.sheets.all) == 0 {
		return false
	}
	for rows := 0; t.next(); rows++ {
		if rows > 0 && t.afterGap || t.isHeader() {
			t.unread()
			break
		}
		known := p.sheets.all[len(p.sheets.all)-1].names[t.text(name)]
		for _, column := range columns {
			if known != nil && p.sheets.labelBytes < maxNames {
				setAttr(&known.rows[0].Attrs, column.key, t.cell(column.index))
				p.sheets.labelBytes += labelCost + len(t.cell(column.index))
			}
		}
	}
	return true
}

func sniffUnknownTable(in *input) bool {
	_, ok := likelyHeader(in)
	return ok
}

// likelyHeader finds, for a message, the header of any table: a row of words above a row of as many
// cells with a number among them.
func likelyHeader(in *input) (tableHeader, bool) {
	if in.binary || in.isJSON() {
		return tableHeader{}, false
	}
	t := in.headTable()
	t.oneLine = true
	for t.lineNumber < maxTitleRows && t.scan() {
		for t.takeHeader(func(tableHeader) bool { return !t.hasNumber() }) {
			t.split(t.line)
			if cells := len(t.cells); t.next() && len(t.cells) == cells && t.hasNumber() {
				return t.tableHeader, true
			} else if t.headerLine == t.lineNumber {
				break
			}
		}
	}
	return tableHeader{}, false
}
