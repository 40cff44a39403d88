package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// plainReader reads the rows of a plain table, the way in for a profiler that we do not know.
// The table is text, or a view of JSON objects.
type plainReader struct {
	t *table
	plainColumns
	sheets    *sheets
	summaries map[*trace.Row][]trace.Summary // of each line, where the table has statistics
	units     map[string]measure             // by their spelling in cells
	rejoined  bool                           // the header came again just before this row

	stated, assumed bool // some row had a unit; some row had none
}

func newPlainReader(t *table, choice columnChoice) (*plainReader, error) {
	p := &plainReader{t: t, sheets: newSheets(t.in), summaries: map[*trace.Row][]trace.Summary{}, units: map[string]measure{}}
	if p.plainColumns, _ = findPlainColumns(t.tableHeader, choice); p.rival >= 0 {
		return nil, t.in.fail(t.headerLine, fmt.Sprintf("both %s and %s may be the column of times", diag.Quote(t.names[p.time.index]), diag.Quote(t.names[p.rival])),
			"choose one with --columns time=NAME")
	}
	return p, nil
}

// add takes the table's current row.
func (p *plainReader) add() error {
	name := p.t.cell(p.name)
	switch {
	case len(name) == 0 && isTotalName(p.t.cell(0)):
		return nil
	case len(name) == 0:
		return p.t.fail("the row has no name in column "+diag.Quote(p.t.names[p.name]), "name the row, or remove it")
	case isTotalName(name) && (isMissing(p.t.cell(p.time.index)) || p.iteration >= 0 && isMissing(p.t.cell(p.iteration))):
		return nil
	case p.iteration >= 0 && len(p.t.cell(p.iteration)) == 0:
		return p.t.failCell(p.iteration, "names no iteration", "fill the cell, or remove the column")
	}
	value, m, err := p.readTime()
	if err != nil {
		return err
	}
	s, iteration := p.sheetFor(name), nthLine
	if p.iteration >= 0 {
		iteration = s.iteration(p.t.cell(p.iteration))
	}
	row, iteration, err := s.place(name, iteration)
	if err != nil {
		return err
	}
	if row.Scope == "" {
		p.describe(row.Row)
	} else if _, unit := row.Shown(); unit != m.unit {
		return p.t.fail(fmt.Sprintf("%s is in %s here and was in %s before", diag.Quote(name), m.unit, unit), "give all its samples in time, or all in cycles")
	}
	row.set(iteration, m.unit, value)
	if m.unit != trace.Cycles && !isMissing(p.t.cell(p.cycles.index)) {
		cycles, err := p.t.number(p.cycles.index)
		if err != nil {
			return err
		}
		row.set(iteration, trace.Cycles, cycles)
	}
	return p.readSummary(row.Row, value, m)
}

func isTotalName(name []byte) bool {
	name = bytes.TrimSuffix(name, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "total time"}, func(word string) bool { return bytes.EqualFold(name, []byte(word)) })
}

// sheetFor returns the row's run. Another begins where files were joined: at a known name after a
// repeated header, or where the first line's name and iteration come again after later iterations.
func (p *plainReader) sheetFor(name []byte) *sheet {
	s := p.sheets.named(p.t.cell(p.run))
	known, rejoined := s.names[string(name)], p.rejoined
	if p.rejoined = false; known == nil || p.run >= 0 {
		return s
	}
	if p.iteration >= 0 {
		iteration, met := s.byText[string(p.t.cell(p.iteration))]
		restarts := iteration == 0 && s.latest > 0 && !s.shuffled && known.rows[0] == s.rows[0]
		rejoined = met && known.rows[0].hasSample(iteration) && (rejoined || restarts)
	}
	if !rejoined {
		return s
	}
	p.sheets.startAgain()
	return p.sheets.named(nil)
}

func (p *plainReader) describe(row *trace.Row) {
	row.Scope, row.Name = trace.Operator, p.t.text(p.name)
	if isTotalName(p.t.cell(p.name)) {
		row.Scope = trace.Total
		return
	}
	if !isMissing(p.t.cell(p.kind)) {
		row.Type = p.t.text(p.kind)
	}
	for _, column := range p.attrs {
		setAttr(&row.Attrs, column.key, p.t.cell(column.index))
		p.sheets.labelBytes += labelCost + len(p.t.cell(column.index))
	}
	p.sheets.labelBytes += len(row.Type)
}

// readTime returns the row's time, converted, and the unit that it was written in.
func (p *plainReader) readTime() (float64, measure, error) {
	m := p.time.measure
	// Where the header has the unit, a column called "unit" may name the hardware.
	if text := p.t.cell(p.unit); len(text) > 0 && (m.unit == "" || p.unitNamed(text).unit != "") {
		var err error
		if m, err = p.agreedUnit(m, p.unit, text); err != nil {
			return 0, m, err
		}
	}
	fused := slices.ContainsFunc(p.attrs, func(a attrColumn) bool { return a.key == fusionAttr && !isMissing(p.t.cell(a.index)) })
	if fused && isMissing(p.t.cell(p.time.index)) { // its time is in the layer that took it in
		return 0, cmp.Or(m, microsecondMeasure), nil
	}
	text, suffix := cutUnit(p.t.cell(p.time.index))
	if len(suffix) > 0 && readNumber(text).marks != 0 {
		var err error
		if m, err = p.agreedUnit(m, p.time.index, suffix); err != nil {
			return 0, m, err
		}
	}
	value, err := p.t.numberIn(p.time.index, text)
	if err != nil {
		return 0, m, err
	}
	if m.unit == "" {
		if m = microsecondMeasure; value > 0 { // 0 needs no unit
			p.assumed = true
			p.t.warn("the table gives no unit, so its times are read as microseconds; put the unit in the header, or give --columns unit=ms")
		}
	} else {
		p.stated = true
	}
	if p.assumed && p.stated {
		return 0, m, p.t.fail("some rows give the unit of their time and others do not", "give it in every row, or in the header")
	}
	return value * m.scale, m, nil
}

// unitNamed is measureNamed for a cell, whose few spellings come again in every row.
func (p *plainReader) unitNamed(text []byte) measure {
	m, met := p.units[string(text)]
	if !met {
		if m = measureNamed(string(text)); len(p.units) < 100 {
			p.units[string(text)] = m
		}
	}
	return m
}

// agreedUnit returns the unit that a cell names, which must be the one known so far, if any.
func (p *plainReader) agreedUnit(known measure, column int, text []byte) (measure, error) {
	m := p.unitNamed(text)
	if m.unit == "" {
		return m, p.t.failCell(column, "has no known unit of time", "use ns, us, ms, s or cycles")
	}
	if known.unit != "" && known != m {
		return m, p.t.failCell(column, "is in another unit than the header or --columns says", "give the unit in one place")
	}
	return m, nil
}

func (p *plainReader) finish() ([]*trace.Run, error) {
	if p.t.err != nil {
		return nil, p.t.err
	}
	if len(p.sheets.all) == 0 {
		return nil, p.t.in.fail(p.t.headerLine, "the table has a header and no rows", "run the model at least once while profiling")
	}
	var runs []*trace.Run
	for _, s := range p.sheets.all {
		summarised := p.summarise(s)
		run := s.finish(p.t.in.options.Independent)
		if summarised {
			run.Inferences = commonCount(run)
		}
		runs = append(runs, run)
	}
	runs[0].Warnings = append(runs[0].Warnings, p.t.warnings...)
	return runs, nil
}
