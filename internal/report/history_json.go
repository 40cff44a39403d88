package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type seriesJSON struct {
	ID         string          `json:"id"`
	Kind       trace.Scope     `json:"kind"`
	Name       string          `json:"name"`
	Case       string          `json:"case,omitempty"`
	Machine    string          `json:"machine"`
	Unit       string          `json:"unit"`
	Better     trace.Direction `json:"better,omitempty"`
	Changes    []moveJSON      `json:"changes"`
	Creep      *float64        `json:"creep,omitempty"`
	CreepRange *[2]string      `json:"creep_range,omitempty"`
	Points     []pointJSON     `json:"points"`
}

type pointJSON struct {
	Commit string  `json:"commit"`
	Value  float64 `json:"value"`
}

type moveJSON struct {
	Commit   string  `json:"commit"`
	Previous string  `json:"previous"`
	Change   float64 `json:"change"`
	Before   float64 `json:"before"`
	After    float64 `json:"after"`
}

type eventJSON struct {
	Kind    string `json:"kind"`
	Machine string `json:"machine"`
	Case    string `json:"case,omitempty"`
	ID      string `json:"id"`
	moveJSON
	Behind  []string `json:"behind,omitempty"`
	Message string   `json:"message"`
}

// HistoryJSON writes a history as JSON. It has a line for each series, since a line for each point would make a
// long history several times as large.
func HistoryJSON(w io.Writer, h *result.History) error {
	head := struct {
		SchemaVersion int         `json:"schema_version"`
		Threshold     float64     `json:"threshold"`
		Warnings      []string    `json:"warnings"`
		Events        []eventJSON `json:"events"`
	}{result.SchemaVersion, h.Threshold, orEmpty(h.Warnings), []eventJSON{}}
	for _, m := range h.Machines {
		for _, e := range m.Events {
			head.Events = append(head.Events, eventJSON{
				ifElse(e.Creep, "creep", "step"), m.Name, e.Series.Case, e.Series.ID, describeMove(m, e.Move),
				slice.Map(e.Behind, func(s *result.Series) string { return s.ID }), EventSentence(e).String(),
			})
		}
	}
	if buffer, ok := w.(*bytes.Buffer); ok { // growing by doubling would take three times the memory
		buffer.Grow(sizeOfPoints(h))
	}
	text, err := json.MarshalIndent(head, "", "  ")
	write := func(pieces ...[]byte) {
		for _, piece := range pieces {
			if err == nil {
				_, err = w.Write(inertJSON(piece))
			}
		}
	}
	write(bytes.TrimSuffix(text, []byte("\n}")), []byte(",\n  \"series\": ["))
	separator := "\n    "
	for _, m := range h.Machines {
		for _, s := range m.Series {
			line, lineErr := json.Marshal(describeSeries(m, s))
			err = cmp.Or(err, lineErr)
			write([]byte(separator), line)
			separator = ",\n    "
		}
	}
	write([]byte("\n  ]\n}\n"))
	return err
}

// sizeOfPoints is a little more than the series take as JSON.
func sizeOfPoints(h *result.History) (size int) {
	for _, m := range h.Machines {
		for _, s := range m.Series {
			size += 1024 + 2*len(s.Name) + len(s.At)*(len(`{"commit":"","value":1234.5678},`)+len(m.Commits[s.At[0]].ID))
		}
	}
	return size
}

func describeMove(m *result.MachineHistory, move result.Move) moveJSON {
	return moveJSON{m.Commits[move.To].ID, m.Commits[move.From].ID, move.Change, move.Before, move.After}
}

func describeSeries(m *result.MachineHistory, s *result.Series) seriesJSON {
	out := seriesJSON{ID: s.ID, Kind: s.Kind, Name: s.Name, Case: s.Case, Machine: m.Name, Unit: s.Unit, Better: s.Better, Points: make([]pointJSON, len(s.At))}
	out.Changes = orEmpty(slice.Map(s.Steps, func(step result.Move) moveJSON { return describeMove(m, step) }))
	if s.Creep != nil {
		out.Creep, out.CreepRange = &s.Creep.Change, &[2]string{m.Commits[s.Creep.From].ID, m.Commits[s.Creep.To].ID}
	}
	for i, commit := range s.At {
		out.Points[i] = pointJSON{m.Commits[commit].ID, s.Values[i]}
	}
	return out
}
