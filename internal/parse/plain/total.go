package plain

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// isTotal reports whether a name is that of the table's total.
func (p *reader) isTotal(name []byte) bool {
	if p.t.In.Options.Independent {
		return table.IsPlainTotalName(name)
	}
	return table.IsTotalName(name)
}

// isSumOfColumn reports whether the current row has a name such as "Sum", and lacks the iteration or the calls
// that every operator has.
func (p *reader) isSumOfColumn(name []byte) bool {
	lacks := func(column int) bool { return column >= 0 && table.IsMissing(p.t.Cell(column)) }
	return (lacks(p.Iteration) || p.Kind != table.Sample && lacks(p.Calls)) && table.MayBeTotalName(name)
}

// checkOneTotal refuses a second total of another name. Only one can be judged, and the other would be lost.
// "Total" and "Grand total" repeat each other, and may both occur.
func (p *reader) checkOneTotal(name []byte) error {
	first := []byte(p.totalName)
	switch {
	case p.totalName == "":
		p.totalName = string(name)
	case textscan.Key(p.totalName) != textscan.Key(string(name)) && !(table.IsPlainTotalName(first) && table.IsPlainTotalName(name)):
		return p.t.Fail(fmt.Sprintf("both %s and %s may be the table's total", diag.Quote(first), diag.Quote(name)), "remove or rename one of them")
	}
	return nil
}

// dropSumRow removes a first or last row that has a name such as "Sum" and only adds up the others. As an
// operator it would count their time twice.
func dropSumRow(run *trace.Run) {
	const fewest = 3 // rows; an operator may well take as long as one other
	operators := run.Operators()
	if len(operators) < fewest || run.Independent {
		return
	}
	for _, i := range []int{len(operators) - 1, 0} {
		row, others := operators[i], slices.Delete(slices.Clone(operators), i, i+1)
		if row.Type != "" || !table.MayBeTotalName([]byte(row.Name)) || !addsUp(row, others) {
			continue
		}
		run.Rows = slices.DeleteFunc(run.Rows, func(r *trace.Row) bool { return r == row })
		if total, sum := run.Total(), summary.LayerSum(others); total != nil && total.Is(trace.Summed) && sum != nil {
			total.Value, total.Cycles = sum.Value, sum.Cycles
		}
		run.Warnings = append(run.Warnings, diag.Quote(row.Name)+` equals the sum of the other rows, so it was read as their total; if it is one, name it "Total"`)
		return
	}
}

// addsUp reports whether a row's cost is the sum of the others'. A spreadsheet also sums a column of means.
func addsUp(row *trace.Row, others []*trace.Row) bool {
	const rounding = 0.005
	cost := func(r *trace.Row) float64 { series, _ := r.Shown(); return series.Mean() }
	costOfCall := func(r *trace.Row) float64 { return cost(r) / max(r.Calls, 1) }
	return slices.ContainsFunc([]func(*trace.Row) float64{cost, costOfCall}, func(figure func(*trace.Row) float64) bool {
		sum := 0.0
		for _, other := range others {
			sum += figure(other)
		}
		return sum > 0 && math.Abs(figure(row)-sum) <= rounding*sum
	})
}
