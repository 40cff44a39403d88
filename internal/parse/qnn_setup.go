package parse

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// describe puts the run together, with what its events say of the set-up.
func (b *qnnRows) describe(graphs []*qnnGraph) *trace.Run {
	device := trace.Accelerator // the GPU and LPAI backends write the same labels
	if b.onHTP() {
		device = trace.NPU
	} else if b.total.Name == qnnCPULabel {
		device = trace.CPU
	}
	run := &trace.Run{Inferences: b.inferences, AcceleratorOnly: device != trace.CPU, Rows: []*trace.Row{b.total}}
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
	run.SetFact(qnnThreadsFact, strings.Join(slices.Compact(threads), ", "))
	run.SetFact(trace.FactLevel, b.level())
	if len(run.Rows) > 1 || b.shapes[0].events[0].graph != "" {
		run.Partitions = len(graphs)
	}
	b.checkLoads(len(graphs))
	b.checkOperators()
	b.chooseHost()
	run.Rows, run.Warnings = slices.Concat(run.Rows, b.metrics, b.once), b.warnings
	return run
}

func (b *qnnRows) level() string {
	switch {
	case slices.ContainsFunc(b.shapes, func(s *qnnShape) bool { return s.linting }):
		return qnnLinting
	case slices.ContainsFunc(b.shapes, func(s *qnnShape) bool { return len(s.operators) > 0 }):
		return qnnDetailed
	}
	return qnnBasic
}

// checkLoads warns of partitions that were loaded and cannot be seen among the executions.
func (b *qnnRows) checkLoads(graphs int) {
	loads := 0
	for _, n := range b.loads {
		loads = max(loads, n)
	}
	if loads > graphs {
		b.warn(fmt.Sprintf("%d graphs were loaded and the executions show only %d, so an inference here may be one partition of the model; "+
			"record whole inferences at the detailed level, which tells partitions apart", loads, graphs))
	}
}

// checkOperators warns when whole executions of one graph differ in their operators, as they do
// after another build was appended. Cycles that do not add up have a warning of their own.
func (b *qnnRows) checkOperators() {
	if slices.ContainsFunc(b.shapes, func(s *qnnShape) bool { return s.damaged || s.linting }) {
		return
	}
	first := map[*qnnGraph]int{}
	for _, shape := range b.shapes {
		operators := len(shape.operators)
		if known, met := first[shape.graph]; !met {
			first[shape.graph] = operators
		} else if known != operators {
			b.warn(fmt.Sprintf("the execution at line %d has %d operators and an earlier one %d, and a missing one counts as 0; "+
				"check that the file is whole and holds one build", shape.line, operators, known))
			return
		}
	}
}

// chooseHost falls back on qnn-net-run's time where the API call has no row beside the total.
func (b *qnnRows) chooseHost() {
	netRun := b.metricRows[[2]string{qnnNetRunLabel, trace.Microseconds}]
	if netRun != nil && !slices.ContainsFunc(b.metrics, func(row *trace.Row) bool { return row.Is(trace.HostCall) }) {
		netRun.Role = trace.HostCall
	}
}
