package parse

import (
	"fmt"
	"maps"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// qnnRows turns the executions of a run into rows with one sample for each inference.
type qnnRows struct {
	*qnnRun
	in         *input
	inferences int
	partitions map[*qnnGraph]*qnnPartition
	total      *trace.Row
	metrics    []*trace.Row
	metricRows map[[2]string]*trace.Row // by name and, but for times and cycles, unit
	rows       int
}

// qnnPartition is the rows of one graph.
type qnnPartition struct {
	operators []*trace.Row
	byLabel   map[qnnOperatorKey]*trace.Row
	filled    int     // executions
	threads   float64 // HVX threads in the latest of them
}

type qnnOperatorKey struct {
	label  string
	repeat int
}

// qnnPlan says where the values of a shape go.
type qnnPlan struct {
	partition *qnnPartition
	samples   [][]float64 // for each event; nil if it has no row
	shares    [][]float64 // for each event that is an operator in cycles, its share of the time
	time      int         // index of the total in microseconds, or -1
	cycles    int         // index of the total in cycles, or -1
	threads   int         // index of the number of HVX threads, or -1
}

// build makes the run's rows.
func (r *qnnRun) build(in *input) (*trace.Run, error) {
	graphs := r.findGraphs()
	inferences, err := r.countInferences(in, graphs)
	if err != nil {
		return nil, err
	}
	b := &qnnRows{
		qnnRun: r, in: in, inferences: inferences, total: &trace.Row{Scope: trace.Total, Name: r.totalName()},
		partitions: map[*qnnGraph]*qnnPartition{}, metricRows: map[[2]string]*trace.Row{},
	}
	for _, g := range graphs {
		b.partitions[g] = &qnnPartition{byLabel: map[qnnOperatorKey]*trace.Row{}}
	}
	plans := make([]qnnPlan, len(r.shapes))
	for i, shape := range r.shapes {
		if plans[i], err = b.plan(shape); err != nil {
			return nil, err
		}
	}
	for i, plan := range plans {
		if b.total.Name == "" || plan.time < 0 && (plan.cycles < 0 || !b.total.Value.Empty()) {
			return nil, in.fail(r.shapes[i].line, "the execution that begins here has no "+b.totalInWords(), recordAgain)
		}
	}
	b.fill(plans)
	return b.describe(graphs), nil
}

// totalName picks one total for the whole run, lest an execution without it get a longer time.
func (r *qnnRun) totalName() (name string) {
	best := 0
	for _, shape := range r.shapes {
		for _, e := range shape.events {
			if e.role == qnnLayer {
				continue
			}
			if rank := e.totalRank(); rank > best {
				best, name = rank, e.name
			}
		}
	}
	return name
}

func (b *qnnRows) totalInWords() string {
	if b.total.Name == "" {
		return "time for the whole graph"
	}
	return diag.Quote(b.total.Name)
}

func (b *qnnRows) onHTP() bool { return strings.HasSuffix(b.total.Name, qnnTotalLabel) }

func (b *qnnRows) plan(shape *qnnShape) (qnnPlan, error) {
	n := len(shape.events)
	p := qnnPlan{b.partitions[shape.graph], make([][]float64, n), make([][]float64, n), -1, -1, -1}
	for i, e := range shape.events {
		switch {
		case e.role == qnnLayer || e.role == qnnAttribute || e.role == qnnLintNote:
		case e.label == qnnThreadsLabel:
			p.threads = i
		case e.name == b.total.Name && e.isTime():
			index := &p.time
			if e.unit == trace.Cycles {
				index = &p.cycles
			}
			if *index >= 0 {
				return p, b.in.fail(shape.line, fmt.Sprintf("%s comes twice in the execution that begins here, so the EXECUTE row between two executions is missing", b.totalInWords()), recordAgain)
			}
			*index, p.samples[i] = i, b.samplesIn(b.total, e.unit, b.inferences)
		default:
			row := b.metric(e)
			if err := b.in.checkSize(b.rows, b.inferences); err != nil {
				return p, err
			}
			p.samples[i] = b.samplesIn(row, e.unit, b.inferences)
		}
	}
	return p, b.planOperators(shape, &p)
}

func (b *qnnRows) metric(e *qnnEvent) *trace.Row {
	key := [2]string{e.name, e.unit}
	if e.isTime() {
		key[1] = trace.Microseconds
	}
	row := b.metricRows[key]
	if row == nil {
		row = &trace.Row{Scope: trace.Metric, Name: e.name, Gating: trace.Informative}
		row.SetRole(trace.HostCall, e.role == qnnCall || e.name == qnnHostLabel)
		b.metrics, b.metricRows[key] = append(b.metrics, row), row
		b.rows++
	}
	return row
}

func (b *qnnRows) planOperators(shape *qnnShape, p *qnnPlan) error {
	repeats := make(map[[2]string]int, len(shape.operators))
	rows := make([]*trace.Row, len(shape.operators))
	for n, i := range shape.operators {
		e := shape.events[i]
		// A layer may be listed once in cycles and once in microseconds.
		label := strings.TrimSuffix(e.name, " (us)")
		key := qnnOperatorKey{label, repeats[[2]string{label, e.unit}]}
		repeats[[2]string{label, e.unit}]++
		if rows[n] = p.partition.byLabel[key]; rows[n] == nil {
			rows[n] = qnnOperator(e.label)
			rows[n].Attrs = shape.attrs(i)
			p.partition.operators, p.partition.byLabel[key] = append(p.partition.operators, rows[n]), rows[n]
			b.rows++
		}
		if err := b.in.checkSize(b.rows, b.inferences); err != nil {
			return err
		}
		p.samples[i] = b.samplesIn(rows[n], e.unit, b.inferences)
	}
	if p.time < 0 || p.cycles < 0 && !b.onHTP() {
		return nil // there is no clock
	}
	for n, i := range shape.operators {
		if row := rows[n]; shape.events[i].unit == trace.Cycles && (row.Derived || row.Value.Empty()) {
			row.Derived, p.shares[i] = true, b.samplesIn(row, trace.Microseconds, b.inferences)
		}
	}
	return nil
}

// attrs returns what the operator's own row, and those under it, say of its structure.
func (s *qnnShape) attrs(operator int) map[string]string {
	attrs := maps.Clone(s.events[operator].attrs)
	for _, e := range s.events[operator+1:] {
		if e.role != qnnAttribute {
			break
		}
		if attrs == nil {
			attrs = map[string]string{}
		}
		for key, value := range e.attrs {
			attrs[key] = strings.TrimPrefix(attrs[key]+"; "+value, "; ")
		}
	}
	return attrs
}

// fill adds each execution to the samples of its inference.
func (b *qnnRows) fill(plans []qnnPlan) {
	faults, first, threadsVary := 0, "", false
	for shape, values := range b.replay {
		p := &plans[shape.index]
		inference := p.partition.filled / shape.graph.calls
		if p.partition.filled++; inference >= b.inferences {
			continue
		}
		p.add(shape, values, inference)
		if !shape.addsUp(values) {
			if faults++; faults == 1 {
				first = fmt.Sprintf("in inference %d they make %.0f of %.0f", inference+1, shape.operatorCycles(values), values[shape.cycles])
			}
		}
		if p.threads >= 0 {
			threadsVary = threadsVary || p.partition.threads != 0 && p.partition.threads != values[p.threads]
			p.partition.threads = values[p.threads]
		}
	}
	if faults > 0 {
		b.warn(fmt.Sprintf("the operators' cycles do not add up to the total in %d of %d executions (%s), so rows may be missing; %s", faults, b.executions, first, recordAgain))
	}
	if threadsVary {
		b.warn("the number of HVX threads changes during the run, which changes the times; the last one is taken as the run's")
	}
}

// add records one execution. The HTP has no fixed clock, and its operators overlap on several
// threads, so an operator's time is its share of the cycles of this very execution.
func (p *qnnPlan) add(shape *qnnShape, values []float64, inference int) {
	var cycles, perCycle float64
	if p.cycles >= 0 {
		cycles = values[p.cycles]
	}
	if cycles == 0 {
		cycles = shape.operatorCycles(values)
	}
	if p.time >= 0 && cycles > 0 {
		perCycle = values[p.time] / cycles
	}
	for i, v := range values {
		if samples := p.samples[i]; samples != nil {
			samples[inference] += v
		}
		if shares := p.shares[i]; shares != nil {
			shares[inference] += v * perCycle
		}
	}
}
