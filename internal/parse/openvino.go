package parse

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// openvinoPrecision ends the name of a CPU or GPU kernel: "jit_avx2_FP32", "gemm_tiled_opt__f16".
var openvinoPrecision = newPattern(`(?i)_((?:fp|bf|f|i|u)\d{1,2})$`)

func isOpenVINOHeader(h tableHeader) bool { return h.has("layername", "execstatus", "realtimems") }

func sniffOpenVINO(in *input) bool { return in.hasHeader(isOpenVINOHeader) }

// openvinoReport gathers blocks of layers, each closed by its total. The average report has one,
// and the detailed report one for the last inference of each request; so none is warmup.
type openvinoReport struct {
	*table
	rows   []*trace.Row
	totals []float64
	byName map[string][]*trace.Row
	met    map[string]int // how often each name has come in this block
	sum    float64        // of this block's executed layers
	layers int            // in this block, executed or not
}

func readOpenVINO(in *input) ([]*trace.Run, error) {
	in.limitWhole()
	t, err := in.openTable(isOpenVINOHeader, "write it with benchmark_app -report_type average_counters")
	if err != nil {
		return nil, err
	}
	t.threeDecimals = true
	r := &openvinoReport{table: t, byName: map[string][]*trace.Row{}, met: map[string]int{}}
	for t.next() {
		if r.layers == 0 && headerKey(t.text(t.column("execstatus"))) == "execstatus" {
			continue // the next block's header
		}
		if err := cmp.Or(t.checkWidth(), r.takeLine(), in.checkSize(len(r.rows), len(r.totals)+1)); err != nil {
			return nil, err
		}
	}
	if t.err == nil && r.layers > 0 {
		t.err = t.fail("the layers are not followed by their Total row, so the file was cut short", "copy the whole report")
	}
	if t.err != nil || len(r.totals) == 0 {
		return nil, t.err
	}
	run := &trace.Run{Warm: true, Rows: append(r.rows, timed(trace.Total, classify.LayerSum, samplesOf(r.totals...))), Warnings: t.warnings}
	if len(r.totals) > 1 {
		run.Inferences = len(r.totals)
	}
	for _, row := range run.Rows {
		if row.Value.Samples = padded(row.Value.Samples, len(r.totals)); len(r.totals) == 1 {
			row.Value = figure(row.Value.Samples[0])
		}
	}
	return []*trace.Run{run}, nil
}

func (r *openvinoReport) takeLine() error {
	statusColumn, timeColumn := r.column("execstatus"), r.column("realtimems")
	name := r.text(r.column("layername"))
	status := strings.TrimPrefix(strings.ToUpper(r.text(statusColumn)), "STATUS.")
	isTotal := status == "" && strings.EqualFold(name, "Total")
	switch {
	case status == "NOT_RUN" || status == "OPTIMIZED_OUT":
		r.layers++
		return nil
	case status != "EXECUTED" && !isTotal:
		return r.failCell(statusColumn, "is not EXECUTED, NOT_RUN or OPTIMIZED_OUT", "check that the file is whole and as benchmark_app wrote it")
	}
	milliseconds, err := r.number(timeColumn)
	switch {
	case err != nil:
	case isTotal:
		r.endBlock(1000 * milliseconds)
	default:
		r.addLayer(name, 1000*milliseconds)
	}
	return err
}

func (r *openvinoReport) addLayer(name string, time float64) {
	if r.met[name] == len(r.byName[name]) {
		row := timed(trace.Operator, name, trace.Series{})
		kernel := r.text(r.column("exectype"))
		if row.Type = r.text(r.column("layertype")); kernel != "" {
			row.Attrs = map[string]string{"kernel": kernel}
		}
		if precision := openvinoPrecision().FindStringSubmatch(kernel); precision != nil {
			row.Precision = strings.Replace(strings.ToLower(precision[1]), "fp", "f", 1) // both spellings occur
		}
		if kernel == "DPU" || kernel == "Shave" || kernel == "DMA" {
			row.Device = trace.NPU
		}
		r.byName[name], r.rows = append(r.byName[name], row), append(r.rows, row)
	}
	row := r.byName[name][r.met[name]]
	row.Value.Samples = append(padded(row.Value.Samples, len(r.totals)), time)
	r.met[name]++
	r.sum, r.layers = r.sum+time, r.layers+1
}

// endBlock leaves out a request that never ran, whose total is 0.
func (r *openvinoReport) endBlock(total float64) {
	if rounding := float64(r.layers); math.Abs(total-r.sum) > rounding+0.01*total {
		r.warn(fmt.Sprintf("the layers add up to %.0f us and their Total row says %.0f us; check that the file is whole", r.sum, total))
	}
	if total > 0 && r.layers > 0 {
		r.totals = append(r.totals, total)
	}
	r.sum, r.layers = 0, 0
	clear(r.met)
}

// padded returns the samples of n inferences, with 0 for the last ones if the row missed them.
func padded(samples []float64, n int) []float64 {
	return append(samples, make([]float64, max(n-len(samples), 0))...)[:n]
}
