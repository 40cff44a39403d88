package history

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rowName says what a row of a summary is.
type rowName struct {
	Kind     trace.Scope     `json:"kind"`
	Name     string          `json:"name"`
	Short    string          `json:"short_name,omitzero"`
	Block    string          `json:"block,omitzero"`
	Unit     string          `json:"unit,omitzero"`
	Better   trace.Direction `json:"better,omitzero"`
	Gating   trace.Gating    `json:"gating,omitzero"`
	OnDevice bool            `json:"on_device,omitzero"`
	Whole    bool            `json:"whole,omitzero"` // its timer counts whole units
}

// layout is the rows of a summary. Most commits have the same ones, and share a layout.
type layout struct {
	rows []rowName
	ids  []string // as in a report
}

func (l *layout) label(row int) result.Label {
	r := l.rows[row]
	return result.Label{ID: l.ids[row], Kind: r.Kind, Name: r.Name, Short: r.Short, Block: r.Block, Unit: r.Unit, Better: r.Better, OnDevice: r.OnDevice}
}

// layouts parses each list of rows only once. Several goroutines may use it.
type layouts struct {
	mutex  sync.Mutex
	parsed map[string]*layout
}

// parse returns the layout of a JSON list of rows, or nil if it is not a valid one.
func (all *layouts) parse(list []byte) *layout {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if l := all.parsed[string(list)]; l != nil {
		return l
	}
	l, ids := &layout{}, trace.IDs{}
	if json.Unmarshal(list, &l.rows) != nil {
		return nil
	}
	for _, row := range l.rows {
		if !slices.Contains(trace.Scopes, row.Kind) || row.Better != trace.Lower && row.Better != trace.Higher {
			return nil
		}
		l.ids = append(l.ids, ids.Next(row.Kind, row.Name))
	}
	if all.parsed == nil {
		all.parsed = map[string]*layout{}
	}
	all.parsed[string(list)] = l
	return l
}
