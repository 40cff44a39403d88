// Package amd reads the profiles of AMD's Ryzen AI NPU: the table that AI Analyzer exports, and the
// device's raw timer with its name map. It also recognises the other files that a run leaves.
package amd

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/opname"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Analyzer is the table that AI Analyzer exports. It has a line for each layer, with its time in the
// inference that was on the screen, and its average, minimum and maximum over all inferences.
var Analyzer = source.Format{Name: "ai-analyzer", Sniff: sniffAnalyzer, Read: readAnalyzer}

func sniffAnalyzer(in *source.Input) bool {
	t := table.OverHead(in)
	if jsonscan.IsJSON(in) || !t.SeekHeaderWithin(table.MaxTitleRows, isAnalyzerHeader) {
		return false
	}
	oneRow := t.HeaderLine
	joinAnalyzerHeader(t)
	c := findAnalyzerColumns(t.Header)
	return c.usable() && (t.HeaderLine != oneRow || !isPlainLookalike(t, c))
}

// isPlainLookalike reports whether the table is a plain one that only shares a column name with AI
// Analyzer's, such as "Execution Time (us)" or "GMACs". Reading it as an export would lose its times or
// its samples.
func isPlainLookalike(t *table.Table, c analyzerColumns) bool {
	if c.timeline >= 0 || c.inference >= 0 || slices.ContainsFunc(t.Keys, func(key string) bool { return strings.Contains(key, "pctnpu") }) ||
		slices.ContainsFunc(t.Names, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "execution time.") }) ||
		!(table.Choice{}).Accepts(t.Header) {
		return false
	}
	plain, _ := table.FindLayout(t.Header, nil)
	if t.In.Options.Independent || plain.Time.Base == trace.Microseconds && !c.units[inTime].timed() {
		return true
	}
	// An export shows one inference, so at least one name in it appears only once.
	lines := map[string]int{}
	for t.SingleLineRows = true; t.Next(); {
		if analyzerInference().Match(t.Cell(c.name)) {
			return false
		}
		if !t.MayBeCutByHead() {
			lines[t.Text(c.name)]++
		}
	}
	return len(lines) > 0 && !slices.Contains(slices.Collect(maps.Values(lines)), 1)
}

type analyzerReader struct {
	t *table.Table
	analyzerColumns
	sheets     *sheet.Book
	lines      map[*trace.Row]*analyzerLine // the first line of each row that holds a time
	inferences int                          // "Inference N" lines so far
	key        []byte                       // reused
}

// analyzerLine holds the figures of one line. A figure is nil where its cell is empty.
type analyzerLine struct {
	timeline     string
	shown, start [2]*float64
	overall      [2][3]*float64
	unitless     [3]*float64
}

