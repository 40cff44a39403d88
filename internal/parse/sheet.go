package parse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sheet gathers a run from a table that has a line for each sample, in any order.
// Until finish, samples are indexed by iteration, with NaN where the table has none.
type sheet struct {
	book  *sheets
	rows  []*sheetRow
	names map[string]*sheetName

	iterations int
	cells      int // rows times iterations
	byNumber   map[float64]int
	byText     map[string]int
	latest     int  // the iteration of the latest line
	shuffled   bool // some line went back to an earlier iteration

	warnings []string
}

type sheetRow struct {
	*trace.Row
	has []bool // for each iteration
}

// sheetName is the rows of one name. Its second line within an iteration is a second row.
type sheetName struct {
	rows            []*sheetRow
	lines           int
	iteration, next int // rows before next are known to have this iteration
}

// nthLine, as an iteration, makes the k-th line of a name its k-th sample.
const nthLine = -1

// sheets is the runs of one file.
type sheets struct {
	in                      *input
	all                     []*sheet
	byName                  map[string]*sheet
	rows, cells, labelBytes int // in all of them, for the limits
}

func newSheets(in *input) *sheets { return &sheets{in: in, byName: map[string]*sheet{}} }

// named returns the run of this name, which is empty where the table names no runs.
func (b *sheets) named(name []byte) *sheet {
	s := b.byName[string(name)]
	if s == nil {
		s = &sheet{book: b, names: map[string]*sheetName{}, byNumber: map[float64]int{}, byText: map[string]int{}}
		b.all, b.byName[string(name)] = append(b.all, s), s
		b.labelBytes += 16*labelCost + len(name)
	}
	return s
}

// labelCost is about what a map entry takes beyond its text.
const labelCost = 64

// startAgain makes later lines belong to new runs.
func (b *sheets) startAgain() { b.byName = map[string]*sheet{} }

func (b *sheets) checkSize() error {
	if b.labelBytes > maxNames {
		return b.in.tooManyNames()
	}
	if b.cells > maxSheetSamples {
		return b.in.fail(0, fmt.Sprintf("the table has more than the limit of %d samples", maxSheetSamples), recordLess)
	}
	return b.in.checkSize(b.rows, 0)
}

// iteration returns the index of the iteration that a cell names.
func (s *sheet) iteration(cell []byte) int {
	index, known := s.byText[string(cell)]
	if known {
		return index
	}
	if n := readNumber(cell); n.marks == 0 {
		index = s.iterations
	} else if index, known = s.byNumber[n.value(n.marks)]; !known {
		index, s.byNumber[n.value(n.marks)] = s.iterations, s.iterations
	}
	s.byText[string(cell)], s.iterations = index, max(s.iterations, index+1)
	s.book.labelBytes += labelCost + len(cell)
	return index
}

// place returns the row and the index of a line's sample. A new row has no Kind yet.
func (s *sheet) place(key []byte, iteration int) (*sheetRow, int, error) {
	name := s.names[string(key)]
	if name == nil {
		name = &sheetName{}
		s.names[string(key)] = name
		s.book.labelBytes += len(key)
	}
	if name.lines++; iteration == nthLine {
		iteration = name.lines - 1
	}
	if name.iteration != iteration {
		name.iteration, name.next = iteration, 0
	}
	for name.next < len(name.rows) && name.rows[name.next].hasSample(iteration) {
		name.next++
	}
	if name.next == len(name.rows) {
		row := &sheetRow{Row: &trace.Row{}}
		name.rows, s.rows = append(name.rows, row), append(s.rows, row)
		s.book.rows++
	}
	s.shuffled, s.latest, s.iterations = s.shuffled || iteration < s.latest, iteration, max(s.iterations, iteration+1)
	s.book.cells, s.cells = s.book.cells-s.cells+len(s.rows)*s.iterations, len(s.rows)*s.iterations
	if err := s.book.checkSize(); err != nil {
		return nil, 0, err
	}
	row := name.rows[name.next]
	row.has = withItem(row.has, iteration, true, false)
	return row, iteration, nil
}

func (r *sheetRow) hasSample(iteration int) bool { return iteration < len(r.has) && r.has[iteration] }

// set records a sample in microseconds, in cycles, or in a metric's own unit.
func (r *sheetRow) set(iteration int, unit string, value float64) {
	series := &r.Cycles
	if unit != trace.Cycles {
		series, r.Unit = &r.Value, unit
	}
	series.Samples = withItem(series.Samples, iteration, value, math.NaN())
}

// withItem sets an item, first filling the slice up to it.
func withItem[T any](items []T, index int, item, filler T) []T {
	for len(items) <= index {
		items = append(items, filler)
	}
	items[index] = item
	return items
}

