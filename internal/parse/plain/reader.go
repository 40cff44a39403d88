// Package plain reads tables of names and times from any tool, as delimited text or as a JSON array
// of objects. It is the way in for a profiler that has no reader of its own.
//
// text.go and json.go present the file as rows, and reader.go turns each row into a sample. summary.go
// handles tables whose lines are means, and sums.go those whose lines are calls that add up. total.go and
// footer.go tell totals from operators. evidence.go refuses a table whose figures do not bear out the meaning
// that its header suggested.
package plain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	tableFormat = "table"
	jsonFormat  = "table-json"
)

// reader turns the rows of a plain table into samples. The table is text, or a view of JSON objects.
type reader struct {
	t *table.Table
	table.Layout
	choice         table.Choice
	book           *sheet.Book
	sums           map[*sheet.Sheet]*sums // of each run, where the lines add up
	evidence       evidence
	summaries      map[*trace.Row][]trace.Summary // of each line, where the table has statistics
	unitCache      map[string]units.Unit          // by their spelling in cells
	headerRepeated bool                           // the header came again just before this row
	totalName      string                         // of the first total row
	afterTotal     bool                           // the row that was described last is a total
	belowTotal     string                         // the name of the row that first appears right below a total

	someHaveUnit, someLackUnit bool // whether any row gave a unit, and whether any did not
}

func newReader(t *table.Table, choice table.Choice) (*reader, error) {
	p := &reader{t: t, choice: choice, book: sheet.NewBook(t.In), summaries: map[*trace.Row][]trace.Summary{}, unitCache: map[string]units.Unit{}}
	p.sums, p.evidence.parents = map[*sheet.Sheet]*sums{}, map[string]bool{}
	if t.In.Options.Independent {
		p.Layout, _ = table.FindBenchmarkLayout(t.Header, choice)
	} else {
		p.Layout, _ = table.FindLayout(t.Header, choice)
	}
	return p, p.checkHeader()
}

// add records the table's current row.
func (p *reader) add() error {
	p.checkPlaced()
	l := p.readLabel()
	name := l.name
	switch {
	case len(name) == 0:
		return p.t.Fail("the row has no name in column "+diag.Quote(p.t.Names[p.Name]), "name the row, or remove it")
	case l.isTotal && !p.keepsTotal(name), !l.isTotal && p.isSumOfInferences(name):
		return nil
	case p.Iteration >= 0 && len(p.t.Cell(p.Iteration)) == 0:
		return p.t.FailCell(p.Iteration, "does not name an iteration", "fill the cell, or remove the column")
	}
	value, m, err := p.readTime()
	if err != nil {
		return err
	}
	calls, err := p.readCalls(l)
	if err != nil {
		return err
	}
	if l.isTotal {
		if err := p.checkOneTotal(name); err != nil {
			return err
		}
	} else if !l.uncounted {
		p.noteEvidence(value, m, calls)
	}
	s, iteration := p.sheetFor(name), sheet.NthLine
	if s.OneRowPerName = p.AddsUp(); p.Iteration >= 0 {
		iteration = s.Iteration(p.t.Cell(p.Iteration))
	} else if p.AddsUp() {
		iteration = 0
	}
	row, iteration, err := s.AddLine(name, iteration)
	if err != nil {
		return err
	}
	if p.AddsUp() {
		return p.addToSums(s, l, value, m, calls)
	}
	if row.Scope == "" {
		p.describe(row.Row, l)
	} else if _, unit := row.Shown(); unit != m.Base {
		return p.t.Fail(fmt.Sprintf("%s is in %s here and was in %s before", diag.Quote(name), m.Base, unit), "give all its samples in time, or all in cycles")
	}
	row.Set(iteration, m.Base, value)
	if m.Base != trace.Cycles && !table.IsMissing(p.t.Cell(p.Cycles.Index)) {
		cycles, err := p.t.Number(p.Cycles.Index)
		if err != nil {
			return err
		}
		row.Set(iteration, trace.Cycles, cycles)
	}
	return p.readSummary(row.Row, value, m)
}

// sheetFor returns the run that the current row belongs to. A new run begins where two files were joined.
// That shows as a known name after a repeated header, or as the first line's name and iteration appearing
// again after later iterations.
func (p *reader) sheetFor(name []byte) *sheet.Sheet {
	s := p.book.Sheet(p.t.Cell(p.Run))
	known, rejoined := s.Names[string(name)], p.headerRepeated
	if p.headerRepeated = false; known == nil || p.Run >= 0 {
		return s
	}
	if p.Iteration >= 0 {
		iteration, met := s.IterationsByText[string(p.t.Cell(p.Iteration))]
		restarts := iteration == 0 && s.Latest > 0 && !s.Shuffled && known.Rows[0] == s.Rows[0]
		rejoined = met && known.Rows[0].HasSample(iteration) && (rejoined || restarts)
	}
	if !rejoined {
		return s
	}
	p.book.StartNewRuns()
	return p.book.Sheet(nil)
}

func (p *reader) describe(row *trace.Row, l label) {
	row.Scope, row.Name = trace.Operator, p.t.Text(p.nameColumn())
	if p.afterTotal {
		p.belowTotal = row.Name
	}
	if p.afterTotal = l.isTotal; l.isTotal {
		row.Scope = trace.Total
		return
	}
	if !table.IsMissing(p.t.Cell(p.Type)) {
		row.Type = p.t.Text(p.Type)
	}
	for _, column := range p.Attrs {
		table.SetAttr(&row.Attrs, column.Key, p.t.Cell(column.Index))
		p.book.LabelBytes += sheet.LabelCost + len(p.t.Cell(column.Index))
	}
	p.book.LabelBytes += len(row.Type)
}

