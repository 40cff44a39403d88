package qnn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// QHAS is the QNN HTP Analysis Summary, in JSON.
var QHAS = source.Format{Name: "qhas", Sniff: sniffQHAS, Read: readQHAS, Rank: rankQHASFile}

// qhasTotal names the elapsed length of a traced inference. Operators overlap on several threads, so
// their cycles add up to more than this.
const qhasTotal = "timeline"

const qhasExecute = "graph execute time"

type qhasFile struct {
	Tables struct {
		Cores struct {
			Rows []qhasCore `json:"data"`
		} `json:"htp_overall_summary"`
		Operators struct {
			Rows []qhasOperator `json:"data"`
		} `json:"qnn_op_instances_nodes"`
	} `json:"data"`
}

type qhasCore struct {
	Timeline jsonscan.Optional `json:"timeline_cycles"`
	Time     jsonscan.Optional `json:"time_us"`
	Execute  jsonscan.Optional `json:"graph_execute_us"`
}

type qhasOperator struct {
	Label   string            `json:"qnn_op"`
	Type    string            `json:"qnn_op_type"`
	Cycles  *float64          `json:"cycles"`
	Percent jsonscan.Optional `json:"percent_active_cycles"`
	// Others holds the memory traffic, and a dominant path for each core.
	Others map[string]any `json:",embed"` //nolint:staticcheck // it knows only the older name of this option
}

func sniffQHAS(in *source.Input) bool {
	return jsonscan.HasValue(in, "artifact_type", "QHAS") || jsonscan.HasKey(in, "htp_overall_summary")
}

// rankQHASFile prefers the summary to the optrace that the viewer writes with it, and names it after.
func rankQHASFile(name string) (run string, rank int) {
	if stem, found := strings.CutSuffix(name, "_qnn_htp_analysis_summary.json"); found {
		return stem, 1
	}
	if stem, found := strings.CutSuffix(name, ".json"); found {
		return stem, 2
	}
	return "", 0
}

// readQHAS does not convert cycles to time. The file's time_us can be mostly start-up, so it gives no
// clock.
func readQHAS(in *source.Input) ([]*trace.Run, error) {
	var file qhasFile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	run := &trace.Run{Inferences: 1, Warm: true, AcceleratorOnly: true, Basis: trace.ColdInference}
	var timeline, time, execute, percent jsonscan.Optional
	for _, core := range file.Tables.Cores.Rows {
		timeline, time, execute = max(timeline, core.Timeline), max(time, core.Time), max(execute, core.Execute)
	}
	operators := file.Tables.Operators.Rows
	switch {
	case timeline == 0:
		return nil, in.MissingField("htp_overall_summary", "timeline_cycles")
	case len(operators) == 0:
		return nil, in.MissingField("the summary", "qnn_op_instances_nodes")
	}
	// The file lists the slowest first. Repeated names are matched by order, which must not depend on
	// their times, so sort by the counters in the labels, which follow the graph.
	slices.SortStableFunc(operators, func(a, b qhasOperator) int {
		return cmp.Or(strings.Compare(operatorName(a.Label), operatorName(b.Label)), len(a.Label)-len(b.Label), strings.Compare(a.Label, b.Label))
	})
	var counter counterVote
	rows := make([]*trace.Row, len(operators))
	for i, op := range operators {
		if op.Cycles == nil {
			return nil, in.MissingField("operator "+diag.Quote(op.Label), "cycles")
		}
		if op.Label == "" {
			return nil, in.MissingField("an operator", "qnn_op")
		}
		rows[i] = operatorRow(op.Label)
		counter.add(rows[i], op.Label)
		percent += op.Percent
	}
	counter.trim()
	for i, op := range operators {
		run.Rows = append(run.Rows, op.describe(rows[i])...)
	}
	run.Rows = append(mergeSystemServices(run.Rows), &trace.Row{Scope: trace.Total, Name: qhasTotal, Cycles: summary.Samples(float64(timeline))})
	summary.AddInfo(run, "time with start-up", time, trace.Microseconds)
	summary.AddInfo(run, qhasExecute, execute, trace.Microseconds)
	summary.WarnIfIncomplete(run, percent)
	return []*trace.Run{run}, nil
}

// describe gives the operator's row its figures, and returns it with the metrics that explain it.
func (op *qhasOperator) describe(row *trace.Row) []*trace.Row {
	row.Type, row.Cycles = cmp.Or(op.Type, row.Type), summary.Samples(*op.Cycles)
	rows := []*trace.Row{row}
	if strings.HasPrefix(row.Name, systemService) {
		return rows
	}
	metric := func(name string) *trace.Row {
		rows = append(rows, &trace.Row{Scope: trace.Metric, Name: row.Name + ": " + name, Links: trace.Links{Of: row.Name}, Gating: trace.Informative})
		return rows[len(rows)-1]
	}
	path, cores := 0.0, 0
	for key, value := range op.Others {
		if cycles, ok := value.(float64); ok && strings.HasPrefix(key, "num_dominant_path_cycles") {
			path, cores = path+cycles, cores+1
		}
	}
	if cores > 0 {
		metric("dominant path").Cycles = summary.Samples(path)
	}
	read, hasRead := op.Others["dram_read"].(float64)
	if written, hasWritten := op.Others["dram_write"].(float64); hasRead && hasWritten {
		traffic := metric("DRAM traffic")
		traffic.Unit, traffic.Value = "bytes", summary.Samples(read+written)
	}
	return rows
}
