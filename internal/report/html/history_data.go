package html

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// machineData and the types below are the history's JSON. assets/history/types.js mirrors them.
type machineData struct {
	Name    string       `json:"name"`
	Commits []commit     `json:"commits"`
	Series  []seriesData `json:"series"`
}

type commit struct {
	ID      string `json:"id"` // abbreviated
	Subject string `json:"subject,omitempty"`
	Date    string `json:"date,omitempty"` // in UTC
	URL     string `json:"url,omitempty"`
}

type seriesData struct {
	ID     string          `json:"id"`
	Kind   trace.Scope     `json:"kind"`
	Name   string          `json:"name"`
	Short  string          `json:"short,omitempty"`
	Case   string          `json:"case,omitempty"`
	Type   string          `json:"type,omitempty"`
	Unit   string          `json:"unit"`
	Better trace.Direction `json:"better,omitempty"`
	Total  bool            `json:"total,omitempty"` // the host's or the device's
	Points points          `json:"points"`
	Moves  []move          `json:"moves"` // the steps, and then any creep
}

type move struct {
	From   int     `json:"from"`
	To     int     `json:"to"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Change float64 `json:"change"` // null in the JSON if it is not finite
	Worse  bool    `json:"worse,omitempty"`
	Creep  bool    `json:"creep,omitempty"`
}

// points holds a series' measurements as whole multiples of 10^Exponent. They are stored as
// differences, which are short and compress well.
type points struct {
	Runs     [][2]int32 `json:"runs"` // consecutive commits: the index of the first, and how many
	Exponent int        `json:"exponent"`
	Deltas   []int64    `json:"deltas"`          // each value less the one before
	Below    []int64    `json:"below,omitempty"` // each value less its Low; absent if all are 0
	Above    []int64    `json:"above,omitempty"` // each High less its value; absent if all are 0
}

func historyData(h *result.History) []machineData {
	return slice.Map(h.Machines, func(m *result.MachineHistory) machineData {
		return machineData{Name: m.Name, Commits: slice.Map(m.Commits, newCommit), Series: slice.Map(m.Series, newSeriesData)}
	})
}

func newCommit(from result.Commit) commit {
	c := commit{ID: result.ShortCommit(from.ID), Subject: from.Subject}
	if !from.Time.IsZero() {
		c.Date = from.Time.UTC().Format(time.DateOnly)
	}
	// The scripts rely on this check, since they set links without the template's filter.
	if strings.HasPrefix(from.URL, "https://") || strings.HasPrefix(from.URL, "http://") {
		c.URL = safe.Line(from.URL)
	}
	return c
}

func newSeriesData(s *result.Series) seriesData {
	d := seriesData{
		ID: s.ID, Kind: s.Kind, Name: s.Name, Short: s.Short, Case: s.Case, Type: s.Type, Unit: s.Unit, Better: s.Better,
		Total: s.Kind == trace.Total || s.IsDeviceTotal(), Points: newPoints(s), Moves: make([]move, 0, len(s.Steps)),
	}
	for _, m := range s.Steps {
		d.Moves = append(d.Moves, move{m.From, m.To, m.Before, m.After, m.Change, m.Change > 0, false})
	}
	if m := s.Creep; m != nil {
		d.Moves = append(d.Moves, move{m.From, m.To, m.Before, m.After, m.Change, m.Change > 0, true})
	}
	return d
}

func newPoints(s *result.Series) points {
	n := len(s.At)
	p := points{Runs: [][2]int32{}, Exponent: exponentFor(s), Deltas: make([]int64, n)}
	if !slices.Equal(s.Low, s.Values) || !slices.Equal(s.High, s.Values) {
		p.Below, p.Above = make([]int64, n), make([]int64, n)
	}
	quantum := math.Pow10(p.Exponent)
	whole := func(v float64) int64 { return int64(math.Round(v / quantum)) }
	var previous int64
	for i, at := range s.At {
		if i == 0 || at != s.At[i-1]+1 {
			p.Runs = append(p.Runs, [2]int32{at, 0})
		}
		p.Runs[len(p.Runs)-1][1]++
		value := whole(s.Values[i])
		p.Deltas[i], previous = value-previous, value
		if p.Below != nil {
			p.Below[i], p.Above[i] = value-whole(s.Low[i]), whole(s.High[i])-value
		}
	}
	return p
}

// exponentFor returns the power of ten that leaves a series' smallest value four digits. It leaves
// the largest no more than 15, which is what JavaScript adds up exactly.
func exponentFor(s *result.Series) int {
	least, most := math.Inf(1), 0.0
	for i, v := range s.Values {
		if v != 0 {
			least = min(least, math.Abs(v))
		}
		most = max(most, math.Abs(v), math.Abs(s.Low[i]), math.Abs(s.High[i]))
	}
	if most == 0 {
		return 0
	}
	return int(math.Floor(max(math.Log10(min(least, most))-3, math.Log10(most)-14, -300)))
}
