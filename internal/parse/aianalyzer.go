package parse

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// This file reads the table that AMD's AI Analyzer exports: a line for each layer, with its time in
// the inference that was on the screen, and its average, least and greatest over all of them.

func sniffAIAnalyzer(in *input) bool {
	t := in.headTable()
	if in.isJSON() || !t.seekHeaderWithin(maxTitleRows, isAnalyzerHeader) {
		return false
	}
	oneRow := t.headerLine
	joinAnalyzerHeader(t)
	c := findAnalyzerColumns(t.tableHeader)
	return c.usable() && (t.headerLine != oneRow || !isPlainLookalike(t, c))
}

// isPlainLookalike reports whether a table that shares a column's name with AI Analyzer's, such as
// "Execution Time (us)" or "GMACs", would lose its times or its samples by being read as one.
func isPlainLookalike(t *table, c analyzerColumns) bool {
	if c.timeline >= 0 || c.inference >= 0 || slices.ContainsFunc(t.keys, func(key string) bool { return strings.Contains(key, "pctnpu") }) ||
		slices.ContainsFunc(t.names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "execution time.") }) ||
		!(columnChoice{}).accepts(t.tableHeader) {
		return false
	}
	plain, _ := findPlainColumns(t.tableHeader, nil)
	if t.in.options.Independent || plain.time.unit == trace.Microseconds && !c.units[inTime].timed() {
		return true
	}
	// An export has one inference, so some name in it comes only once.
	lines := map[string]int{}
	for t.oneLine = true; t.next(); {
		if analyzerInference().Match(t.cell(c.name)) {
			return false
		}
		if !t.unended || len(t.head) < headSize {
			lines[t.text(c.name)]++
		}
	}
	return len(lines) > 0 && !slices.Contains(slices.Collect(maps.Values(lines)), 1)
}

type analyzerReader struct {
	t *table
	analyzerColumns
	sheets     *sheets
	lines      map[*trace.Row]*analyzerLine // the first of each row that is a time
	inferences int                          // "Inference N" lines so far
	key        []byte                       // reused
}

// analyzerLine is the figures of one line; nil where a cell is empty.
type analyzerLine struct {
	timeline     string
	shown, start [2]*float64
	overall      [2][3]*float64
	bare         [3]*float64
}

