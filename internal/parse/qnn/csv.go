package qnn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ViewerCSV is the CSV that qnn-profile-viewer writes.
var ViewerCSV = source.Format{Name: "qnn-viewer-csv", Sniff: sniffViewerCSV, Read: readViewerCSV}

// ProviderCSV is the CSV that ONNX Runtime's QNN execution provider writes.
var ProviderCSV = source.Format{Name: "qnn-csv", Sniff: sniffProviderCSV, Read: readProviderCSV}

// ONNX Runtime's QNN provider and qnn-profile-viewer write the same columns. In the provider's file
// Message is the type of the event, and in the viewer's it is the phase of the run.

var columnNames = []string{"Msg Timestamp", "Message", "Time", "Unit of Measurement", "Timing Source", "Event Level", "Event Identifier"}

func isHeader(h table.Header) bool {
	return h.Has("message", "time", "unitofmeasurement", "eventlevel", "eventidentifier")
}

// isHeaderOrRow also accepts a row of data, since the provider writes no header if the file already
// exists.
func isHeaderOrRow(h table.Header) bool {
	return isHeader(h) || len(h.Keys) >= 6 && (h.Keys[4] == "backend" || h.Keys[4] == "netrun") && (h.Keys[5] == "root" || h.Keys[5] == "subevent")
}

func sniffProviderCSV(in *source.Input) bool { return table.HasHeader(in, isHeaderOrRow) }

// sniffViewerCSV looks at the rows. The lines above the viewer's header, and the spaces in it that the
// provider's lacks, may be lost when a spreadsheet saves the file.
func sniffViewerCSV(in *source.Input) bool {
	c := &csvReader{Table: table.OverHead(in)}
	if jsonscan.IsJSON(in) || !c.SeekHeaderWithin(table.MaxTitleRows, isHeaderOrRow) {
		return false
	}
	c.findColumns()
	for c.LineNumber < c.HeaderLine+table.MaxTitleRows && c.Next() {
		message := textscan.Key(c.Text(c.message))
		if textscan.Key(c.Text(c.source)) == "netrun" || message == "execute" && c.Text(c.label) == totalLabel {
			return true
		}
	}
	return false
}

func readProviderCSV(in *source.Input) ([]*trace.Run, error) {
	return readCSV(in, providerEvent, "run the model at least once with profiling_level set to detailed")
}

func readViewerCSV(in *source.Input) ([]*trace.Run, error) {
	return readCSV(in, viewerEvent, viewerCure)
}

const viewerCure = "give qnn-profile-viewer the newest qnn-profiling-data log of a run with --profiling_level detailed"

// csvReader reads both the provider's and the viewer's CSV.
type csvReader struct {
	*table.Table
	stream    *stream
	interpret func(csvFields) *event

	message, value, unit, source, level, label int // columns
	attrColumns                                []table.AttrColumn

	labelEnd    int    // the last cell of the current row that is part of the label
	last        *event // the event of the previous row
	key, joined []byte // reused
}

func readCSV(in *source.Input, interpret func(csvFields) *event, cure string) ([]*trace.Run, error) {
	c := &csvReader{Table: table.New(in), interpret: interpret, last: &event{}}
	c.stream = newStream(c.Scanner, cure)
	for c.Names == nil && c.Scan() {
		if !c.readPreamble() {
			c.TryHeader(isHeaderOrRow)
		}
	}
	if c.Names == nil && c.Err == nil {
		return nil, in.Fail(0, "no row has the columns of a QNN profile", cure)
	}
	c.findColumns()
	for {
		if err := c.readPredicted(); err != nil {
			return nil, err
		}
		if !c.Next() {
			return c.stream.finish(c.Warnings)
		}
		if err := c.readRow(); err != nil {
			return nil, err
		}
	}
}

// readPreamble reports whether the line is one that the viewer writes above its header, and notes the
// SDK.
func (c *csvReader) readPreamble() bool {
	line := strings.Trim(string(c.Line[:min(len(c.Line), 200)]), "\"\t ,;")
	if version, ok := strings.CutPrefix(line, "Backend version"); ok {
		c.stream.sdk = strings.TrimLeft(version, "\"\t ,;")
		return true
	}
	return slices.ContainsFunc([]string{"input log file location", "qnn-profile-viewer version", "qnn-net-run version"},
		func(key string) bool { return strings.HasPrefix(line, key) })
}

// findColumns is called on the line that isHeaderOrRow accepted. If that is data, Next returns it again.
func (c *csvReader) findColumns() {
	c.SingleLineRows = true
	if !isHeader(c.Header) {
		c.Split(c.Line)
		c.SetHeader(table.NewHeader(columnNames))
		c.Unread()
	}
	c.message, c.value, c.unit = c.Column("message"), c.Column("time"), c.Column("unitofmeasurement")
	c.source, c.level, c.label = c.Column("timingsource"), c.Column("eventlevel"), c.Column("eventidentifier")
	c.attrColumns = c.StructureColumns()
	for _, name := range []string{"ONNX Source Ops", "Original ONNX Source Ops"} {
		if i := c.Column(textscan.Key(name)); i >= 0 {
			c.attrColumns = append(c.attrColumns, table.AttrColumn{Index: i, Key: name})
		}
	}
}

// readRow is the slow path. It reads a row from its cells, and remembers its text for readPredicted.
func (c *csvReader) readRow() error {
	e, value, err := c.parseRow()
	switch {
	case err != nil && c.Unterminated:
		c.Warn(fmt.Sprintf("line %d is cut short and was left out", c.LineNumber))
		return nil
	case err != nil:
		return err
	case e == nil:
		return c.readJoinedHeader()
	}
	if cell := c.Cells[c.cellIndex(c.value)]; e.role != roleAttribute {
		e.before = append(e.before[:0], c.Line[c.timestampLength(c.Line):cell.Start]...)
		e.after = append(e.after[:0], c.Line[cell.End:]...)
		c.last.next, c.last = e, e
	}
	if value < 0 {
		return nil
	}
	return c.stream.add(e, value)
}

// readJoinedHeader ends the run at a header, or at a line above one, where two files were joined.
func (c *csvReader) readJoinedHeader() error {
	if err := c.stream.endRun(); err != nil {
		return err
	}
	if !c.readPreamble() && c.TryHeader(isHeader) {
		c.findColumns()
		c.last = &event{}
	}
	return nil
}
