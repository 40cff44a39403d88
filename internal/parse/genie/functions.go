package genie

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// functionCall is one call of a function of the runtime. Its duration includes its children's.
type functionCall struct {
	Name  string   `json:"name"`
	Phase string   `json:"ph"`
	Dur   *float64 `json:"dur"`
	Args  struct {
		Depth int `json:"stackDepth"`
	} `json:"args"`
}

// functionRows makes a row for each function and stack depth. Each call is a sample, since the number of
// calls depends on the number of tokens. Calls overlap without nesting, so nothing is added up.
func functionRows(in *source.Input, events []functionCall, query *callGroup) ([]*trace.Row, error) {
	var rows []*trace.Row
	byName := map[string]*trace.Row{}
	for _, event := range events {
		if event.Phase != "X" {
			continue
		}
		if event.Dur == nil {
			return nil, in.MissingField("trace event "+diag.Quote(event.Name), "dur")
		}
		name := fmt.Sprintf("%s (depth %d)", event.Name, event.Args.Depth)
		if byName[name] == nil {
			byName[name] = summary.InfoRow(name, trace.Series{})
			byName[name].Type = "function"
			rows = append(rows, byName[name])
		}
		byName[name].Value.Samples = append(byName[name].Value.Samples, *event.Dur)
	}
	// A function that is not called once a token may span the whole answer, and so depends on the
	// workload.
	few, workload := max(query.sum(keyGeneratedTokens)/2, float64(query.count)), query.workload()
	for _, row := range rows {
		if float64(len(row.Value.Samples)) <= few {
			row.Workload = workload
		}
	}
	return rows, nil
}