func readAIAnalyzer(in *input) ([]*trace.Run, error) {
	const cure = "export the table with its Name and Execution Time columns shown, or name the columns, as in " + columnsExample
	t, err := in.openTable(isAnalyzerHeader, cure)
	if err != nil {
		return nil, err
	}
	joinAnalyzerHeader(t)
	a := &analyzerReader{t: t, analyzerColumns: findAnalyzerColumns(t.tableHeader), sheets: newSheets(in), lines: map[*trace.Row]*analyzerLine{}}
	if !a.usable() {
		return nil, in.fail(t.headerLine, "the table lacks the layers' names or times: "+t.describeColumns(), cure)
	}
	for err == nil && t.next() {
		if t.isHeader() {
			a.sheets.startAgain()
		} else if err = t.checkWidth(); err == nil {
			err = a.add()
		}
	}
	if err = cmp.Or(err, t.err); err != nil {
		return nil, err
	}
	var runs []*trace.Run
	for _, s := range a.sheets.all {
		run, err := a.finish(s)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

var (
	analyzerInference = newPattern(`^Inference\pZ\d+$`)
	// A ratio over a layer of no cycles, as a browser, Python or a spreadsheet writes it.
	analyzerNoFigure = newPattern(`(?i)^(?:nan|inf|infinity|∞|undefined|#DIV/0!)$`)
	// These lines wrap a partition's layers or lie between them, so they are not operators.
	analyzerNotALayer = newPattern(`^(?:vaiml_par_\d+(?:/\d+)?$|PM\pZLoad\b|VitisAIExecutionProvider_|vitis_ai_ep_\d+$)`)
)

func (a *analyzerReader) add() error {
	name, timeline := a.t.cell(a.name), a.t.cell(a.timeline)
	line, err := a.readLine()
	switch {
	case err != nil || isTotalName(name) || isTotalName(a.t.cell(0)): // a spreadsheet's sum
		return err
	case line.empty():
		if len(name) > 0 {
			a.t.warn("some layers have no time and were left out")
		}
		return nil
	case len(name) == 0:
		return a.t.fail("the row has a time and no name", "name the row, or remove it")
	}
	s := a.sheets.named(a.t.cell(a.report))
	isTotal := analyzerInference().Match(name)
	iteration := a.iterationOf(s, isTotal)
	if a.key = append(append(append(a.key[:0], timeline...), 0), name...); isTotal {
		a.key = a.key[:0]
	}
	row, iteration, err := s.place(a.key, iteration)
	if err != nil {
		return err
	}
	if row.Scope == "" {
		a.describe(row.Row, line, isTotal)
	}
	for u, v := range line.shown {
		if v != nil {
			row.set(iteration, analyzerUnits[u], *v)
		}
	}
	if row.Scope != trace.Operator {
		return nil
	}
	return a.addMetrics(s, row.Row, iteration)
}

// iterationOf goes by the inference's id or, without one, by the "Inference N" lines.
func (a *analyzerReader) iterationOf(s *sheet, isTotal bool) int {
	if a.inference >= 0 {
		return s.iteration(a.t.cell(a.inference))
	}
	if len(s.rows) == 0 {
		a.inferences = 0
	}
	if isTotal {
		a.inferences++
	}
	if len(s.rows) == 0 || s.rows[0].Scope == trace.Total { // they open their inferences
		return max(a.inferences-1, 0)
	}
	if isTotal {
		return a.inferences - 1
	}
	return a.inferences
}

func (a *analyzerReader) readLine() (line *analyzerLine, err error) {
	read := func(column int, unit measure) *float64 {
		text := a.t.cell(column)
		if isMissing(text) {
			return nil
		}
		if number, suffix := cutUnit(text); len(suffix) > 0 && unit.unit != "" && measureNamed(string(suffix)) == unit {
			text = number
		}
		v, fault := a.t.numberIn(column, text)
		err = cmp.Or(err, fault)
		return &v
	}
	line = &analyzerLine{}
	for u, columns := range a.units {
		unit := measure{analyzerUnits[u], 1}
		line.shown[u], line.start[u] = read(columns.shown, unit), read(columns.start, unit)
		if end := read(columns.end, unit); line.shown[u] == nil && end != nil && line.start[u] != nil {
			if line.shown[u] = new(*end - *line.start[u]); *end < *line.start[u] {
				err = cmp.Or(err, a.t.failCell(columns.end, "is before the start", recordAgain))
			}
		}
		for i, column := range columns.overall {
			line.overall[u][i] = read(column, unit)
		}
	}
	for i, column := range a.bare {
		line.bare[i] = read(column, measure{})
	}
	// A 0 beside a real figure in the other unit stands for an empty cell.
	for u, v := range line.shown {
		if other := line.shown[1-u]; v != nil && *v == 0 && other != nil && *other > 0 {
			line.shown[u] = nil
		}
	}
	return line, err
}

func (l *analyzerLine) empty() bool {
	return cmp.Or(l.shown[inTime], l.shown[inCycles], l.overall[inTime][0], l.overall[inCycles][0], l.bare[0]) == nil
}

func (a *analyzerReader) describe(row *trace.Row, line *analyzerLine, isTotal bool) {
	name := a.t.cell(a.name)
	line.timeline, a.lines[row] = a.t.text(a.timeline), line
	row.Scope, row.Name = trace.Operator, vaipCounter().ReplaceAllString(string(name), "")
	switch {
	case isTotal:
		row.Scope, row.Name = trace.Total, "Inference"
		return
	case analyzerNotALayer().Match(name):
		row.Scope, row.Gating = trace.Metric, trace.Informative
		return
	case bytes.EqualFold(a.t.cell(a.timeline), []byte("CPU")):
		row.Device = trace.CPU
	case line.timeline != "" || line.shown[inCycles] != nil || line.overall[inCycles][0] != nil:
		row.Device, row.Partition = trace.NPU, line.timeline
	}
	if !isMissing(a.t.cell(a.kind)) {
		row.Type = a.t.text(a.kind)
		a.sheets.labelBytes += len(row.Type)
	}
}

// addMetrics records the other figures of a layer. They explain a change in its time, so they fail
// a build only by a rule.
func (a *analyzerReader) addMetrics(s *sheet, layer *trace.Row, iteration int) error {
	prefix := len(a.key)
	for _, metric := range a.metrics {
		text := bytes.TrimSpace(bytes.TrimSuffix(a.t.cell(metric.column), []byte("%")))
		if isMissing(text) || analyzerNoFigure().Match(text) {
			continue
		}
		value, err := a.t.numberIn(metric.column, text)
		if err != nil {
			return err
		}
		a.key = append(append(a.key[:prefix], 0), metric.name...)
		row, _, err := s.place(a.key, iteration)
		if err != nil {
			return err
		}
		if row.Scope == "" {
			*row.Row = trace.Row{Scope: trace.Metric, Name: layer.Name + ": " + metric.name, Links: trace.Links{Of: layer.Name}, Better: metric.better, Gating: trace.Informative}
		}
		row.set(iteration, metric.unit, value)
	}
	return nil
}
