package parse

import (
	"cmp"
	"math"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// readSummary keeps the statistics beside a mean, which is in the given unit unless they name theirs.
func (p *plainReader) readSummary(row *trace.Row, mean float64, m measure) error {
	const mostRepeats = 1000 // more lines of one name are samples, whatever stands beside them
	if p.iteration >= 0 || max(p.stddev.index, p.variance.index, p.count, p.low.index, p.high.index) < 0 || len(p.summaries[row]) == mostRepeats {
		return nil
	}
	var errs []error
	read := func(column figureColumn, squared bool) *float64 {
		own := cmp.Or(column.measure, m)
		text, suffix := cutUnit(p.t.cell(column.index))
		if len(suffix) > 0 {
			own = measureNamed(string(suffix))
		}
		if own.unit != m.unit || isMissing(text) { // as NaN is the deviation of one sample
			return nil
		}
		v, err := p.t.numberIn(column.index, text)
		if errs = append(errs, err); squared {
			v = math.Sqrt(v)
		}
		return new(v * own.scale)
	}
	sum := trace.Summary{Mean: mean, StdDev: cmp.Or(read(p.stddev, false), read(p.variance, true)), Min: read(p.low, false), Max: read(p.high, false)}
	if !isMissing(p.t.cell(p.count)) {
		n, err := p.t.number(p.count)
		if err == nil && (n != math.Trunc(n) || n > math.MaxInt32) {
			err = p.t.failCell(p.count, "is not a count", "give the number of samples, or remove the column")
		}
		if sum.N, errs = int(n), append(errs, err); n == 1 {
			sum.StdDev = nil // written as 0, which would make any later spread look far worse
		}
	}
	p.summaries[row] = append(p.summaries[row], sum)
	p.sheets.cells += 8 // a summary takes the room of so many samples
	return cmp.Or(errs...)
}

// summarise makes each line a row with a summary, if the table is one of means: it has statistics or
// calls its times means, and does not repeat most of its names.
func (p *plainReader) summarise(s *sheet) bool {
	repeated := 0
	for _, row := range s.rows {
		if len(row.has) > 1 {
			repeated++
		}
	}
	if p.iteration >= 0 || 2*repeated > len(s.rows) || len(p.summaries) == 0 && (!p.isMean || repeated > 0) {
		return false
	}
	var rows []*sheetRow
	for _, row := range s.rows {
		series, unit := row.Shown()
		for i, mean := range series.Samples {
			line := *row.Row
			sum := trace.Summary{Mean: mean}
			if i < len(p.summaries[row.Row]) {
				sum = p.summaries[row.Row][i]
			}
			line.Value, line.Cycles = trace.Series{Summary: &sum}, trace.Series{}
			if cycles := row.Cycles.Samples; unit == trace.Cycles {
				line.Value, line.Cycles = line.Cycles, line.Value
			} else if i < len(cycles) && !math.IsNaN(cycles[i]) {
				line.Cycles = figure(cycles[i])
			}
			rows = append(rows, &sheetRow{&line, []bool{true}})
		}
	}
	s.rows, s.iterations = rows, 1
	return true
}

// commonCount returns the number of samples that all operators have, or 0.
func commonCount(run *trace.Run) int {
	count := -1
	for _, row := range run.Rows {
		if series, _ := row.Shown(); row.Scope == trace.Operator {
			if n := series.Describe().N; count < 0 || n == count {
				count = n
			} else {
				return 0
			}
		}
	}
	return max(count, 0)
}
