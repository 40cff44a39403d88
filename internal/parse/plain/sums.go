package plain

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/capture"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sums adds up the lines of one run. Its sheet then holds no samples, and only tracks names and limits.
type sums struct {
	base string // the unit of its times: microseconds or cycles
	time *capture.Builder
	// cycles adds up a column of cycles beside the times. It is nil once a line lacks them.
	cycles *capture.Builder
}

func newSums(in *source.Input, base string) *sums {
	return &sums{base: base, time: capture.New(in), cycles: capture.New(in)}
}

// readCalls returns the number of calls that the current row stands for, or 0 if it does not say.
func (p *reader) readCalls(l label) (float64, error) {
	switch {
	case p.Kind != table.Launch && p.Calls < 0 || p.Kind != table.MeanOfCall && l.isTotal:
		return 0, nil
	case p.Kind == table.Launch || l.uncounted:
		return 1, nil
	case p.Kind == table.Sample: // the count is only evidence, and may be missing
		return table.ParseNumber(p.t.Cell(p.Calls)).Value(), nil
	}
	return p.t.Number(p.Calls)
}

// addToSums adds the current row, whose time is value, to the run of a sheet.
func (p *reader) addToSums(s *sheet.Sheet, l label, value float64, m units.Unit, calls float64) error {
	sum := p.sums[s]
	if sum == nil {
		sum = newSums(p.t.In, m.Base)
		p.sums[s] = sum
	}
	if m.Base != sum.base {
		return p.t.Fail(fmt.Sprintf("the row is in %s and earlier ones are in %s", m.Base, sum.base), "give all rows in time, or all in cycles")
	}
	line := capture.Line{Scope: trace.Operator, Name: l.name, Step: p.t.Cell(p.Iteration), Time: value, Calls: calls}
	switch {
	case l.isTotal:
		if line.Scope, line.Calls = trace.Total, 0; p.Kind == table.MeanOfCall {
			if line.Time *= calls; !l.uncounted {
				line.Calls = calls // for settleTotalOfMeans
			}
		}
	case p.Calls >= 0 && calls == 0 && value > 0:
		return p.t.FailCell(p.Calls, "gives no calls for a row that took time", source.RecordAgain)
	case p.Kind == table.MeanOfCall:
		line.Time *= calls
	}
	row, isNew, err := sum.time.Add(line)
	if err != nil {
		return err
	}
	if isNew {
		p.describe(row, l)
		p.book.LabelBytes += 4*sheet.LabelCost + 2*len(line.Name) // for the copies in the builders
	}
	if p.Kind != table.Launch && (p.Kind != table.MeanOfCall || p.Listed.Index != p.Time.Index) {
		listed, _, _ := p.readOther(p.Listed, m)
		row.CallTime += listed * calls // finish divides it
	}
	// Beside a mean or a sum of times, the cycles could be either.
	if p.Kind != table.Launch || table.IsMissing(p.t.Cell(p.Cycles.Index)) {
		sum.cycles = nil
	}
	if sum.cycles == nil {
		return nil
	}
	if line.Time, err = p.t.Number(p.Cycles.Index); err == nil {
		_, _, err = sum.cycles.Add(line)
	}
	return err
}

// finish returns the run. Its total is the table's own if every step has one, and otherwise the sum.
func (s *sums) finish(independent bool) *trace.Run {
	run := s.time.Finish(nil)
	if s.cycles != nil {
		for i, row := range s.cycles.Finish(nil).Rows {
			run.Rows[i].Cycles = row.Value
		}
	}
	var total *trace.Row
	for _, row := range run.Rows {
		if row.Scope == trace.Total && (total == nil || (total.Is(trace.Summed) || isGrandTotal(row)) && row.Value.Mean() > 0 && !slices.Contains(row.Value.Samples, 0)) {
			total = row
		}
		if row.Calls > 0 {
			row.CallTime /= row.Calls * float64(run.Inferences)
		}
		if s.base == trace.Cycles {
			row.Value, row.Cycles, row.Unit = trace.Series{}, row.Value, ""
		}
	}
	run.Rows, run.Independent = run.Operators(), independent
	if total != nil && !independent {
		run.Rows = slices.Insert(run.Rows, 0, total)
	}
	return run
}

// finishRepeats returns the run of a table in which only the repeats of its names show what a line is.
// If all repeat about equally, the lines are samples. If few repeat, the table is one inference, whose
// lines add up. Anything between could be a list of launches as well as samples.
func (p *reader) finishRepeats(s *sheet.Sheet) (*trace.Run, error) {
	rows := slices.DeleteFunc(slices.Clone(s.Rows), func(row *sheet.Row) bool { return row.Scope == trace.Total })
	if len(rows) == 0 {
		return s.Finish(false), nil
	}
	byLines := func(a, b *sheet.Row) int { return len(a.Has) - len(b.Has) }
	least, most := slices.MinFunc(rows, byLines), slices.MaxFunc(rows, byLines)
	const nearlyEven = 0.8 // a few samples may be lost, which Finish warns of
	if float64(len(least.Has)) >= nearlyEven*float64(len(most.Has)) {
		return s.Finish(false), nil
	}
	uneven := fmt.Sprintf("column %s has %s on %d lines and %s on %d", p.column(p.Name), diag.Quote(most.Name), len(most.Has), diag.Quote(least.Name), len(least.Has))
	_, base := most.Shown()
	isMixed := slices.ContainsFunc(rows, func(row *sheet.Row) bool { _, unit := row.Shown(); return unit != base })
	if p.IsMean || isMixed || 2*countRepeated(rows) > len(rows) {
		return nil, p.ambiguous(uneven+", so a time in "+p.column(p.Time.Index)+" may be one launch or one sample",
			"give --columns line=launch to add up the lines of a name, line=sample to average them, or iteration=NAME")
	}
	run, err := addUpSamples(newSums(p.t.In, base), s.Rows)
	if err == nil {
		run.Capture = false // it must compare with the same table in which no name repeats
		run.Warnings = append(run.Warnings, uneven+", so the lines of a name were added up as calls in one inference; confirm that with --columns line=launch, or give line=sample")
	}
	return run, err
}

// addUpSamples returns the run in which each sample of a row is one of its calls.
func addUpSamples(sum *sums, rows []*sheet.Row) (*trace.Run, error) {
	sum.cycles = nil
	for _, row := range rows {
		series, _ := row.Shown()
		line := capture.Line{Scope: row.Scope, Name: []byte(row.Name), Time: series.Mean() * float64(series.Count())}
		if row.Scope == trace.Operator {
			line.Calls = float64(series.Count())
		}
		added, _, err := sum.time.Add(line)
		if err != nil {
			return nil, err
		}
		added.Node = row.Node
	}
	return sum.finish(false), nil
}

// countRepeated counts the rows that have more than one line.
func countRepeated(rows []*sheet.Row) (n int) {
	for _, row := range rows {
		if len(row.Has) > 1 {
			n++
		}
	}
	return n
}
