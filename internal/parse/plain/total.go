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
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// label is a row's name, and what that says about the row.
type label struct {
	name    []byte
	isTotal bool
	// uncounted means that the row may be in a footer by its name, and lacks the calls that operators have.
	uncounted bool
}

func (p *reader) readLabel() label {
	name := p.t.Cell(p.nameColumn())
	isTotal := p.isTotal(name)
	lacksCalls := p.Kind != table.Sample && p.Calls >= 0 && !table.ParseNumber(p.t.Cell(p.Calls)).Valid()
	return label{name, isTotal, lacksCalls && (isTotal || table.MayBeTotalName(name) || table.IsStatisticName(string(name)))}
}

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
// column that spans inferences is neither.
func (p *reader) keepsTotal(name []byte) bool {
	switch {
	case p.IgnoreTotal || p.nameColumn() == p.Run:
		return false
	case table.IsMissing(p.t.Cell(p.Time.Index)):
		p.t.Warn(diag.Quote(name) + " has no time, so it was left out; fill its cell")
		return false
	case p.lacksIteration():
		if !p.isSumOfColumn() {
			p.t.Warn(diag.Quote(name) + " names no iteration, so it was left out; give each iteration its own total")
		}
		return false
	}
	return true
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

// dropSubtotals removes a total that has two or more lines for each of an operator's, some well below their sum, as
// in a table of sections. It refuses one that also has a line for the whole model, unless a grand total is known.
func (p *reader) dropSubtotals(s *sheet.Sheet) error {
	isTotal := func(row *sheet.Row) bool { return row.Scope == trace.Total }
	totals, sum := slices.Concat(slice.Map(slice.Where(s.Rows, isTotal), linesOf)...), 0.0
	if len(totals) < 2 || isGrandTotal(s.Rows[0].Row) {
		return nil
	}
	for _, row := range s.Rows {
		if isTotal(row) {
			continue
		}
		lines := linesOf(row)
		if len(totals) < 2*len(lines) {
			return nil
		}
		sum += stat.Mean(lines)
	}
	if slices.Min(totals) >= (1-sumDoubt)*sum {
		return nil
	}
	const cause, cure = "the total comes more often than the other rows", `name the model's own "Grand total"`
	if slices.Max(totals) >= (1-sumRounding)*sum {
		return p.t.In.Fail(0, cause+", so its lines may be those of sections or of the model", cure)
	}
	s.Rows = slices.DeleteFunc(s.Rows, isTotal)
	p.t.Warn(cause + ", so it was left out as a subtotal; " + cure)
	return nil
}

func linesOf(row *sheet.Row) []float64 {
	series, _ := row.Shown()
	return slice.Where(series.Samples, func(v float64) bool { return !math.IsNaN(v) })
}

// checkTotalIsWhole refuses a total that some iterations lack. The sum of the rows would replace it, and look faster
// than the other side's total. A total with one line is a spreadsheet's sum of the column.
func (p *reader) checkTotalIsWhole(s *sheet.Sheet, run *trace.Run) error {
	if total := run.Total(); run.Independent || total != nil && !total.Is(trace.Summed) {
		return nil
	}
	if name := s.Names[p.totalName]; name != nil {
		if lines := len(slice.Where(name.Rows[0].Has, func(has bool) bool { return has })); lines > 1 && lines < run.Inferences {
			return p.t.In.Fail(0, fmt.Sprintf("%s has a time in only %d of %d iterations", diag.Quote(p.totalName), lines, run.Inferences), "give it one in each, or remove its rows")
		}
	}
	return nil
}

// settleTotalOfMeans decides what the total of a table of means stands for. Its cell may be a mean over its own calls,
// the time of one inference, or a spreadsheet's sum of the column, which is no cost at all.
func (p *reader) settleTotalOfMeans(run *trace.Run) error {
	total, operators := run.Total(), run.Operators()
	if p.Kind != table.MeanOfCall || total == nil || total.Is(trace.Summed) || len(operators) == 0 {
		return nil
	}
	ofCosts, ofMeans := cost(total)/sumOf(operators, cost), costOfCall(total)/sumOf(operators, costOfCall)
	calls, isSumOfColumn := operators[0].Calls, false
	switch {
	case total.Calls > 0:
		isSumOfColumn = math.Abs(math.Log(ofMeans)) < math.Abs(math.Log(ofCosts))-sumRounding
	case math.Abs(ofCosts-1) <= sumRounding:
	case !slices.ContainsFunc(operators, func(row *trace.Row) bool { return row.Calls != calls }):
		total.Value, total.Cycles = total.Value.Scale(calls), total.Cycles.Scale(calls)
	case ofCosts > 1:
	case math.Abs(ofMeans-1) <= sumDoubt:
		isSumOfColumn = true
	default:
		return p.t.In.Fail(0, diag.Quote(total.Name)+" has no calls and is less than the rows' calls add up to, so its cost is unknown",
			"give it the number of inferences as its calls, or remove it")
	}
	total.Calls = 0
	if sum := summary.LayerSum(operators); isSumOfColumn && sum != nil {
		*total = *sum
	}
	return nil
}
