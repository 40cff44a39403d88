package openvino

import (
	"cmp"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Counters is benchmark_app's average, detailed or sorted report in CSV.
var Counters = source.Format{Name: "openvino", Sniff: sniffCSV, Read: readCSV, Rank: rankReport}

func isHeader(h table.Header) bool { return h.Has("layername", "execstatus", "realtimems") }

func sniffCSV(in *source.Input) bool { return table.HasHeader(in, isHeader) }

func readCSV(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	t, err := table.Open(in, isHeader, "write it with benchmark_app -report_type average_counters")
	if err != nil {
		return nil, err
	}
	t.ThreeDecimals = true
	b := newBuilder(in)
	for t.Next() {
		if err := readRow(t, b); err != nil {
			return nil, err
		}
	}
	if t.Err == nil && b.layers > 0 {
		t.Err = t.Fail("the layers are not followed by their Total row, so the file was cut short", "copy the whole report")
	}
	if t.Err != nil {
		return nil, t.Err
	}
	b.warnings = append(t.Warnings, b.warnings...)
	return b.finish(), nil
}

func readRow(t *table.Table, b *builder) error {
	statusColumn := t.Column("execstatus")
	name, status := t.Text(t.Column("layername")), t.Text(statusColumn)
	if b.layers == 0 && textscan.Key(status) == "execstatus" {
		return nil // the next block's header
	}
	if status == "" && readTotalSentence(t, b) {
		return nil
	}
	if err := t.CheckWidth(); err != nil {
		return err
	}
	executed, known := parseStatus(status)
	isTotal := status == "" && table.IsTotalName([]byte(cmp.Or(name, t.Text(0))))
	switch {
	case known && !executed:
		b.skipLayer()
		return nil
	case isTotal && b.layers == 0 && len(b.totals) > 0: // a spreadsheet's sum below the report
		return nil
	case !known && !isTotal:
		return t.FailCell(statusColumn, unknownStatus, checkComplete)
	}
	milliseconds, err := t.Number(t.Column("realtimems"))
	if err != nil {
		return err
	}
	if isTotal {
		b.endBlock(1000*milliseconds, 0)
		return nil
	}
	return b.addLayer(layer{name: name, typ: t.Text(t.Column("layertype")), kernel: t.Text(t.Column("exectype")), time: 1000 * milliseconds})
}

// readTotalSentence reads the end of the Python tool's sorted report, which has the console's two sentences in
// place of a Total row. It reports whether the row is one of them.
func readTotalSentence(t *table.Table, b *builder) bool {
	for _, text := range t.Texts() {
		if total, rounding, ok := parseTotal(text); ok {
			b.endBlock(total, rounding)
			return true
		}
		if b.layers == 0 && strings.HasPrefix(text, "Total CPU") {
			return true
		}
	}
	return false
}
