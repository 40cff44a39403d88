package html

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// data is what the scripts draw from. assets/js/types.js describes the same shapes.
type data struct {
	Cases []*caseData `json:"cases"` // in the order of the result's cases; one if it has none
}

// caseData is all that the page shows at one time.
type caseData struct {
	// Sides has the baseline and the current side. It has one side in an inspection, and for a case
	// that only one side ran.
	Sides []*side `json:"sides"`
	Rows  []*row  `json:"rows"`
}

type side struct {
	*result.Side
	Name   string `json:"name"`
	Series []*run `json:"series"`
	// MedianRun and OpeningRun are indices into Series. The timeline opens on the second.
	MedianRun  int `json:"median_run"`
	OpeningRun int `json:"opening_run"`
	// Summed describes the sum of the operators in an inference, for a trace without a total.
	Summed  *result.Stats `json:"summed,omitempty"`
	Capture bool          `json:"capture,omitempty"` // its times are sums over a whole capture

	sampled []*cell // the cells that get samples
}

type row struct {
	result.Row           // without the fields that the cells hold
	Cells      []*cell   `json:"cells"` // one for each side; nil where it lacks the row
	Tile       tileGroup `json:"tile,omitempty"`
}

// cell is one row on one side.
type cell struct {
	Stats     *result.Stats `json:"stats"`               // in the row's unit
	Cycles    *result.Stats `json:"cycles,omitempty"`    // the same in cycles, if the row has them besides its unit
	Quartiles []float64     `json:"quartiles,omitempty"` // the first and third, from a summary
	Derived   bool          `json:"derived,omitempty"`   // the time was computed from cycles and a clock
	Order     int           `json:"order"`               // its position in execution order
	Own       *properties   `json:"own,omitempty"`       // this side's properties, if they differ from the row's
	Runs      []*samples    `json:"runs,omitempty"`      // one for each run; nil where none were kept

	row      int  // the index of its row
	inCycles bool // the row's unit is cycles
}

// properties are the parts of a label that may differ between the sides.
type properties struct {
	Type      string            `json:"type,omitempty"`
	Provider  string            `json:"provider,omitempty"`
	Partition string            `json:"partition,omitempty"`
	Shape     string            `json:"shape,omitempty"`
	Precision string            `json:"precision,omitempty"`
	Attrs     map[string]string `json:"attributes,omitempty"`
}

func comparisonData(r *result.Result) *data {
	parts := r.ByCase()
	if len(parts) == 0 {
		parts = []*result.Result{r}
	}
	d := &data{Cases: slice.Map(parts, comparedCase)}
	// The worst case is the one that readers open. The second gets half its samples, the third a third.
	d.addSamples(func(place int) float64 { return 1 / float64(place+1) })
	return d
}

func comparedCase(r *result.Result) *caseData {
	c := &caseData{Rows: make([]*row, 0, len(r.Rows))}
	if r.Baseline == nil && r.Current == nil {
		return c
	}
	for _, from := range r.Rows {
		to := newRow(*from, cmp.Or(from.Current, from.Baseline))
		to.Baseline, to.Current, to.Delta, to.Why = nil, nil, nil, report.Why(from)
		c.Rows = append(c.Rows, to)
	}
	if r.Baseline != nil {
		c.addSide("Baseline", r.Baseline, func(i int) *result.Stats { return r.Rows[i].Baseline })
	}
	if r.Current != nil {
		c.addSide("Current", r.Current, func(i int) *result.Stats { return r.Rows[i].Current })
	}
	return c
}

func inspectionData(in *result.Inspection) *data {
	d := &data{Cases: slice.Map(inspectedCases(in), inspectedCase)}
	d.addSamples(func(int) float64 { return 1 })
	return d
}

// inspectedCases returns an inspection for each case, or the given one if it has no cases.
func inspectedCases(in *result.Inspection) []*result.Inspection {
	if len(in.Cases) == 0 {
		return []*result.Inspection{in}
	}
	return slice.Map(in.Cases, func(c *result.Case) *result.Inspection {
		return &result.Inspection{Side: *c.Current, Rows: slice.Where(in.Rows, func(r *result.InspectedRow) bool { return r.Case == c.Name })}
	})
}

