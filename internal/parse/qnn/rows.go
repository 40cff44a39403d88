package qnn

import (
	"fmt"
	"maps"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rowBuilder turns the executions of a run into rows with one sample for each inference.
type rowBuilder struct {
	*pendingRun
	in         *source.Input
	inferences int
	partitions map[*graph]*partition
	total      *trace.Row
	metrics    []*trace.Row
	metricRows map[[2]string]*trace.Row // by name and unit, with time and cycles sharing a row
	rows       int
	counter    counterVote
}

// partition holds the rows of one graph.
type partition struct {
	operators []*trace.Row
	byLabel   map[operatorKey]*trace.Row
	filled    int     // executions added so far
	threads   float64 // HVX threads in the latest execution
}

type operatorKey struct {
	label  string
	repeat int
}

// plan says which samples each value of a sequence is added to.
type plan struct {
	partition *partition
	samples   [][]float64 // for each event; nil if it has no row
	shares    [][]float64 // for each operator in cycles, the samples of its derived time
	time      int         // index of the total in microseconds, or -1
	cycles    int         // index of the total in cycles, or -1
	threads   int         // index of the number of HVX threads, or -1
}

// build makes the run's rows.
func (r *pendingRun) build(in *source.Input) (*trace.Run, error) {
	graphs := r.findGraphs()
	inferences, err := r.countInferences(in, graphs)
	if err != nil {
		return nil, err
	}
	return r.buildRows(in, graphs, inferences)
}

func (r *pendingRun) buildRows(in *source.Input, graphs []*graph, inferences int) (_ *trace.Run, err error) {
	b := &rowBuilder{
		pendingRun: r, in: in, inferences: inferences, total: &trace.Row{Scope: trace.Total, Name: r.totalName()},
		partitions: map[*graph]*partition{}, metricRows: map[[2]string]*trace.Row{},
	}
	for _, g := range graphs {
		b.partitions[g] = &partition{byLabel: map[operatorKey]*trace.Row{}}
	}
	plans := make([]plan, len(r.sequences))
	for i, seq := range r.sequences {
		if plans[i], err = b.plan(seq); err != nil {
			return nil, err
		}
	}
	for i, plan := range plans {
		if b.total.Name == "" || plan.time < 0 && (plan.cycles < 0 || !b.total.Value.Empty()) {
			return nil, in.Fail(r.sequences[i].line, r.sequences[i].describe()+" has no "+b.describeTotal(), source.RecordAgain)
		}
	}
	b.counter.trim()
	b.fill(plans)
	return b.assembleRun(graphs), nil
}

// totalName picks one event as the total of the whole run. If each execution chose its own, one that
// lacks the best event would silently get a longer time.
func (r *pendingRun) totalName() (name string) {
	best := 0
	for _, seq := range r.sequences {
		for _, e := range seq.events {
			if e.role == roleOperator {
				continue
			}
			if rank := e.totalRank(); rank > best {
				best, name = rank, e.name
			}
		}
	}
	return name
}

func (b *rowBuilder) describeTotal() string {
	if b.total.Name == "" {
		return "time for the whole graph"
	}
	return diag.Quote(b.total.Name)
}

func (b *rowBuilder) onHTP() bool { return strings.HasSuffix(b.total.Name, totalLabel) }

func (b *rowBuilder) plan(seq *sequence) (plan, error) {
	n := len(seq.events)
	p := plan{b.partitions[seq.graph], make([][]float64, n), make([][]float64, n), -1, -1, -1}
	for i, e := range seq.events {
		switch {
		case e.role == roleOperator || e.role == roleAttribute || e.role == roleLintNote:
		case e.label == threadsLabel:
			p.threads = i
		case e.name == b.total.Name && e.isTime():
			index := &p.time
			if e.unit == trace.Cycles {
				index = &p.cycles
			}
			if *index >= 0 {
				return p, b.in.Fail(seq.line, fmt.Sprintf("%s comes twice in %s, so the EXECUTE row between two executions is missing", b.describeTotal(), seq.describe()), source.RecordAgain)
			}
			*index, p.samples[i] = i, b.samplesIn(b.total, e.unit, b.inferences)
		default:
			row := b.metric(e)
			if err := b.in.CheckSize(b.rows, b.inferences); err != nil {
				return p, err
			}
			p.samples[i] = b.samplesIn(row, e.unit, b.inferences)
		}
	}
	return p, b.planOperators(seq, &p)
}

func (b *rowBuilder) metric(e *event) *trace.Row {
	key := [2]string{e.name, e.unit}
	if e.isTime() {
		key[1] = trace.Microseconds
	}
	row := b.metricRows[key]
	if row == nil {
		row = &trace.Row{Scope: trace.Metric, Name: e.name, Gating: trace.Informative}
		row.SetRole(trace.HostCall, e.role == roleCall || e.name == hostLabel)
		b.metrics, b.metricRows[key] = append(b.metrics, row), row
		b.rows++
	}
	return row
}

func (b *rowBuilder) planOperators(seq *sequence, p *plan) error {
	repeats := make(map[[2]string]int, len(seq.operators))
	rows := make([]*trace.Row, len(seq.operators))
	for n, i := range seq.operators {
		e := seq.events[i]
		// A layer may be listed once in cycles and once in microseconds.
		label := strings.TrimSuffix(e.name, " (us)")
		key := operatorKey{label, repeats[[2]string{label, e.unit}]}
		repeats[[2]string{label, e.unit}]++
		if rows[n] = p.partition.byLabel[key]; rows[n] == nil {
			rows[n] = operatorRow(e.label)
			rows[n].Attrs = seq.attrs(i)
			b.counter.add(rows[n], e.label)
			p.partition.operators, p.partition.byLabel[key] = append(p.partition.operators, rows[n]), rows[n]
			b.rows++
		}
		if err := b.in.CheckSize(b.rows, b.inferences); err != nil {
			return err
		}
		p.samples[i] = b.samplesIn(rows[n], e.unit, b.inferences)
	}
	if p.time < 0 || p.cycles < 0 && !b.onHTP() {
		return nil // nothing relates cycles to time
	}
	for n, i := range seq.operators {
		if row := rows[n]; seq.events[i].unit == trace.Cycles && (row.Derived || row.Value.Empty()) {
			row.Derived, p.shares[i] = true, b.samplesIn(row, trace.Microseconds, b.inferences)
		}
	}
	return nil
}

// attrs returns how an operator was fused or linked, from its own row and the attribute rows below it.
func (s *sequence) attrs(operator int) map[string]string {
	attrs := maps.Clone(s.events[operator].attrs)
	for _, e := range s.events[operator+1:] {
		if e.role != roleAttribute {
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
func (b *rowBuilder) fill(plans []plan) {
	faults, first, threadsVary := 0, "", false
	placed := b.inferenceOf
	for seq, values := range b.replay {
		p := &plans[seq.index]
		inference := p.partition.filled / seq.graph.calls
		if len(placed) > 0 {
			inference, placed = placed[0], placed[1:]
		}
		if p.partition.filled++; inference >= b.inferences {
			continue
		}
		p.add(seq, values, inference)
		if !seq.cyclesAddUp(values) {
			if faults++; faults == 1 {
				first = fmt.Sprintf("in inference %d they add up to %.0f of %.0f", inference+1, seq.operatorCycles(values), values[seq.cycles])
			}
		}
		if p.threads >= 0 {
			threadsVary = threadsVary || p.partition.threads != 0 && p.partition.threads != values[p.threads]
			p.partition.threads = values[p.threads]
		}
	}
	if faults > 0 {
		b.warn(fmt.Sprintf("the operators' cycles do not add up to the total in %d of %d executions (%s), so rows may be missing; %s", faults, b.executions, first, source.RecordAgain))
	}
	if threadsVary {
		b.warn("the number of HVX threads changes during the run, which changes the times; the last one is taken as the run's")
	}
}

// add records one execution. The HTP has no fixed clock, and its operators overlap on several threads. So
// an operator's time is the execution's time, multiplied by its share of that execution's cycles.
func (p *plan) add(seq *sequence, values []float64, inference int) {
	var cycles, perCycle float64
	if p.cycles >= 0 {
		cycles = values[p.cycles]
	}
	if cycles == 0 {
		cycles = seq.operatorCycles(values)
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
