package plain

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A row is the sum of the others if it is within sumRounding of it, and an operator if it is beyond sumDoubt. With
// one limit, noise could make a row a total in one build and an operator in the next.
const (
	sumRounding = 0.02
	sumDoubt    = 0.2
)

// setFooterAside finds a first or last row that has a name such as "Sum" and only adds up the others, and the
// statistics such as "Average" that follow a sum or a total. As operators they would count the others' time again.
func (p *reader) setFooterAside(run *trace.Run) error {
	if run.Independent {
		return nil
	}
	operators := run.Operators()
	end := len(operators)
	for end > 1 && operators[end-1].Type == "" && table.IsStatisticName(operators[end-1].Name) {
		end--
	}
	above, statistics := operators[:end], operators[end:]
	if len(statistics) > 0 && statistics[0].Name == p.belowTotal {
		setAside(run, statistics...)
		operators, statistics = above, nil
	}
	if len(above) < 2 {
		return nil
	}
	if found, err := p.setSumAside(run, above[len(above)-1], above[:len(above)-1], statistics); found || err != nil {
		return err
	}
	_, err := p.setSumAside(run, operators[0], operators[1:], nil)
	return err
}

// setSumAside reports whether a row is the sum of the others. If so, it sets that row and those below it aside.
func (p *reader) setSumAside(run *trace.Run, row *trace.Row, others, below []*trace.Row) (found bool, err error) {
	switch {
	case row.Type != "" || !table.MayBeTotalName([]byte(row.Name)):
	case len(others) > 1 && equalsSum(row, others): // an operator may well take as long as one other
		setAside(run, append(slices.Clone(below), row)...)
		row.Role = trace.Summed // so that a comparison notices if the other side has it as an operator
		run.Warnings = append(run.Warnings, diag.Quote(row.Name)+` equals the sum of the other rows, so it was read as their total; if it is one, name it "Total"`)
		return true, nil
	case isNearSum(row, others, cost, sumDoubt):
		return false, p.t.In.Fail(0, diag.Quote(row.Name)+" is close to the sum of the other rows, so it may be their total or an operator",
			`name it "Total" if it is their total, or else give it another name or a type`)
	}
	return false, nil
}

// setAside turns operators into metrics that are only shown.
func setAside(run *trace.Run, rows ...*trace.Row) {
	for _, row := range rows {
		row.Scope, row.Gating, row.Node, row.CallTime = trace.Metric, trace.Informative, trace.Node{}, 0
	}
	if total, sum := run.Total(), summary.LayerSum(run.Operators()); total != nil && total.Is(trace.Summed) && sum != nil {
		total.Value, total.Cycles = sum.Value, sum.Cycles
	}
}

// equalsSum reports whether a row is the sum of the others' costs, or of their means, which a spreadsheet also sums.
func equalsSum(row *trace.Row, others []*trace.Row) bool {
	return isNearSum(row, others, cost, sumRounding) || isNearSum(row, others, costOfCall, sumRounding)
}

// isNearSum reports whether a row's figure is within a fraction of the sum of the others'.
func isNearSum(row *trace.Row, others []*trace.Row, figure func(*trace.Row) float64, fraction float64) bool {
	sum := sumOf(others, figure)
	return sum > 0 && math.Abs(figure(row)-sum) <= fraction*sum
}

func sumOf(rows []*trace.Row, figure func(*trace.Row) float64) (sum float64) {
	for _, row := range rows {
		sum += figure(row)
	}
	return sum
}

func cost(row *trace.Row) float64 {
	series, _ := row.Shown()
	return series.Mean()
}

func costOfCall(row *trace.Row) float64 { return cost(row) / max(row.Calls, 1) }
