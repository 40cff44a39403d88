package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ONNX Runtime's QNN provider and qnn-profile-viewer write the same columns. In the provider's file
// Message is the type of the event, and in the viewer's it is the phase of the run.

var qnnColumnNames = []string{"Msg Timestamp", "Message", "Time", "Unit of Measurement", "Timing Source", "Event Level", "Event Identifier"}

func isQNNHeader(h tableHeader) bool {
	return h.has("message", "time", "unitofmeasurement", "eventlevel", "eventidentifier")
}

// isQNNStart also accepts a row of data: the provider writes no header to a file that exists.
func isQNNStart(h tableHeader) bool {
	return isQNNHeader(h) || len(h.keys) >= 6 && (h.keys[4] == "backend" || h.keys[4] == "netrun") && (h.keys[5] == "root" || h.keys[5] == "subevent")
}

func sniffQNNCSV(in *input) bool { return in.hasHeader(isQNNStart) }

// sniffQNNViewerCSV goes by the rows, as a spreadsheet may lose the lines above them and the spaces
// that set the viewer's header apart.
func sniffQNNViewerCSV(in *input) bool {
	c := &qnnCSV{table: in.headTable()}
	if in.isJSON() || !c.seekHeaderWithin(maxTitleRows, isQNNStart) {
		return false
	}
	c.findColumns()
	for c.lineNumber < c.headerLine+maxTitleRows && c.next() {
		message := headerKey(c.text(c.message))
		if headerKey(c.text(c.source)) == "netrun" || message == "execute" && c.text(c.label) == qnnTotalLabel {
			return true
		}
	}
	return false
}

func readQNNCSV(in *input) ([]*trace.Run, error) {
	return readQNNRows(in, providerEvent, "run the model at least once with profiling_level set to detailed")
}

func readQNNViewerCSV(in *input) ([]*trace.Run, error) {
	return readQNNRows(in, viewerEvent, qnnViewerCure)
}

const qnnViewerCure = "give qnn-profile-viewer the newest qnn-profiling-data log of a run with --profiling_level detailed"

// qnnCSV reads either file.
type qnnCSV struct {
	*table
	stream    *qnnStream
	interpret func(qnnFields) *qnnEvent

	message, value, unit, source, level, label int // columns
	attrColumns                                []attrColumn

	labelEnd   int       // the row's last cell that is a part of the label
	last       *qnnEvent // of the row before
	key, piece []byte    // reused
}

func readQNNRows(in *input, interpret func(qnnFields) *qnnEvent, cure string) ([]*trace.Run, error) {
	c := &qnnCSV{table: in.newTable(), interpret: interpret, last: &qnnEvent{}}
	c.stream = newQNNStream(c.lineScanner, cure)
	for c.names == nil && c.scan() {
		if !c.readPreamble() {
			c.takeHeader(isQNNStart)
		}
	}
	if c.names == nil && c.err == nil {
		return nil, in.fail(0, "no row has the columns of a QNN profile", cure)
	}
	c.findColumns()
	for {
		var err error
		if e, value := c.predicted(); e != nil {
			c.last, err = e, c.stream.add(e, value)
		} else if c.next() {
			err = c.readRow()
		} else {
			return c.stream.finish(c.warnings)
		}
		if err != nil {
			return nil, err
		}
	}
}

// readPreamble reports whether the line is one of the viewer's above its header.
func (c *qnnCSV) readPreamble() bool {
	line := strings.Trim(string(c.line[:min(len(c.line), 200)]), "\"\t ,;")
	if version, ok := strings.CutPrefix(line, "Backend version"); ok {
		c.stream.sdk = strings.TrimLeft(version, "\"\t ,;")
		return true
	}
	return slices.ContainsFunc([]string{"input log file location", "qnn-profile-viewer version", "qnn-net-run version"},
		func(key string) bool { return strings.HasPrefix(line, key) })
}

// findColumns runs on the line that isQNNStart accepted, and holds it if it is data.
func (c *qnnCSV) findColumns() {
	c.oneLine = true
	if !isQNNHeader(c.tableHeader) {
		c.split(c.line)
		c.setHeader(newTableHeader(qnnColumnNames))
		c.unread()
	}
	c.message, c.value, c.unit = c.column("message"), c.column("time"), c.column("unitofmeasurement")
	c.source, c.level, c.label = c.column("timingsource"), c.column("eventlevel"), c.column("eventidentifier")
	c.attrColumns = c.structureColumns()
	for _, name := range []string{"ONNX Source Ops", "Original ONNX Source Ops"} {
		if i := c.column(headerKey(name)); i >= 0 {
			c.attrColumns = append(c.attrColumns, attrColumn{i, name})
		}
	}
}

// predicted reads the next line if it is, but for its timestamp and value, the row of the event that
// followed the last one before. Nearly every line is, and so needs no splitting or looking up.
func (c *qnnCSV) predicted() (*qnnEvent, float64) {
	e := c.last.next
	if e == nil {
		return nil, 0
	}
	rest := c.ahead()
	rest, begins := bytes.CutPrefix(rest[c.timestampLength(rest):], e.before)
	value, digits := leadingDigits(rest)
	rest, ends := bytes.CutPrefix(rest[digits:], e.after)
	if !begins || digits == 0 || !ends || !c.skipLine(rest) {
		return nil, 0
	}
	return e, value
}

func (c *qnnCSV) timestampLength(line []byte) (n int) {
	if c.value == 0 || c.label == 0 {
		return 0
	}
	for n < len(line) && line[n]-'0' <= 9 {
		n++
	}
	return n
}

// readRow reads a row from its cells, and teaches it to predicted.
func (c *qnnCSV) readRow() error {
	e, value, err := c.parseRow()
	switch {
	case err != nil && c.unended:
		c.warn(fmt.Sprintf("line %d is cut short and was left out", c.lineNumber))
		return nil
	case err != nil:
		return err
	case e == nil:
		return c.readOtherRow()
	}
	if cell := c.cells[c.shifted(c.value)]; e.role != qnnAttribute {
		e.before = append(e.before[:0], c.line[c.timestampLength(c.line):cell.start]...)
		e.after = append(e.after[:0], c.line[cell.end:]...)
		c.last.next, c.last = e, e
	}
	if value < 0 {
		return nil
	}
	return c.stream.add(e, value)
}

// readOtherRow takes a header or the lines above one, where files were joined.
func (c *qnnCSV) readOtherRow() error {
	if err := c.stream.endRun(); err != nil {
		return err
	}
	if !c.readPreamble() && c.takeHeader(isQNNHeader) {
		c.findColumns()
		c.last = &qnnEvent{}
	}
	return nil
}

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
		if e, err = c.newEvent(); e == nil {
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
	return c.fail("this is not a row of a QNN profile: "+trace.Quote(c.row), "remove the line, or "+recordAgain)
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
		label: string(c.joinCells(c.label, c.labelEnd)), unit: text(c.unit), value: text(c.value),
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
		return c.fail(fmt.Sprintf("%s has the unknown unit %s", trace.Quote(f.label), trace.Quote(f.unit)), recordAgain)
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
