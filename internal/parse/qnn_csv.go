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
