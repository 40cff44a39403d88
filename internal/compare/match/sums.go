package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// summedTotal names the total of a trace that has none of its own.
const summedTotal = "sum of operators"

// sumColumns adds columns up, inference by inference, under the given label. It returns nil if
// they share no unit.
func sumColumns(label trace.Row, parts []*trace.Column) *trace.Column {
	if len(parts) == 0 {
		return nil
	}
	sum := &trace.Column{Runs: make([]*trace.Row, len(parts[0].Runs))}
	rows := make([]*trace.Row, 0, len(parts))
	for run := range sum.Runs {
		rows = rows[:0]
		for _, part := range parts {
			if part.Runs[run] != nil {
				rows = append(rows, part.Runs[run])
			}
		}
		sum.Runs[run] = trace.Sum(label, rows)
		sum.Row = cmp.Or(sum.Runs[run], sum.Row)
	}
	if sum.Row == nil {
		return nil
	}
	return sum
}

// SummedTotal returns a total that is the sum of some parts, or nil if they share no unit.
func SummedTotal(parts []*trace.Column) *trace.Column {
	return sumColumns(trace.Row{Scope: trace.Total, Name: summedTotal}, parts)
}

func isTotal(c *trace.Column) bool { return c.Scope == trace.Total }

// totalIsSum reports whether a side's total, which it must have, is only the sum of its operators.
// Either the reader says so, or the warm figures show it, as they do for a table's footer.
func totalIsSum(columns []*trace.Column) bool {
	total, sum := columns[slices.IndexFunc(columns, isTotal)], 0.0
	if !slices.ContainsFunc(total.Runs, func(row *trace.Row) bool { return row != nil && !row.Is(trace.Summed) }) {
		return true
	}
	cycles := total.Value.Empty()
	for _, operator := range ofScope(columns, trace.Operator) {
		sum += operator.Mean(cycles)
	}
	return math.Abs(sum-total.Mean(cycles)) < 1e-6*sum
}

// withTotals gives both sides a total that means the same. If one side has only the sum of its
// operators, the other side's measured total is replaced by its sum too. Totals are left alone if both
// sides have one and keepMeasured is set.
func withTotals(sides [2][]*trace.Column, parts trace.Scope, keepMeasured bool) [2][]*trace.Column {
	both := slices.ContainsFunc(sides[before], isTotal) && slices.ContainsFunc(sides[after], isTotal)
	if both && (keepMeasured || totalIsSum(sides[before]) == totalIsSum(sides[after])) {
		return sides
	}
	var summed [2][]*trace.Column
	for side, columns := range sides {
		total := SummedTotal(ofScope(columns, parts))
		if total == nil {
			return sides
		}
		summed[side] = append([]*trace.Column{total}, slices.DeleteFunc(slices.Clone(columns), isTotal)...)
	}
	return summed
}

func ofScope(columns []*trace.Column, scope trace.Scope) []*trace.Column {
	return slice.Where(columns, func(c *trace.Column) bool { return c.Scope == scope })
}
