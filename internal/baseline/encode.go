package baseline

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Encode returns the file for warm runs, oldest first, and leaves them unchanged.
// Numbers have the digits that it takes to read them back exactly.
func Encode(runs []*trace.Run) ([]byte, error) {
	var e encoder
	fmt.Fprintf(&e, "{\n\"format\": %q,\n\"schema_version\": %d,\n\"runs\": ", signature, Version)
	writeLines(&e, runs, e.run)
	e.WriteString("\n}\n")
	return e.Bytes(), e.err
}

// encoder writes the file, and keeps the first error.
type encoder struct {
	bytes.Buffer
	err error
}

func (e *encoder) value(v any) {
	if e.err == nil {
		e.err = json.MarshalWrite(&e.Buffer, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	}
}

// writeLines writes an array whose items each begin a line.
func writeLines[T any](e *encoder, items []T, write func(T)) {
	e.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			e.WriteByte(',')
		}
		e.WriteByte('\n')
		write(item)
	}
	e.WriteString("\n]")
}

func (e *encoder) run(run *trace.Run) {
	run = toStore(run)
	e.value(storeRun(run))
	e.Truncate(e.Len() - len("}")) // more members follow
	if len(run.Inputs) > 0 {
		e.WriteString(",\n\"inputs\":")
		e.value(storeInputs(run.Inputs))
	}
	if len(run.Cases) > 0 {
		e.WriteString(`,"cases":`)
		writeLines(e, run.Cases, e.run)
	} else {
		e.WriteString(`,"rows":`)
		writeLines(e, run.Rows, func(row *trace.Row) { e.value(storeRow(row)) })
	}
	e.WriteByte('}')
}

// toStore returns a copy of the run with at most MaxSamples samples a row, and what the timeline needs of
// its median inference. A session with cases loses its own samples, since the cases hold the same inferences.
func toStore(run *trace.Run) *trace.Run {
	stored := run.Copy()
	if len(run.Cases) > 0 {
		stored.Rows, stored.Inputs, stored.Dropped, stored.Kept = nil, nil, nil, nil
	}
	stored.Thin(MaxSamples)
	keepTypicalStarts(stored)
	keepTypicalBars(stored)
	return stored
}