func inspectedCase(in *result.Inspection) *caseData {
	c := &caseData{Rows: slice.Map(in.Rows, func(from *result.InspectedRow) *row { return newRow(result.Row{Label: from.Label}, &from.Stats) })}
	c.addSide("Profile", &in.Side, func(i int) *result.Stats { return &in.Rows[i].Stats })
	return c
}

// hasRows reports whether the scripts have anything to draw.
func (d *data) hasRows() bool {
	return slices.ContainsFunc(d.Cases, func(c *caseData) bool { return len(c.Rows) > 0 })
}

// newRow returns a row without cells. It drops the case's name, which the page gives once.
func newRow(from result.Row, latest *result.Stats) *row {
	suffix := result.CaseSuffix(from.Case)
	from.ID, from.ExplainedBy, from.Case = strings.TrimSuffix(from.ID, suffix), strings.TrimSuffix(from.ExplainedBy, suffix), ""
	return &row{Row: from, Tile: tileGroupOf(from.Label, latest)}
}

// addSide adds the next side, and gives each row its cell from the stats at the row's index.
func (c *caseData) addSide(name string, from *result.Side, stats func(index int) *result.Stats) {
	var cells []*cell
	for i, row := range c.Rows {
		added := newCell(row.Label, stats(i))
		if row.Cells = append(row.Cells, added); added != nil && added.Stats.Column != nil {
			added.row, cells = i, append(cells, added)
		}
	}
	setOrder(cells, from.Traces)
	// Keep no samples for a layer metric that has one value in each run. There are several such metrics
	// for each layer, and they have no distribution to draw.
	cells = slices.DeleteFunc(cells, func(c *cell) bool {
		series, _ := c.Stats.Column.Shown()
		return c.Stats.Column.Scope == trace.Metric && c.Stats.Column.Of != "" && len(series.Samples) < 2
	})
	capture := slices.ContainsFunc(from.Traces, func(r *trace.Run) bool { return r.Capture })
	c.Sides = append(c.Sides, &side{Side: from, Name: name, Capture: capture, Summed: summedOperators(from.Traces), sampled: cells})
}

func newCell(label result.Label, from *result.Stats) *cell {
	if from == nil {
		return nil
	}
	c := &cell{Stats: from, inCycles: label.Unit == trace.Cycles}
	column := from.Column
	if column == nil {
		return c
	}
	c.Own, c.Derived = ownProperties(label, column.Row), column.Derived
	var present []*trace.Row
	var cycles []trace.Series
	for _, r := range column.Runs {
		if r != nil {
			present, cycles = append(present, r), append(cycles, r.Cycles)
		}
	}
	if !c.inCycles {
		c.Cycles = result.Describe(cycles)
	}
	if len(present) == 1 {
		if sum := c.shownSeries(present[0]).Summary; sum != nil && sum.Q1 != nil && sum.Q3 != nil {
			c.Quartiles = []float64{*sum.Q1, *sum.Q3}
		}
	}
	return c
}

// inRun returns the cell's row in the run with the given index, or nil.
func (c *cell) inRun(index int) *trace.Row {
	if runs := c.Stats.Column.Runs; index < len(runs) {
		return runs[index]
	}
	return nil
}

// shownSeries returns the series that is in the row's unit.
func (c *cell) shownSeries(r *trace.Row) trace.Series {
	if c.inCycles {
		return r.Cycles
	}
	return r.Value
}

func ownProperties(label result.Label, r *trace.Row) *properties {
	if label.Type == r.Type && label.Provider == r.Provider && label.Partition == r.Partition &&
		label.Shape == r.Shape && label.Precision == r.Precision && maps.Equal(label.Attrs, r.Attributes()) {
		return nil
	}
	return &properties{r.Type, r.Provider, r.Partition, r.Shape, r.Precision, r.Attributes()}
}

func setOrder(cells []*cell, runs []*trace.Run) {
	places := map[*trace.Row]int{}
	for _, run := range runs {
		for i, r := range run.Rows {
			places[r] = i
		}
	}
	for _, c := range cells {
		c.Order = places[c.Stats.Column.Row]
	}
}

// summedOperators describes the sum of the operators in each inference. It is nil if a run has a
// total, or holds independent benchmarks.
func summedOperators(runs []*trace.Run) *result.Stats {
	var parts []trace.Series
	for _, run := range runs {
		if run.Total() != nil || run.Independent {
			return nil
		}
		parts = append(parts, trace.Series{Samples: run.InferenceTotals()})
	}
	return result.Describe(parts)
}
