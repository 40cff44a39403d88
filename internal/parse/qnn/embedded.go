package qnn

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The QNN provider can write the rows of its CSV into ONNX Runtime's profile, as Kernel events with the columns in
// their args. A time is the event's duration. Any other figure, such as an operator's cycles, is in args.value.

// embeddedReader groups those events into executions. Unlike the CSV's rows, they name their graph and their time.
type embeddedReader struct {
	budget *events.Budget
	in     *source.Input
	known  map[string]*event
	key    []byte // reused

	*pendingRun
	starts []int64 // of each execution

	events []*event // of the execution being read
	values []float64
	roots  map[*event]bool // those of them that have no parent
}

// NewEmbeddedReader returns a reader of QNN's events in one session of an ONNX Runtime profile.
func NewEmbeddedReader(in *source.Input, budget *events.Budget) events.ProviderReader {
	return &embeddedReader{budget: budget, in: in, known: map[string]*event{}, pendingRun: newPendingRun(), roots: map[*event]bool{}}
}

var embeddedKeys = [...]string{"qnn_event_type", "unit", "level", "qnn_operation", "qnn_graph_name", "parent_ort_node", "value"}

// The indices of embeddedKeys. Those before argValue, and the name, identify an event.
const (
	argType = iota
	argUnit
	argLevel
	argOperation
	argGraph
	argParent
	argValue
)

type embeddedArgs [len(embeddedKeys)][]byte

func (r *embeddedReader) Read(f *events.File) (taken bool, err error) {
	if !bytes.Contains(f.Args, []byte(`"qnn_event_type"`)) {
		return false, nil
	}
	var args embeddedArgs
	if err := f.PickArgs(embeddedKeys[:], args[:]); err != nil {
		return true, err
	}
	span, err := f.Span()
	if err != nil {
		return true, err
	}
	e, err := r.findEvent(f, &args)
	if err != nil || e.role == roleIgnored {
		return true, err
	}
	value, ok := e.valueOf(jsonscan.Unquote(args[argValue]), span)
	switch {
	case ok || e.role == roleAttribute || e.role == roleLintNote:
		r.add(e, value, span.Start, bytes.EqualFold(jsonscan.Unquote(args[argLevel]), []byte("ROOT")))
	case e.role == roleOperator || e.totalRank() > 0:
		return true, f.Fail(fmt.Sprintf("QNN's event %s has no number in %q", diag.Quote(e.label), "value"), source.RecordAgain)
	}
	return true, nil
}

// findEvent returns the kind of the file's current event, which it interprets as the CSV's row when it is new.
func (r *embeddedReader) findEvent(f *events.File, args *embeddedArgs) (*event, error) {
	r.key = append(r.key[:0], f.Name...)
	for _, arg := range args[:argValue] {
		r.key = append(append(r.key, 0), arg...)
	}
	if e := r.known[string(r.key)]; e != nil {
		return e, nil
	}
	text := func(arg int) string { return jsonscan.String(args[arg]) }
	fields := csvFields{
		message: textscan.Key(text(argType)), level: textscan.Key(text(argLevel)),
		title: text(argType), label: jsonscan.Unescape(f.Name), unit: text(argUnit), value: text(argValue),
	}
	e := providerEvent(fields)
	switch operation := text(argOperation); {
	case e.role == roleIgnored && !fields.hasKnownUnit() && (fields.message == "node" || fields.message == "execute"):
		return nil, f.Fail(fmt.Sprintf("%s has the unknown unit %s", diag.Quote(fields.label), diag.Quote(fields.unit)), source.RecordAgain)
	case operation != "" && operation != "execute" && e.role != roleLoad && e.role != roleIgnored:
		e = newEvent(roleOnce, fields.labelOr(operation), fields.unit) // a stage of composing, compiling or loading
	}
	e.graph = text(argGraph) + " in " + text(argParent)
	r.known[string(r.key)] = e
	e.id = uint64(len(r.known))
	r.budget.AddName(len(r.key))
	return e, nil
}

// valueOf returns the event's figure in its row's unit, and false if it has none.
func (e *event) valueOf(text []byte, span events.Span) (float64, bool) {
	if text == nil && e.unit == trace.Microseconds {
		return float64(span.Dur) / 1000, true
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value * e.scale, err == nil
}

// add processes the next event. An execution ends where another graph's begins, or where a root event repeats.
func (r *embeddedReader) add(e *event, value float64, start int64, root bool) {
	if r.loading = e.role == roleLoad || e.role == roleOnce || e.role == roleDetail && r.loading; r.loading {
		r.recordOnce(e, value)
		return
	}
	if len(r.events) > 0 && (e.graph != r.events[0].graph || r.roots[e]) {
		r.endExecution()
	}
	if len(r.events) == 0 {
		r.starts = append(r.starts, start)
		r.budget.HoldEvents(1)
	}
	if root {
		r.roots[e] = true
	}
	r.events, r.values = append(r.events, e), append(r.values, value)
	r.budget.HoldEvents(1)
}

func (r *embeddedReader) endExecution() {
	if len(r.events) == 0 {
		return
	}
	if !r.recordEvents(r.events, r.values) {
		r.budget.HoldEvents(-len(r.events)) // a new sequence would keep them
	}
	r.budget.AddSamples(len(r.values))
	r.events, r.values = r.events[:0], r.values[:0]
	clear(r.roots)
}

// recordEvents records an execution, and reports whether it is the first with these events.
func (r *pendingRun) recordEvents(events []*event, values []float64) (first bool) {
	seq := r.findSequence(events)
	if first = seq == nil; first {
		seq = r.addSequence(events, values, 0)
	}
	r.record(seq, values)
	return first
}