func readAnalyzer(in *source.Input) ([]*trace.Run, error) {
	const cure = "export the table with its Name and Execution Time columns shown, or name the columns, as in " + table.ChoiceExample
	t, err := table.Open(in, isAnalyzerHeader, cure)
	if err != nil {
		return nil, err
	}
	joinAnalyzerHeader(t)
	a := &analyzerReader{t: t, analyzerColumns: findAnalyzerColumns(t.Header), sheets: sheet.NewBook(in), lines: map[*trace.Row]*analyzerLine{}}
	if !a.usable() {
		return nil, in.Fail(t.HeaderLine, "the table lacks the layers' names or times: "+t.DescribeColumns(), cure)
	}
	for err == nil && t.Next() {
		if t.RepeatsHeader() {
			a.sheets.StartNewRuns()
		} else if err = t.CheckWidth(); err == nil {
			err = a.add()
		}
	}
	if err = cmp.Or(err, t.Err); err != nil {
		return nil, err
	}
	var runs []*trace.Run
	for _, s := range a.sheets.Sheets {
		run, err := a.finish(s)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

var (
	analyzerInference = lazy.Regexp(`^Inference\pZ\d+$`)
	// analyzerUndefined is a division by zero cycles, as a browser, Python or a spreadsheet writes it.
	analyzerUndefined = lazy.Regexp(`(?i)^(?:nan|inf|infinity|∞|undefined|#DIV/0!)$`)
	// analyzerNotALayer matches the lines that wrap a partition's layers or lie between them.
	analyzerNotALayer = lazy.Regexp(`^(?:vaiml_par_\d+(?:/\d+)?$|PM\pZLoad\b|VitisAIExecutionProvider_|vitis_ai_ep_\d+$)`)
)

func (a *analyzerReader) add() error {
	name, timeline := a.t.Cell(a.name), a.t.Cell(a.timeline)
	line, err := a.readLine()
	switch {
	case err != nil || table.IsTotalName(name) || table.IsTotalName(a.t.Cell(0)): // a total row added in a spreadsheet
		return err
	case line.empty():
		if len(name) > 0 {
			a.t.Warn("some layers have no time and were left out")
		}
		return nil
	case len(name) == 0:
		return a.t.Fail("the row has a time and no name", "name the row, or remove it")
	}
	s := a.sheets.Sheet(a.t.Cell(a.report))
	isTotal := analyzerInference().Match(name)
	iteration := a.iterationOf(s, isTotal)
	if a.key = append(append(append(a.key[:0], timeline...), 0), name...); isTotal {
		a.key = a.key[:0]
	}
	row, iteration, err := s.AddLine(a.key, iteration)
	if err != nil {
		return err
	}
	if row.Scope == "" {
		a.describe(row.Row, line, isTotal)
	}
	for u, v := range line.shown {
		if v != nil {
			row.Set(iteration, analyzerUnits[u], *v)
		}
	}
	if row.Scope != trace.Operator {
		return nil
	}
	return a.addMetrics(s, row.Row, iteration)
}

// iterationOf returns the current line's inference: by its id if there is such a column, and else by
// counting the "Inference N" lines.
func (a *analyzerReader) iterationOf(s *sheet.Sheet, isTotal bool) int {
	if a.inference >= 0 {
		return s.Iteration(a.t.Cell(a.inference))
	}
	if len(s.Rows) == 0 {
		a.inferences = 0
	}
	if isTotal {
		a.inferences++
	}
	if len(s.Rows) == 0 || s.Rows[0].Scope == trace.Total { // each "Inference N" line precedes its layers
		return max(a.inferences-1, 0)
	}
	if isTotal {
		return a.inferences - 1
	}
	return a.inferences
}

func (a *analyzerReader) readLine() (line *analyzerLine, err error) {
	read := func(column int, unit units.Unit) *float64 {
		text := a.t.Cell(column)
		if table.IsMissing(text) {
			return nil
		}
		if number, suffix := units.Cut(text); len(suffix) > 0 && unit.Base != "" && units.Named(string(suffix)) == unit {
			text = number
		}
		v, fault := a.t.NumberIn(column, text)
		err = cmp.Or(err, fault)
		return &v
	}
	line = &analyzerLine{}
	for u, columns := range a.units {
		unit := units.Unit{Base: analyzerUnits[u], Scale: 1}
		line.shown[u], line.start[u] = read(columns.shown, unit), read(columns.start, unit)
		if end := read(columns.end, unit); line.shown[u] == nil && end != nil && line.start[u] != nil {
			if line.shown[u] = new(*end - *line.start[u]); *end < *line.start[u] {
				err = cmp.Or(err, a.t.FailCell(columns.end, "is before the start", source.RecordAgain))
			}
		}
		for i, column := range columns.overall {
			line.overall[u][i] = read(column, unit)
		}
	}
	for i, column := range a.unitless {
		line.unitless[i] = read(column, units.Unit{})
	}
	// A 0 in one unit beside a positive figure in the other stands for an empty cell.
	for u, v := range line.shown {
		if other := line.shown[1-u]; v != nil && *v == 0 && other != nil && *other > 0 {
			line.shown[u] = nil
		}
	}
	return line, err
}

func (l *analyzerLine) empty() bool {
	return cmp.Or(l.shown[inTime], l.shown[inCycles], l.overall[inTime][0], l.overall[inCycles][0], l.unitless[0]) == nil
}

func (a *analyzerReader) describe(row *trace.Row, line *analyzerLine, isTotal bool) {
	name := a.t.Cell(a.name)
	line.timeline, a.lines[row] = a.t.Text(a.timeline), line
	row.Scope, row.Name = trace.Operator, opname.TrimVAIPCounter(string(name))
	switch {
	case isTotal:
		row.Scope, row.Name = trace.Total, "Inference"
		return
	case analyzerNotALayer().Match(name):
		row.Scope, row.Gating = trace.Metric, trace.Informative
		return
	case bytes.EqualFold(a.t.Cell(a.timeline), []byte("CPU")):
		row.Device = trace.CPU
	case line.timeline != "" || line.shown[inCycles] != nil || line.overall[inCycles][0] != nil:
		row.Device, row.Partition = trace.NPU, line.timeline
	}
	if !table.IsMissing(a.t.Cell(a.opType)) {
		row.Type = a.t.Text(a.opType)
		a.sheets.LabelBytes += len(row.Type)
	}
}

// addMetrics records a layer's other figures. They explain a change in its time, so they are informative
// unless a rule gates them.
func (a *analyzerReader) addMetrics(s *sheet.Sheet, layer *trace.Row, iteration int) error {
	prefix := len(a.key)
	for _, metric := range a.metrics {
		text := bytes.TrimSpace(bytes.TrimSuffix(a.t.Cell(metric.column), []byte("%")))
		if table.IsMissing(text) || analyzerUndefined().Match(text) {
			continue
		}
		value, err := a.t.NumberIn(metric.column, text)
		if err != nil {
			return err
		}
		a.key = append(append(a.key[:prefix], 0), metric.name...)
		row, _, err := s.AddLine(a.key, iteration)
		if err != nil {
			return err
		}
		if row.Scope == "" {
			*row.Row = trace.Row{Scope: trace.Metric, Name: layer.Name + ": " + metric.name, Links: trace.Links{Of: layer.Name}, Better: metric.better, Gating: trace.Informative}
		}
		row.Set(iteration, metric.unit, value)
	}
	return nil
}
