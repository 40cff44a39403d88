package qnn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type winmlOperator struct {
	Name      string            `json:"name"` // the path in early versions, and the type since July 2026
	Path      string            `json:"op_path"`
	ID        jsonscan.Optional `json:"op_id"`
	Mean      *float64          `json:"duration_us"`
	Percent   jsonscan.Optional `json:"percent_of_total"`
	Samples   []*float64        `json:"samples_us"`
	ONNXType  string            `json:"onnx_op_type"`
	Precision string            `json:"data_type"`
	Dims      []any             `json:"dims"`
	Fused     []struct {
		Name string `json:"name"`
	} `json:"onnx_nodes"`
}

func (t *winmlTrace) addOperators(in *source.Input, run *trace.Run) error {
	// The file lists the slowest first, but repeated names are matched by order, so restore the graph's.
	slices.SortStableFunc(t.Operators, func(a, b winmlOperator) int { return cmp.Compare(a.ID, b.ID) })
	var sum float64
	var percent jsonscan.Optional
	longest := 0
	for _, op := range t.Operators {
		longest = max(longest, len(op.Samples))
	}
	if t.isDetail() {
		run.Inferences = 1 // whatever num_samples says
	} else if longest > 0 {
		run.Inferences = longest
	}
	for _, op := range t.Operators {
		row, err := t.operator(in, op, run.Inferences)
		if err != nil {
			return err
		}
		run.Rows = append(run.Rows, row)
		sum, percent = sum+row.Value.Mean(), percent+op.Percent
	}
	if sum == 0 {
		return in.Fail(0, "every operator's time is 0, as happens when QNN reports no accelerator time", "give the profiling CSV that winml-cli wrote, which has the cycles")
	}
	if t.isQNN() {
		trimCounterWithoutTokens(run.Rows)
	}
	summary.WarnIfIncomplete(run, percent)
	return nil
}

func (t *winmlTrace) operator(in *source.Input, op winmlOperator, inferences int) (*trace.Row, error) {
	if op.Path == "" {
		return nil, in.MissingField("operator "+diag.Quote(op.Name), "op_path")
	}
	row := &trace.Row{Scope: trace.Operator, Name: op.Path, Node: trace.Node{Device: summary.DeviceNamed(t.Metadata.Device)}}
	if t.isQNN() {
		row = operatorRow(op.Path)
	}
	op.describe(row)
	owner := "operator " + diag.Quote(op.Path)
	if len(op.Samples) == 0 {
		if op.Mean == nil {
			return nil, in.MissingField(owner, "duration_us")
		}
		if row.Value = summary.Mean(*op.Mean, inferences); inferences == 1 {
			row.Value = summary.Samples(*op.Mean)
		}
		return row, nil
	}
	samples, err := summary.RequireNumbers(in, op.Samples, owner, "samples_us")
	if row.Value = summary.Samples(samples...); len(samples) < inferences {
		// The file does not say which inferences the operator missed.
		row.Value = summary.Mean(row.Value.Mean()*float64(len(samples))/float64(inferences), inferences)
	}
	return row, err
}

func (op *winmlOperator) describe(row *trace.Row) {
	// Where the tool knows no type it writes the path's last piece, such as "Add_3".
	if op.Name != "Unknown" && !strings.HasSuffix(op.Path, op.Name) {
		row.Type = op.Name
	}
	row.Type, row.Unit, row.Precision = cmp.Or(op.ONNXType, row.Type), trace.Microseconds, op.Precision
	if len(op.Dims) > 0 {
		row.Shape = strings.ReplaceAll(fmt.Sprint(op.Dims), " ", ",")
	}
	if len(op.Fused) > 1 {
		var names []string
		for _, node := range op.Fused {
			names = append(names, node.Name)
		}
		row.Attrs = map[string]string{table.FusionAttr: strings.Join(names, ", ")}
	}
}

// addTotal sums the operators, inference by inference. For QNN that equals the accelerator's time, unless
// the tool dropped unnamed operators, in which case the summary's mean is used. The other providers'
// summary is of no use, as it is the sum over all inferences.
func (t *winmlTrace) addTotal(run *trace.Run) {
	total := summary.LayerSum(run.Rows)
	run.Rows = append(run.Rows, total)
	if !t.isQNN() {
		return
	}
	total.Name, total.Measure = totalLabel, trace.DeviceTime
	if stated := float64(t.Summary.Time); stated > 0 && (total.Value.Summary != nil || math.Abs(stated-total.Value.Mean()) > 0.001*stated) {
		total.Value = summary.Mean(stated, run.Inferences)
		total.SetRole(trace.Summed, false)
	}
	if cycles := t.Summary.Cycles; cycles > 0 {
		total.Cycles = summary.Mean(float64(cycles), run.Inferences)
	}
	run.SetFact(trace.FactLevel, levelDetailed)
	if t.Summary.Threads > 0 {
		run.SetFact(threadsFact, strconv.Itoa(t.Summary.Threads.Int()))
	}
}

// addTimeline adds the total of a detailed trace. It also recovers QHAS's cycles, all of which the tool
// converted to time by one ratio.
func (t *winmlTrace) addTimeline(run *trace.Run) {
	run.Basis, run.Rows = trace.ColdInference, mergeSystemServices(run.Rows)
	time, timeline := float64(t.Summary.Inference), float64(t.Summary.Timeline)
	if time > 0 {
		run.Rows = append(run.Rows, summary.TimeRow(trace.Total, qhasTotal, summary.Samples(time)))
	}
	if time > 0 && timeline > 0 {
		run.ClockHz = 1e6 * timeline / time
		for _, row := range run.Rows {
			row.Cycles, row.Derived = row.Value.Scale(timeline/time), true
			for i, cycles := range row.Cycles.Samples {
				row.Cycles.Samples[i] = math.Round(cycles)
			}
		}
	}
	summary.AddInfo(run, qhasExecute, t.Summary.Execute, trace.Microseconds)
}
