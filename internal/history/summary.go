package history

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// summary is one case at one commit, reduced to a few figures for each row.
type summary struct {
	Name string `json:"name,omitzero"` // empty if it is the only case
	// Graph is a hash of all that has no noise: the operators, their work, and the set-up.
	Graph string         `json:"graph"`
	Runs  int            `json:"runs"`
	Rows  jsontext.Value `json:"rows"` // a list of rowName
	// Values has each row's typical figure (see figuresOf). Low and High have its 10th and 90th percentiles. Each is the
	// median of that figure over the runs. An imported summary has only Values.
	Values []float64 `json:"values"`
	Low    []float64 `json:"low,omitempty"`
	High   []float64 `json:"high,omitempty"`
	Means  []float64 `json:"means,omitempty"` // each without a run's slowest inference

	*layout `json:"-"`
}

// meanName is the row that holds the total's mean, which shows a slow tail that the median hides.
const meanName = "mean of the total"

// summarize reduces the runs of one commit.
func summarize(inspection *result.Inspection) ([]*summary, error) {
	cases := inspection.Cases
	if len(cases) == 0 {
		cases = []*result.Case{{Current: &inspection.Side}}
	}
	var summaries []*summary
	for _, c := range cases {
		rows := slice.Where(inspection.Rows, func(row *result.InspectedRow) bool { return row.Case == c.Name && row.Better != trace.Neither })
		s := &summary{Name: c.Name, Runs: c.Current.Runs, Graph: graphHash(c.Current, rows), layout: &layout{}}
		rows = withTotal(rows, c.Current.Independent)
		paces := pacesOf(rows, len(c.Current.Traces))
		for _, row := range rows {
			s.add(row, figuresOf(row, paces))
		}
		if err := s.seal(); err != nil {
			return nil, err
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}

// withTotal gives a model that has no total the sum of its parts.
func withTotal(rows []*result.InspectedRow, independent bool) []*result.InspectedRow {
	first := slices.IndexFunc(rows, func(row *result.InspectedRow) bool { return row.Kind.IsPart() })
	if independent || first < 0 || rows[0].Kind == trace.Total {
		return rows
	}
	parts := slice.Where(rows, func(row *result.InspectedRow) bool { return row.Kind == rows[first].Kind })
	sum := match.SummedTotal(slice.Map(parts, func(row *result.InspectedRow) *trace.Column { return row.Column }))
	if sum == nil {
		return rows
	}
	total := &result.InspectedRow{Label: result.Label{Kind: trace.Total, Name: sum.Name, Unit: rows[first].Unit}, Stats: result.Stats{Column: sum}}
	return slices.Concat([]*result.InspectedRow{total}, rows)
}

func (s *summary) add(row *result.InspectedRow, f figures) {
	add := func(name rowName, typical, low, high []float64) {
		s.rows, s.Values, s.Low, s.High = append(s.rows, name), append(s.Values, overRuns(typical)), append(s.Low, overRuns(low)), append(s.High, overRuns(high))
		s.Means = append(s.Means, overRuns(f.means))
	}
	add(rowName{row.Kind, row.Name, row.Short, row.Block, row.Unit, row.Better, row.Column.Gating, row.OnDevice, f.whole}, f.typical, f.low, f.high)
	if row.Kind == trace.Total && f.hasMeans {
		add(rowName{Kind: trace.Metric, Name: meanName, Unit: row.Unit, Better: row.Better}, f.means, f.means, f.means)
	}
}

// seal writes the rows that were added into Rows.
func (s *summary) seal() (err error) {
	s.Rows, err = json.Marshal(s.rows, jsontext.AllowInvalidUTF8(true))
	return err
}

// graphHash leaves out the software's version, which some profilers take from the commit itself, and
// the recorder's list of inputs, which has those of other cases too.
func graphHash(side *result.Side, rows []*result.InspectedRow) string {
	run := side.Traces[0]
	lines := []string{fmt.Sprintln(side.Format, run.Basis, run.Unsplit, run.Case.Phase, run.Case.Input, side.Partitions, run.WeightBytes())}
	for _, key := range slices.Sorted(maps.Keys(side.Facts)) {
		if key != trace.FactSoftware && key != trace.FactInputs {
			lines = append(lines, key+side.Facts[key])
		}
	}
	for _, row := range rows {
		calls := math.Round(row.Calls)
		if run.Capture { // its counts depend on its length
			calls = 0
		}
		if row.Column.Gating != trace.Informative && !row.Kind.IsSum() {
			lines = append(lines, fmt.Sprintln(row.Kind, row.Column.Identity(), row.Unit, row.Type, row.Provider, row.Shape, row.Precision, calls))
		}
	}
	return hashOf(lines)
}

// hashOf does not depend on the order of the lines, which a table may sort by time.
func hashOf(lines []string) string {
	hash := fnv.New64a()
	for _, line := range slices.Sorted(slices.Values(lines)) {
		hash.Write([]byte(line + "\x00"))
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

// resolve finds the layout of a summary that was read. It returns what is wrong with the summary, if anything.
func (s *summary) resolve(layouts *layouts) (fault string) {
	if s == nil {
		return "a case that is null"
	}
	if s.layout, s.Rows = layouts.parse(s.Rows), nil; s.layout == nil {
		return "rows that cannot be read"
	}
	if s.Low == nil && s.High == nil && s.Means == nil {
		s.Low, s.High, s.Means = s.Values, s.Values, s.Values
	}
	for _, figures := range [][]float64{s.Values, s.Low, s.High, s.Means} {
		if len(figures) != len(s.rows) || s.Runs < 1 || slices.ContainsFunc(figures, func(v float64) bool { return v < 0 || v > trace.MaxValue }) {
			return "figures that do not fit its rows"
		}
	}
	return ""
}
