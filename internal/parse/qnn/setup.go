package qnn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// assembleRun builds the run from the rows, with the facts that the events give about the set-up.
func (b *rowBuilder) assembleRun(graphs []*graph) *trace.Run {
	device := trace.Accelerator // the GPU and LPAI backends write the same labels
	if b.onHTP() {
		device = trace.NPU
	} else if b.total.Name == cpuLabel {
		device = trace.CPU
	}
	run := &trace.Run{Inferences: b.inferences, AcceleratorOnly: device != trace.CPU, Rows: []*trace.Row{b.total}}
	if b.onHTP() && !b.total.Value.Empty() { // the NPU reports this time itself
		b.total.Measure = trace.DeviceTime
	}
	var threads []string
	for i, g := range graphs {
		for _, row := range b.partitions[g].operators {
			if row.Device = device; len(graphs) > 1 {
				row.Partition = "Graph " + strconv.Itoa(i)
			}
			if g.calls > 1 {
				row.Calls = float64(g.calls)
			}
			run.Rows = append(run.Rows, row)
		}
		if n := b.partitions[g].threads; n > 0 {
			threads = append(threads, fmt.Sprint(n))
		}
	}
	slices.Sort(threads)
	run.SetFact(threadsFact, strings.Join(slices.Compact(threads), ", "))
	run.SetFact(trace.FactLevel, b.level())
	if len(run.Rows) > 1 || b.sequences[0].events[0].graph != "" {
		run.Partitions = len(graphs)
	}
	b.checkLoads(len(graphs))
	b.checkOperators()
	b.markHostCall()
	run.Rows, run.Warnings = slices.Concat(run.Rows, b.metrics, b.once), b.warnings
	return run
}

func (b *rowBuilder) level() string {
	switch {
	case slices.ContainsFunc(b.sequences, func(s *sequence) bool { return s.linting }):
		return levelLinting
	case slices.ContainsFunc(b.sequences, func(s *sequence) bool { return len(s.operators) > 0 }):
		return levelDetailed
	}
	return levelBasic
}

// checkLoads warns if more graphs were loaded than the executions show.
func (b *rowBuilder) checkLoads(graphs int) {
	loads := 0
	for _, n := range b.loads {
		loads = max(loads, n)
	}
	if loads > graphs {
		b.warn(fmt.Sprintf("%d graphs were loaded and the executions show only %d, so an inference here may be one partition of the model; "+
			"record complete inferences at the detailed level, which tells partitions apart", loads, graphs))
	}
}

// checkOperators warns if complete executions of one graph have different numbers of operators, as they
// do after another build was appended. Cycles that do not add up have a warning of their own.
func (b *rowBuilder) checkOperators() {
	if slices.ContainsFunc(b.sequences, func(s *sequence) bool { return s.damaged || s.linting }) {
		return
	}
	first := map[*graph]int{}
	for _, seq := range b.sequences {
		operators := len(seq.operators)
		if known, met := first[seq.graph]; !met {
			first[seq.graph] = operators
		} else if known != operators {
			which := seq.describe()
			if seq.line > 0 {
				which = "the execution at line " + strconv.Itoa(seq.line)
			}
			b.warn(fmt.Sprintf("%s has %d operators and an earlier one %d, and a missing one counts as 0; "+
				"check that the file is complete and holds one build", which, operators, known))
			return
		}
	}
}

// markHostCall makes qnn-net-run's time the host call, if the API call has no row apart from the total.
func (b *rowBuilder) markHostCall() {
	netRun := b.metricRows[[2]string{netRunLabel, trace.Microseconds}]
	if netRun != nil && !slices.ContainsFunc(b.metrics, func(row *trace.Row) bool { return row.Is(trace.HostCall) }) {
		netRun.Role = trace.HostCall
	}
}
