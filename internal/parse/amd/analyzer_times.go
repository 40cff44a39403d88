package amd

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// analyzerTimeline accumulates the lines of one partition.
type analyzerTimeline struct {
	sums  [2]float64 // time and cycles, summed over the lines that have both
	votes [2]int     // for each unit, the lines whose figure in it fits their unitless statistics
}

// finish builds the run. It sums each partition first, because a row's units and clock are inferred from
// the other rows of its partition.
func (a *analyzerReader) finish(s *sheet.Sheet) (*trace.Run, error) {
	timelines := map[string]*analyzerTimeline{}
	var all analyzerTimeline
	for _, row := range s.Rows {
		if line := a.lines[row.Row]; line != nil {
			if timelines[line.timeline] == nil {
				timelines[line.timeline] = &analyzerTimeline{}
			}
			timelines[line.timeline].count(line)
			all.count(line)
		}
	}
	averaged := false
	for _, row := range s.Rows {
		line := a.lines[row.Row]
		if line == nil {
			continue
		}
		timeline := timelines[line.timeline]
		if s.Iterations == 1 {
			a.useAverages(row.Row, line, timeline, &all)
			averaged = averaged || row.Value.Summary != nil || row.Cycles.Summary != nil
		}
		if row.Value.Empty() && row.Cycles.Empty() {
			return nil, a.t.In.Fail(a.t.HeaderLine, "the table does not show whether the Average of "+diag.Quote(row.Name)+" is in microseconds or cycles",
				"export the table with its µs or Cycles column shown, or give --columns time=Average,unit=us")
		}
		timeline.deriveTime(row.Row)
	}
	run := s.Finish(false)
	if averaged {
		run.Inferences = 0
	} else if run.Inferences == 1 {
		a.setStarts(run)
	}
	if all.sums[inTime] > 0 {
		run.ClockHz = 1e6 * all.sums[inCycles] / all.sums[inTime]
	}
	describePartitions(run)
	run.Warnings = append(run.Warnings, a.t.Warnings...)
	return run, nil
}

func (t *analyzerTimeline) count(line *analyzerLine) {
	if line.shown[inTime] != nil && line.shown[inCycles] != nil {
		t.sums[inTime], t.sums[inCycles] = t.sums[inTime]+*line.shown[inTime], t.sums[inCycles]+*line.shown[inCycles]
	}
	average, low, high := line.unitless[0], line.unitless[1], line.unitless[2]
	if average == nil || *average == 0 {
		return
	}
	if low == nil || high == nil { // a loose range will do: the units differ a thousandfold
		low, high = new(*average/3), new(*average*3)
	}
	const rounding = 1.02
	for u, v := range line.shown {
		if v != nil && *v*rounding >= *low && *v <= *high*rounding {
			t.votes[u]++
		}
	}
}

// inferUnit returns the unit of the unitless statistics by majority vote. A tie gives false.
func (t *analyzerTimeline) inferUnit() (unit int, ok bool) {
	if t.votes[inCycles] > t.votes[inTime] {
		unit = inCycles
	}
	return unit, t.votes[inCycles] != t.votes[inTime]
}

// useAverages replaces the figures of the inference on the screen by the averages over all inferences.
func (a *analyzerReader) useAverages(row *trace.Row, line *analyzerLine, timeline, all *analyzerTimeline) {
	if line.unitless[0] != nil {
		unit, ok := timeline.inferUnit()
		if !ok {
			unit, ok = all.inferUnit()
		}
		if !ok {
			a.t.Warn("the Average column fits neither the microseconds nor the cycles beside it, so the one inference that was shown is used")
		} else if line.overall[unit][0] == nil {
			line.overall[unit] = line.unitless
		}
	}
	var series [2]trace.Series
	for u, figures := range line.overall {
		if figures[0] != nil {
			series[u].Summary = &trace.Summary{Mean: *figures[0], Min: figures[1], Max: figures[2]}
		}
	}
	if series[inTime].Empty() && series[inCycles].Empty() {
		return
	}
	// Convert to the missing unit at the line's own clock, so that both describe the same inferences.
	for u := range series {
		if mine, other := line.shown[u], line.shown[1-u]; series[u].Empty() && mine != nil && other != nil && *other > 0 {
			series[u] = series[1-u].Scale(*mine / *other)
		} else if series[u].Empty() && mine != nil && series[1-u].Mean() == 0 {
			series[u] = series[1-u].Scale(1)
		}
	}
	if series[inTime].Empty() && row.Device == trace.CPU {
		return // a CPU layer cannot be described by NPU cycles alone
	}
	if row.Value, row.Cycles, row.Unit = series[inTime], series[inCycles], ""; !row.Value.Empty() {
		row.Unit = trace.Microseconds
	}
}

// deriveTime marks a row's time as derived from its cycles, since AI Analyzer only assumes a clock. It
// also computes the time where the line has only cycles.
func (t *analyzerTimeline) deriveTime(row *trace.Row) {
	if row.Cycles.Empty() || row.Device == trace.CPU {
		return
	}
	if row.Value.Empty() && t.sums[inCycles] > 0 {
		row.Value, row.Unit = row.Cycles.Scale(t.sums[inTime]/t.sums[inCycles]), trace.Microseconds
	}
	row.Derived = !row.Value.Empty()
}

// setStarts sets each operator's start, relative to the earliest line. It sets none unless every operator
// gives its start in the unit that the run is shown in.
func (a *analyzerReader) setStarts(run *trace.Run) {
	unit, origin := inCycles, math.Inf(1)
	if slices.ContainsFunc(run.Rows, func(row *trace.Row) bool { return a.lines[row] != nil && !row.Value.Empty() }) {
		unit = inTime
	}
	for _, row := range run.Rows {
		if line := a.lines[row]; line != nil && line.start[unit] != nil {
			origin = min(origin, *line.start[unit])
		} else if row.Scope == trace.Operator {
			return
		}
	}
	for _, row := range run.Rows {
		if row.Scope == trace.Operator {
			row.Starts = []float64{*a.lines[row].start[unit] - origin}
		}
	}
}

func describePartitions(run *trace.Run) {
	partitions := map[string]bool{}
	run.AcceleratorOnly = true
	for _, row := range run.Rows {
		if row.Partition != "" {
			partitions[row.Partition] = true
		}
		if row.Scope == trace.Operator && row.Device != trace.NPU {
			run.AcceleratorOnly = false
		}
	}
	run.Partitions = len(partitions)
}
