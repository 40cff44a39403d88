// Package openvino reads the per-layer times of OpenVINO's benchmark_app: its reports in CSV and JSON, and
// its console output. Each reader passes the layers and totals that it finds to a builder.
package openvino

import (
	"fmt"
	"math"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// precisionSuffix matches the end of a CPU or GPU kernel's name: "jit_avx2_FP32", "gemm_tiled_opt__f16".
var precisionSuffix = lazy.Regexp(`(?i)_((?:fp|bf|f|i|u)\d{1,2})$`)

// layer is a layer that was executed.
type layer struct {
	name, typ, kernel string
	key               string  // see trace.Row.Key
	time              float64 // in microseconds
}

const (
	unknownStatus = "is not EXECUTED, NOT_RUN or OPTIMIZED_OUT"
	checkComplete = "check that the file is complete and as benchmark_app wrote it"
)

// parseStatus reads a layer's status, as the C++ or the Python tool spells it.
func parseStatus(text string) (executed, known bool) {
	status := strings.TrimPrefix(strings.ToUpper(text), "STATUS.")
	return status == "EXECUTED", status == "EXECUTED" || status == "NOT_RUN" || status == "OPTIMIZED_OUT"
}

// builder collects the blocks of one run. A block is a list of layers and their total. The average report
// has one. The others have one for the last inference of each request, so no block is warmup.
type builder struct {
	in       *source.Input
	rows     []*trace.Row
	totals   []float64
	warnings []string
	byName   map[[2]string][]*trace.Row // by name and key
	seen     map[[2]string]int          // how often each has occurred in this block
	sum      float64                    // of this block's executed layers
	layers   int                        // in this block, executed or not
}

func newBuilder(in *source.Input) *builder {
	return &builder{in: in, byName: map[[2]string][]*trace.Row{}, seen: map[[2]string]int{}}
}

func (b *builder) warn(warning string) { b.warnings = source.AppendWarning(b.warnings, warning) }

// skipLayer counts a layer that was not executed.
func (b *builder) skipLayer() { b.layers++ }

func (b *builder) addLayer(l layer) error {
	id := [2]string{l.name, l.key}
	if b.seen[id] == len(b.byName[id]) {
		row := l.row()
		b.byName[id], b.rows = append(b.byName[id], row), append(b.rows, row)
	}
	row := b.byName[id][b.seen[id]]
	row.Value.Samples = append(padded(row.Value.Samples, len(b.totals)), l.time)
	b.seen[id]++
	b.sum, b.layers = b.sum+l.time, b.layers+1
	return b.in.CheckSize(len(b.rows), len(b.totals)+1)
}

func (l layer) row() *trace.Row {
	row := summary.TimeRow(trace.Operator, l.name, trace.Series{})
	if row.Type, row.Key = l.typ, l.key; l.kernel != "" {
		row.Attrs = map[string]string{"kernel": l.kernel}
	}
	if precision := precisionSuffix().FindStringSubmatch(l.kernel); precision != nil {
		row.Precision = strings.Replace(strings.ToLower(precision[1]), "fp", "f", 1) // both spellings occur
	}
	if l.kernel == "DPU" || l.kernel == "Shave" || l.kernel == "DMA" {
		row.Device = trace.NPU
	}
	return row
}

// endBlock records a block's total. rounding is how far the file may have rounded it, where that is coarser
// than its layers. A request that never ran has a total of 0, and is left out.
func (b *builder) endBlock(total, rounding float64) {
	switch difference := math.Abs(total - b.sum); {
	case difference <= rounding:
		total = b.sum
	case difference > rounding+float64(b.layers)+0.01*total:
		b.warn(fmt.Sprintf("the layers add up to %.0f us and their Total row says %.0f us; check that the file is complete", b.sum, total))
		total = max(total, b.sum) // the Python tool's -pcsort can drop the whole seconds of its total
	}
	if total > 0 && b.layers > 0 {
		b.totals = append(b.totals, total)
	}
	b.sum, b.layers = 0, 0
	clear(b.seen)
}

// finish returns the run, or none if no request ran.
func (b *builder) finish() []*trace.Run {
	if len(b.totals) == 0 {
		return nil
	}
	run := &trace.Run{Warm: true, Rows: append(b.rows, summary.StatedLayerSum(summary.Samples(b.totals...))), Warnings: b.warnings}
	if len(b.totals) > 1 {
		run.Inferences = len(b.totals)
	}
	for _, row := range run.Rows {
		if row.Value.Samples = padded(row.Value.Samples, len(b.totals)); len(b.totals) == 1 {
			row.Value = summary.Figure(row.Value.Samples[0])
		}
	}
	return []*trace.Run{run}
}

// padded returns the samples of n inferences, with 0 for the last ones if the row missed them.
func padded(samples []float64, n int) []float64 {
	return append(samples, make([]float64, max(n-len(samples), 0))...)[:n]
}