// finish returns the run, with samples in the order of their iterations and a total, unless the
// rows are independent.
func (s *sheet) finish(independent bool) *trace.Run {
	order := s.order(independent)
	run := &trace.Run{Inferences: len(order), Independent: independent}
	var ragged []*trace.Row
	repeated := 0
	for _, row := range s.rows {
		value, cycles := reordered(row.Value.Samples, order), reordered(row.Cycles.Samples, order)
		row.Value.Samples, row.Cycles.Samples = value, cycles
		n := max(countNumbers(value), countNumbers(cycles))
		if row.Value.Summary != nil || row.Cycles.Summary != nil {
			n = len(order)
		}
		if row.Scope == trace.Total && (n < len(order) || independent || run.Total() != nil) || n == 0 && len(value)+len(cycles) > 0 {
			continue // such a total is a spreadsheet's sum of the whole column
		}
		if run.Rows = append(run.Rows, row.Row); n > 1 {
			repeated++
		}
		if n < len(order) && row.Scope == trace.Operator && len(order) > 1 {
			ragged = append(ragged, row.Row)
		}
	}
	run.Warm = 2*repeated <= len(run.Rows)
	if len(ragged) > 0 && !independent {
		s.warnings = append(s.warnings, fmt.Sprintf("%d of the names, such as %s, have fewer than the %d samples of others, and are judged on those that they have; "+
			"check that the file is whole and that no two operators share a name", len(ragged), diag.Quote(ragged[0].Name), len(order)))
	}
	// Without named iterations, nothing says which samples of ragged rows belong together.
	summable := len(ragged) == 0 || len(s.byText) > 0 && !run.Warm
	if summable && !independent {
		addLayerSum(run)
	}
	for _, row := range run.Rows {
		row.Value.Samples, row.Cycles.Samples = slices.DeleteFunc(row.Value.Samples, math.IsNaN), slices.DeleteFunc(row.Cycles.Samples, math.IsNaN)
	}
	if !summable && !independent && run.Warm {
		addLayerSum(run)
	}
	run.Warnings = s.warnings
	return run
}

// order lists the iterations that have an operator and are whole, by number where all have one.
func (s *sheet) order(independent bool) []int {
	used := make([]bool, s.iterations)
	for _, row := range s.rows {
		for i, has := range row.has {
			used[i] = used[i] || has && row.Scope != trace.Total
		}
	}
	if !independent && s.lastIsCut() {
		used[s.iterations-1] = false
		s.warnings = append(s.warnings, "the last inference is unfinished and was left out; check that the file is whole")
	}
	var order []int
	for i := range used {
		if used[i] {
			order = append(order, i)
		}
	}
	if len(s.byNumber) == s.iterations {
		numbers := make([]float64, s.iterations)
		for number, i := range s.byNumber {
			numbers[i] = number
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return order
}

// lastIsCut reports whether the last iteration stops part of the way through the one before it.
func (s *sheet) lastIsCut() bool {
	if s.shuffled || s.iterations < 2 {
		return false
	}
	stopped := false
	for _, row := range s.rows {
		before, last := row.hasSample(s.iterations-2), row.hasSample(s.iterations-1)
		if last && stopped {
			return false
		}
		stopped = stopped || before && !last
	}
	return stopped && slices.ContainsFunc(s.rows, func(row *sheetRow) bool { return row.Scope != trace.Total && row.hasSample(s.iterations-1) })
}

func reordered(samples []float64, order []int) []float64 {
	if samples == nil {
		return nil
	}
	out := make([]float64, len(order))
	for i, from := range order {
		if out[i] = math.NaN(); from < len(samples) {
			out[i] = samples[from]
		}
	}
	return out
}

func countNumbers(samples []float64) (n int) {
	for _, v := range samples {
		if !math.IsNaN(v) {
			n++
		}
	}
	return n
}

// addLayerSum gives a run without a total the sum of its operators, in each unit that all have.
func addLayerSum(run *trace.Run) {
	if run.Total() != nil {
		return
	}
	total := &trace.Row{Scope: trace.Total, Name: classify.LayerSum, Derived: true}
	var values, cycles []trace.Series
	for _, row := range run.Rows {
		if row.Scope == trace.Operator {
			values, cycles, total.Derived = append(values, row.Value), append(cycles, row.Cycles), total.Derived && row.Derived
		}
	}
	if total.Value, total.Cycles = sumOfSeries(values), sumOfSeries(cycles); !total.Value.Empty() {
		total.Unit = trace.Microseconds
	}
	if !total.Value.Empty() || !total.Cycles.Empty() {
		run.Rows = slices.Insert(run.Rows, 0, total)
	}
}

// sumOfSeries adds sample by sample where the parts line up, and else adds their means.
func sumOfSeries(parts []trace.Series) trace.Series {
	if len(parts) == 0 || slices.ContainsFunc(parts, trace.Series.Empty) {
		return trace.Series{}
	}
	sums := make([]float64, len(parts[0].Samples))
	if slices.ContainsFunc(parts, func(p trace.Series) bool { return p.Summary != nil || len(p.Samples) != len(sums) }) {
		var sum float64
		for _, part := range parts {
			sum += part.Describe().Mean
		}
		return figure(sum)
	}
	for _, part := range parts {
		for i, v := range part.Samples {
			if !math.IsNaN(v) {
				sums[i] += v
			}
		}
	}
	return samplesOf(sums...)
}
