package html

import (
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// data is what the scripts draw from. assets/js/types.js describes the same shapes.
type data struct {
	Sides []*side `json:"sides"` // the baseline and the current one, or the one inspected
	Rows  []*row  `json:"rows"`
}

type side struct {
	*result.Side
	Series []*run `json:"series"`
	// Summed describes the sum of the operators in an inference, for a trace without a total.
	Summed *result.Stats `json:"summed,omitempty"`
}

type row struct {
	result.Row         // without the fields that the cells hold
	Cells      []*cell `json:"cells"` // one for each side; nil where it lacks the row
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
	d := &data{}
	if r.Baseline == nil || r.Current == nil {
		return d
	}
	for _, from := range r.Rows {
		to := &row{Row: *from, Cells: []*cell{newCell(from.Label, from.Baseline), newCell(from.Label, from.Current)}}
		to.Baseline, to.Current, to.Delta, to.Why = nil, nil, nil, report.Why(from)
		d.Rows = append(d.Rows, to)
	}
	d.addSide(r.Baseline)
	d.addSide(r.Current)
	return d
}

func inspectionData(in *result.Inspection) *data {
	d := &data{}
	for _, from := range in.Rows {
		d.Rows = append(d.Rows, &row{Row: result.Row{Label: from.Label}, Cells: []*cell{newCell(from.Label, &from.Stats)}})
	}
	d.addSide(&in.Side)
	return d
}

// addSide adds the next side, and fills in what its cells need from its runs.
func (d *data) addSide(from *result.Side) {
	var cells []*cell
	for _, row := range d.Rows {
		if c := row.Cells[len(d.Sides)]; c != nil && c.Stats.Column != nil {
			cells = append(cells, c)
		}
	}
	setOrder(cells, from.Traces)
	// Keep no samples for a layer metric that has one value in each run. There are several such metrics
	// for each layer, and they have no distribution to draw.
	cells = slices.DeleteFunc(cells, func(c *cell) bool {
		series, _ := c.Stats.Column.Shown()
		return c.Stats.Column.Of != "" && len(series.Samples) < 2
	})
	d.Sides = append(d.Sides, &side{Side: from, Series: sampleRuns(from.Traces, cells), Summed: summedOperators(from.Traces)})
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
