package plain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// isTotal reports whether a name is that of the table's total.
func (p *reader) isTotal(name []byte) bool {
	if p.t.In.Options.Independent {
		return table.IsPlainTotalName(name)
	}
	return table.IsTotalName(name)
}

// nameColumn returns the column that has the current row's name. People also write a total's in the first one.
func (p *reader) nameColumn() int {
	if len(p.t.Cell(p.Name)) == 0 && p.isTotal(p.t.Cell(0)) {
		return 0
	}
	return p.Name
}

// keepsTotal reports whether the current row, a total, is that of a run or an inference. A spreadsheet's sum of a
// column that spans inferences, or that holds the means of calls, is neither.
func (p *reader) keepsTotal(name []byte) bool {
	switch {
	case p.IgnoreTotal || table.IsMissing(p.t.Cell(p.Time.Index)) || p.nameColumn() == p.Run:
		return false
	case p.lacksIteration():
		if !p.isSumOfColumn() {
			p.t.Warn(diag.Quote(name) + " names no iteration, so it was left out; give each iteration its own total")
		}
		return false
	}
	return p.Kind != table.MeanOfCall || !p.isSumOfColumn()
}

// isSumOfInferences reports whether the current row has a name such as "Sum", and adds up all iterations above it.
func (p *reader) isSumOfInferences(name []byte) bool {
	return p.lacksIteration() && table.MayBeTotalName(name) && p.isSumOfColumn()
}

func (p *reader) lacksIteration() bool {
	return p.Iteration >= 0 && (table.IsMissing(p.t.Cell(p.Iteration)) || p.nameColumn() == p.Iteration)
}

// isSumOfColumn reports whether the current row's time is the sum of the operators' above it.
func (p *reader) isSumOfColumn() bool {
	value, _, err := p.readTime()
	return err == nil && math.Abs(value-p.evidence.sumOfTimes) <= sumRounding*value
}

// isUncountedSum reports whether the current row may be a total by its name, and lacks the calls that operators have.
func (p *reader) isUncountedSum(name []byte) bool {
	return p.Kind != table.Sample && p.Calls >= 0 && !table.ParseNumber(p.t.Cell(p.Calls)).Valid() && (p.isTotal(name) || table.MayBeTotalName(name))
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

// dropSubtotals removes a total that has at least two lines for each of an operator's, as in a table of sections.
// Any one of them is only a part of the model.
func (p *reader) dropSubtotals(s *sheet.Sheet) {
	lines := func(row *sheet.Row) int { return len(slice.Where(row.Has, func(has bool) bool { return has })) }
	most, totals := 0, map[string]int{}
	for _, row := range s.Rows {
		if row.Scope == trace.Total {
			totals[row.Name] += lines(row)
		} else {
			most = max(most, lines(row))
		}
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row *sheet.Row) bool {
		isSubtotal := row.Scope == trace.Total && most > 0 && totals[row.Name] >= 2*most
		if isSubtotal {
			p.t.Warn(diag.Quote(row.Name) + ` comes more often than the other rows, so it was left out as a subtotal; name the model's own "Grand total"`)
		}
		return isSubtotal
	})
}

// largerTotal returns a total without calls if it is at least the sum of the operators, and otherwise that sum. A
// slower model then never gets a smaller total.
func largerTotal(run *trace.Run, stated *trace.Row) *trace.Row {
	operators := run.Operators()
	sum := summary.LayerSum(operators)
	if sum == nil || cost(stated) >= cost(sum) {
		return stated
	}
	if !equalsSum(stated, operators) {
		run.Warnings = append(run.Warnings, diag.Quote(stated.Name)+" has no calls and is less than the sum of the rows, so it was left out; give its calls")
	}
	return sum
}
