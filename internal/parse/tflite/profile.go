package tflite

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// report is the "Run Order" table and the timings of one subgraph, or of the delegates' own operators.
type report struct {
	nodes   []node
	timings *trace.Summary
}

func (r *report) hasOperators() bool {
	return slices.ContainsFunc(r.nodes, func(n node) bool { return !n.isRuntimeEvent() })
}

// profile is the output of one invocation of the benchmark.
type profile struct {
	preamble
	line              int // where its tables begin
	graphs, delegates []report
	// primaryRan means that the primary graph has operators. The subgraphs then ran inside those, and are not read.
	primaryRan bool
}

// model returns the report of the graph that the benchmark called. That is the primary graph, unless a signature
// chose a subgraph. It is then the one that took the most time, since a graph includes those that it calls.
func (p *profile) model() report {
	return slices.MaxFunc(p.graphs, func(a, b report) int { return cmp.Compare(a.workTime(), b.workTime()) })
}

// workTime is the time of all inferences, or -1 for a report without operators.
func (r *report) workTime() float64 {
	if !r.hasOperators() {
		return -1
	}
	return r.timings.Mean * float64(r.timings.N)
}

func (p *profile) run() *trace.Run {
	model := p.model()
	run := &trace.Run{Warm: true, Inferences: model.timings.N}
	run.Rows = append(p.rows(), summary.StatedLayerSum(trace.Series{Summary: model.timings}))
	model.addTo(run, trace.Operator)
	for _, delegate := range p.delegates {
		delegate.addTo(run, trace.Kernel)
	}
	return run
}

func (r *report) addTo(run *trace.Run, scope trace.Scope) {
	percent := 0.0
	for _, node := range r.nodes {
		run.Rows = append(run.Rows, node.row(scope, r.timings))
		percent += node.percent
	}
	summary.WarnIfIncomplete(run, jsonscan.Optional(percent))
}