// readTime returns the row's time, converted, and the unit that it was written in.
func (p *reader) readTime() (float64, units.Unit, error) {
	m := p.Time.Unit
	// If the header gives the unit, a column called "unit" may name the hardware instead.
	if text := p.t.Cell(p.Unit); len(text) > 0 && (m.Base == "" || p.unitNamed(text).Base != "") {
		var err error
		if m, err = p.checkedUnit(m, p.Unit, text); err != nil {
			return 0, m, err
		}
	}
	fused := slices.ContainsFunc(p.Attrs, func(a table.AttrColumn) bool { return a.Key == table.FusionAttr && !table.IsMissing(p.t.Cell(a.Index)) })
	if fused && table.IsMissing(p.t.Cell(p.Time.Index)) { // its time is counted in the layer that it was fused into
		return 0, cmp.Or(m, units.Microsecond), nil
	}
	text, suffix := units.Cut(p.t.Cell(p.Time.Index))
	if len(suffix) > 0 && table.ParseNumber(text).Valid() {
		var err error
		if m, err = p.checkedUnit(m, p.Time.Index, suffix); err != nil {
			return 0, m, err
		}
	}
	value, err := p.t.NumberIn(p.Time.Index, text)
	if err != nil {
		return 0, m, err
	}
	if m.Base == "" {
		if m = units.Microsecond; value > 0 { // 0 needs no unit
			p.someLackUnit = true
			p.t.Warn("the table gives no unit, so its times are read as microseconds; put the unit in the header, or give --columns unit=ms")
		}
	} else {
		p.someHaveUnit = true
	}
	if p.someLackUnit && p.someHaveUnit {
		return 0, m, p.t.Fail("some rows give the unit of their time and others do not", "give it in every row, or in the header")
	}
	return value * m.Scale, m, nil
}

// readOther returns a time that only supports the row's own, which is in the unit m. It reports false if
// the cell has none that can be compared with that.
func (p *reader) readOther(column table.TimeColumn, m units.Unit) (value, rounding float64, ok bool) {
	if column.Index < 0 {
		return 0, 0, false
	}
	text, suffix := units.Cut(p.t.Cell(column.Index))
	own := cmp.Or(column.Unit, m)
	if len(suffix) > 0 {
		own = p.unitNamed(suffix)
	}
	if own.Base != m.Base || table.IsMissing(text) {
		return 0, 0, false
	}
	value, err := p.t.NumberIn(column.Index, text)
	return value * own.Scale, table.Rounding(text) * own.Scale, err == nil
}

// unitNamed is units.Named with a cache, since the same few spellings recur in every row.
func (p *reader) unitNamed(text []byte) units.Unit {
	m, met := p.unitCache[string(text)]
	if !met {
		if m = units.Named(string(text)); len(p.unitCache) < 100 {
			p.unitCache[string(text)] = m
		}
	}
	return m
}

// checkedUnit returns the unit that a cell names. It must agree with the known unit, if there is one.
func (p *reader) checkedUnit(known units.Unit, column int, text []byte) (units.Unit, error) {
	m := p.unitNamed(text)
	if m.Base == "" {
		return m, p.t.FailCell(column, "has no known unit of time", "use ns, us, ms, s or cycles")
	}
	if known.Base != "" && known != m {
		return m, p.t.FailCell(column, "has a different unit from the one in the header or in --columns", "give the unit in one place")
	}
	return m, nil
}

func (p *reader) finish() ([]*trace.Run, error) {
	if p.t.Err != nil {
		return nil, p.t.Err
	}
	if len(p.book.Sheets) == 0 {
		return nil, p.t.In.Fail(p.t.HeaderLine, "the table has a header and no rows", "run the model at least once while profiling")
	}
	if err := p.checkEvidence(); err != nil {
		return nil, err
	}
	var runs []*trace.Run
	for _, s := range p.book.Sheets {
		run, err := p.finishRun(s)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(p.checkTotalIsWhole(s, run), p.setFooterAside(run), p.settleTotalOfMeans(run)); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	runs[0].Warnings = append(runs[0].Warnings, p.t.Warnings...)
	return runs, nil
}

func (p *reader) finishRun(s *sheet.Sheet) (*trace.Run, error) {
	independent := p.t.In.Options.Independent
	if len(s.Rows) == 1 && s.Rows[0].Scope == trace.Total && !table.IsPlainTotalName([]byte(s.Rows[0].Name)) {
		s.Rows[0].Scope = trace.Operator // a table of "total_time" alone has nothing else to add up
	}
	if i := slices.IndexFunc(s.Rows, func(row *sheet.Row) bool { return isGrandTotal(row.Row) }); i > 0 {
		s.Rows = slices.Concat(s.Rows[i:i+1], s.Rows[:i], s.Rows[i+1:]) // a sheet keeps its first total
	}
	if err := p.dropSubtotals(s); err != nil {
		return nil, err
	}
	switch {
	case p.AddsUp():
		run := p.sums[s].finish(independent)
		p.markIfPartial(run)
		return run, nil
	case p.summarise(s):
		run := s.Finish(independent)
		run.Inferences = commonCount(run)
		return run, nil
	case p.Iteration >= 0 || p.Stated || s.LastIsCut():
		return s.Finish(independent), nil
	}
	return p.finishRepeats(s)
}
