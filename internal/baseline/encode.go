package baseline

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Encode returns the file for warm runs, oldest first, and leaves them unchanged.
// Numbers have the digits that it takes to read them back exactly.
func Encode(runs []*trace.Run) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n\"format\": %q,\n\"schema_version\": %d,\n\"runs\": [", signature, Version)
	for i, run := range runs {
		if run.Case.Phase != "" {
			return nil, &diag.Error{
				File:  run.Source,
				Cause: fmt.Sprintf("a baseline of format %d cannot store the case %s", Version, diag.Quote(string(run.Case.Phase))),
				Cure:  "compare the traces directly",
			}
		}
		run = thinned(run)
		if err := writeItem(&out, i, storeRun(run)); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - len("}"))
		out.WriteString(`,"rows":[`)
		for j, row := range run.Rows {
			if err := writeItem(&out, j, storeRow(row)); err != nil {
				return nil, err
			}
		}
		out.WriteString("\n]}")
	}
	out.WriteString("\n]\n}\n")
	return out.Bytes(), nil
}

// writeItem writes an array's i-th item on a line of its own.
func writeItem(out *bytes.Buffer, i int, item any) error {
	if i > 0 {
		out.WriteByte(',')
	}
	out.WriteByte('\n')
	line, err := json.Marshal(item, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	out.Write(line)
	return err
}

// thinned returns a copy of the run with at most MaxSamples samples a row.
func thinned(run *trace.Run) *trace.Run {
	thin := *run
	thin.Rows = make([]*trace.Row, len(run.Rows))
	for i, row := range run.Rows {
		thin.Rows[i] = new(*row)
	}
	thin.Thin(MaxSamples)
	return &thin
}
