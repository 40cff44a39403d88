package qnn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Optrace is QNN's Chrome trace of one execution, whose times are cycles. Its events are low-level
// kernels, each written twice: in a core's overview, and in a process named after its operator.
var Optrace = source.Format{Name: "qnn-optrace", Sniff: sniffOptrace, Read: readOptrace}

const (
	optraceArtifact = "OP_TRACE"
	optracePrefix   = "QNN::"
)

func sniffOptrace(in *source.Input) bool {
	return jsonscan.HasValue(in, "artifact_type", optraceArtifact)
}

// optraceProcess sums the kernels of one pid. Its figures are thousandths of a cycle.
type optraceProcess struct {
	name           string // from the metadata, which may come last
	opName, opType string // from its first kernel, since version 1.1
	overview       bool
	kernels        int
	cycles         float64
	start, end     int64
}

type optraceReader struct {
	*events.File
	budget    *events.Budget
	processes events.Threads[optraceProcess]
	inference *events.Span
}

func readOptrace(in *source.Input) ([]*trace.Run, error) {
	r := &optraceReader{File: events.Open(in), budget: events.NewBudget(in)}
	if err := r.ReadAll(r.readEvent); err != nil {
		return nil, err
	}
	if r.Ending >= events.CutBetweenEvents { // every operator may have lost kernels
		r.MarkCutShort()
		return nil, r.Err()
	}
	run, err := r.finish()
	return []*trace.Run{run}, err
}

var optraceKeys = []string{"name", "QNN Op Name", "QNN Op Type"}

func (r *optraceReader) readEvent() error {
	naming := string(r.Phase) == "M" && string(r.Name) == "process_name"
	if !naming && (string(r.Phase) != "X" || string(r.Name) == "$Const") {
		return nil
	}
	r.TID = nil // an operator's kernels run on several threads
	p := r.processes.Of(&r.Event, r.budget)
	p.overview = string(r.PID) == "0"
	if naming || p.kernels == 0 {
		var args [3][]byte
		if err := r.PickArgs(optraceKeys, args[:]); err != nil {
			return err
		}
		if r.budget.AddText(len(r.Args)); naming {
			p.name = jsonscan.String(args[0])
			return nil
		}
		p.opName, p.opType = jsonscan.String(args[1]), jsonscan.String(args[2])
	}
	s, err := r.Span()
	if err != nil {
		return err
	}
	if string(r.Name) == "Inference" && (r.inference == nil || s.Start < r.inference.Start) {
		r.inference = new(s) // the kernels cover only the first inference
	}
	if p.kernels++; p.kernels == 1 {
		p.start, p.end = s.Start, s.End()
	}
	p.cycles, p.start, p.end = p.cycles+float64(s.Dur), min(p.start, s.Start), max(p.end, s.End())
	return nil
}

// operator returns the label of the process's operator, and false if the process is not an operator.
func (p *optraceProcess) operator() (label string, ok bool) {
	if p.name == "" {
		return p.opName, !p.overview && p.opName != ""
	}
	return strings.CutPrefix(p.name, optracePrefix)
}

func (r *optraceReader) finish() (*trace.Run, error) {
	processes := slices.DeleteFunc(r.processes.All, func(p *optraceProcess) bool { return p.kernels == 0 })
	slices.SortStableFunc(processes, func(a, b *optraceProcess) int { return cmp.Compare(a.start, b.start) })
	run := &trace.Run{Inferences: 1, Warm: true, AcceleratorOnly: true, Basis: trace.ColdInference}
	byLabel := map[string]*trace.Row{}
	var first, last int64
	var counter counterVote
	unnamed := 0
	for _, p := range processes {
		label, ok := p.operator()
		if !ok {
			if p.name == "" && !p.overview {
				unnamed++
			}
			continue
		}
		if len(run.Rows) == 0 {
			first, last = p.start, p.end
		}
		last = max(last, p.end)
		row := byLabel[label] // several cores may share an operator
		if row == nil {
			row = operatorRow(label)
			counter.add(row, label)
			row.Type, row.Cycles, row.Starts = cmp.Or(p.opType, row.Type), summary.Samples(0), []float64{float64(p.start-first) / 1000}
			byLabel[label], run.Rows = row, append(run.Rows, row)
		}
		row.Cycles.Samples[0] += p.cycles / 1000
	}
	if len(run.Rows) == 0 {
		return nil, r.In.Fail(0, "the optrace has no kernel in a process named "+optracePrefix+"<operator>", "make it again with qnn-profile-viewer and the graph's schematic")
	}
	if unnamed > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("the kernels of %d processes have no operator name and were left out", unnamed))
	}
	counter.trim()
	timeline := last - first
	if r.inference != nil {
		timeline = r.inference.Dur
	}
	total := &trace.Row{Scope: trace.Total, Name: qhasTotal, Cycles: summary.Samples(float64(timeline) / 1000)}
	run.Rows = append(mergeSystemServices(run.Rows), total)
	return run, nil
}
