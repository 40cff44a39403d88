// Package openvino reads the per-layer reports of OpenVINO's benchmark_app.
package openvino

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Counters is benchmark_app's average or detailed counters report.
var Counters = source.Format{Name: "openvino", Sniff: sniff, Read: read}

// precisionSuffix matches the end of a CPU or GPU kernel's name: "jit_avx2_FP32", "gemm_tiled_opt__f16".
var precisionSuffix = lazy.Regexp(`(?i)_((?:fp|bf|f|i|u)\d{1,2})$`)

func isHeader(h table.Header) bool { return h.Has("layername", "execstatus", "realtimems") }

func sniff(in *source.Input) bool { return table.HasHeader(in, isHeader) }

// report collects blocks of layers, each of which ends in a Total row. The average report has one block.
// The detailed report has one for the last inference of each request, so no block is warmup.
type report struct {
	*table.Table
	rows   []*trace.Row
	totals []float64
	byName map[string][]*trace.Row
	seen   map[string]int // how often each name has occurred in this block
	sum    float64        // of this block's executed layers
	layers int            // in this block, executed or not
}

func read(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	t, err := table.Open(in, isHeader, "write it with benchmark_app -report_type average_counters")
	if err != nil {
		return nil, err
	}
	t.ThreeDecimals = true
	r := &report{Table: t, byName: map[string][]*trace.Row{}, seen: map[string]int{}}
	for t.Next() {
		if r.layers == 0 && textscan.Key(t.Text(t.Column("execstatus"))) == "execstatus" {
			continue // the next block's header
		}
		if err := cmp.Or(t.CheckWidth(), r.readRow(), in.CheckSize(len(r.rows), len(r.totals)+1)); err != nil {
			return nil, err
		}
	}
	if t.Err == nil && r.layers > 0 {
		t.Err = t.Fail("the layers are not followed by their Total row, so the file was cut short", "copy the whole report")
	}
	if t.Err != nil || len(r.totals) == 0 {
		return nil, t.Err
	}
	run := &trace.Run{Warm: true, Rows: append(r.rows, summary.StatedLayerSum(summary.Samples(r.totals...))), Warnings: t.Warnings}
	if len(r.totals) > 1 {
		run.Inferences = len(r.totals)
	}
	for _, row := range run.Rows {
		if row.Value.Samples = padded(row.Value.Samples, len(r.totals)); len(r.totals) == 1 {
			row.Value = summary.Figure(row.Value.Samples[0])
		}
	}
	return []*trace.Run{run}, nil
}

func (r *report) readRow() error {
	statusColumn, timeColumn := r.Column("execstatus"), r.Column("realtimems")
	name := r.Text(r.Column("layername"))
	status := strings.TrimPrefix(strings.ToUpper(r.Text(statusColumn)), "STATUS.")
	isTotal := status == "" && strings.EqualFold(name, "Total")
	switch {
	case status == "NOT_RUN" || status == "OPTIMIZED_OUT":
		r.layers++
		return nil
	case status != "EXECUTED" && !isTotal:
		return r.FailCell(statusColumn, "is not EXECUTED, NOT_RUN or OPTIMIZED_OUT", "check that the file is complete and as benchmark_app wrote it")
	}
	milliseconds, err := r.Number(timeColumn)
	switch {
	case err != nil:
	case isTotal:
		r.endBlock(1000 * milliseconds)
	default:
		r.addLayer(name, 1000*milliseconds)
	}
	return err
}

func (r *report) addLayer(name string, time float64) {
	if r.seen[name] == len(r.byName[name]) {
		row := summary.TimeRow(trace.Operator, name, trace.Series{})
		kernel := r.Text(r.Column("exectype"))
		if row.Type = r.Text(r.Column("layertype")); kernel != "" {
			row.Attrs = map[string]string{"kernel": kernel}
		}
		if precision := precisionSuffix().FindStringSubmatch(kernel); precision != nil {
			row.Precision = strings.Replace(strings.ToLower(precision[1]), "fp", "f", 1) // both spellings occur
		}
		if kernel == "DPU" || kernel == "Shave" || kernel == "DMA" {
			row.Device = trace.NPU
		}
		r.byName[name], r.rows = append(r.byName[name], row), append(r.rows, row)
	}
	row := r.byName[name][r.seen[name]]
	row.Value.Samples = append(padded(row.Value.Samples, len(r.totals)), time)
	r.seen[name]++
	r.sum, r.layers = r.sum+time, r.layers+1
}

// endBlock records a block's total. It leaves out a request that never ran, whose total is 0.
func (r *report) endBlock(total float64) {
	if rounding := float64(r.layers); math.Abs(total-r.sum) > rounding+0.01*total {
		r.Warn(fmt.Sprintf("the layers add up to %.0f us and their Total row says %.0f us; check that the file is complete", r.sum, total))
	}
	if total > 0 && r.layers > 0 {
		r.totals = append(r.totals, total)
	}
	r.sum, r.layers = 0, 0
	clear(r.seen)
}

// padded returns the samples of n inferences, with 0 for the last ones if the row missed them.
func padded(samples []float64, n int) []float64 {
	return append(samples, make([]float64, max(n-len(samples), 0))...)[:n]
}
