package plain

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
// "Total" and "Grand total" may both occur, and the grand total then counts.
func (p *reader) checkOneTotal(name []byte) error {
	first := []byte(p.totalName)
	switch {
	case p.totalName == "":
		p.totalName = string(name)
	case textscan.Key(p.totalName) != textscan.Key(string(name)) && (!table.IsPlainTotalName(first) || !table.IsPlainTotalName(name)):
		return p.t.Fail(fmt.Sprintf("both %s and %s may be the table's total", diag.Quote(first), diag.Quote(name)), "remove or rename one of them")
	}
	return nil
}

// isGrandTotal reports whether a total row is the one that counts where a table has two.
func isGrandTotal(row *trace.Row) bool {
	return row.Scope == trace.Total && strings.HasPrefix(textscan.Key(row.Name), "grand")
}

// A row is the sum of the others if it is within sumRounding of it, and an operator if it is beyond sumDoubt. With
// one limit, noise could make a row a total in one build and an operator in the next, which doubles the model's time.
const (
	sumRounding = 0.02
	sumDoubt    = 0.2
)

// dropSumRow removes a first or last row that has a name such as "Sum" and only adds up the others. As an
// operator it would count their time twice.
func (p *reader) dropSumRow(run *trace.Run) error {
	operators := run.Operators()
	if len(operators) < 2 || run.Independent {
		return nil
	}
	for _, i := range []int{len(operators) - 1, 0} {
		row := operators[i]
		if row.Type != "" || !table.MayBeTotalName([]byte(row.Name)) {
			continue
		}
		others := slices.Delete(slices.Clone(operators), i, i+1)
		// A spreadsheet also sums a column of means. An operator may well take as long as one other.
		if len(others) > 1 && (isNearSum(row, others, cost, sumRounding) || isNearSum(row, others, costOfCall, sumRounding)) {
			run.Rows = slices.DeleteFunc(run.Rows, func(r *trace.Row) bool { return r == row })
			if total, sum := run.Total(), summary.LayerSum(others); total != nil && total.Is(trace.Summed) && sum != nil {
				total.Value, total.Cycles = sum.Value, sum.Cycles
			}
			run.Warnings = append(run.Warnings, diag.Quote(row.Name)+` equals the sum of the other rows, so it was read as their total; if it is one, name it "Total"`)
			return nil
		}
		if isNearSum(row, others, cost, sumDoubt) {
			return p.t.In.Fail(0, diag.Quote(row.Name)+" is close to the sum of the other rows, so it may be their total or an operator",
				`name it "Total" if it is their total, or else give it another name or a type`)
		}
	}
	return nil
}

// isNearSum reports whether a row's figure is within a fraction of the sum of the others'.
func isNearSum(row *trace.Row, others []*trace.Row, figure func(*trace.Row) float64, fraction float64) bool {
	sum := 0.0
	for _, other := range others {
		sum += figure(other)
	}
	return sum > 0 && math.Abs(figure(row)-sum) <= fraction*sum
}

func cost(row *trace.Row) float64 {
	series, _ := row.Shown()
	return series.Mean()
}

func costOfCall(row *trace.Row) float64 { return cost(row) / max(row.Calls, 1) }
