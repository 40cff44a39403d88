// Package tflite reads the operator profile that TensorFlow Lite's benchmark_model prints.
package tflite

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// BenchmarkLog is benchmark_model's output with operator profiling, as console text or CSV.
var BenchmarkLog = source.Format{Name: "tflite", Sniff: sniff, Read: read}

const (
	reportTitle     = "Operator-wise Profiling Info"
	timingsLabel    = "Timings (microseconds):"
	wallTimeLabel   = "Inference timings in us"
	saveWholeOutput = "save the whole output of benchmark_model --enable_op_profiling=true"
)

var (
	statisticPattern = lazy.Regexp(`\b([a-z]+)=(\d+(?:\.\d+)?(?:e[-+]?\d+)?)`)
	initTimePattern  = lazy.Regexp(`Init: (\d+)`)
	// memoryPattern matches how far the process's peak has grown. Older versions have the first label.
	memoryPattern = lazy.Regexp(`(?:Peak memory footprint|Memory footprint delta from the start of the tool) \(MB\): init=\S+ overall=(\d+(?:\.\d+)?)\s*$`)
)

func sniff(in *source.Input) bool {
	return !jsonscan.IsJSON(in) && (bytes.Contains(in.Head, []byte(reportTitle)) || bytes.Contains(in.Head, []byte(wallTimeLabel)) ||
		bytes.Contains(in.Head, []byte("Profiling Info for Benchmark Initialization")))
}

// logReader reads benchmark_model's output. The title is followed by reports, each of which has a few
// tables and a line of timings. The first is the model's; those of its subgraphs and delegates follow,
// and overlap it. Only a report's "Run Order" table lists every node.
type logReader struct {
	*textscan.Scanner
	runs           []*trace.Run
	infoRows       []*trace.Row // from the lines before the next title
	wallStatistics string       // the latest statistics of whole calls

	scope   trace.Scope // of the rows of this report; empty if it is not wanted
	inTable bool
	layout  lazy.Pattern
	nodes   []node
}

func read(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	log := &logReader{Scanner: textscan.NewScanner(in)}
	for log.Scan() {
		if err := log.readLine(textscan.ConsoleText(log.Line)); err != nil {
			return nil, err
		}
	}
	switch {
	case log.Err != nil:
		return nil, log.Err
	case log.scope != "":
		return nil, log.cutShortError()
	case len(log.runs) == 0 || len(log.infoRows) > 0:
		return nil, in.Fail(0, "the benchmark's output has no \""+reportTitle+"\"", saveWholeOutput)
	}
	return log.runs, nil
}

func (l *logReader) cutShortError() error {
	return l.Fail("the operator table is not followed by a complete \""+timingsLabel+"\" line, so the output was cut short", saveWholeOutput)
}

func (l *logReader) readLine(line string) error {
	has := func(text string) bool { return strings.Contains(line, text) }
	switch {
	case has(reportTitle) && l.scope != "":
		return l.cutShortError()
	case has(reportTitle):
		l.runs = append(l.runs, &trace.Run{Warm: true, Rows: l.infoRows})
		l.scope, l.infoRows = trace.Operator, nil
	case has("Delegate internal:") && len(l.runs) > 0 && len(l.infoRows) == 0 && l.scope == "":
		l.scope = trace.Kernel
	case l.scope == "":
		l.readPreamble(line)
	case has(timingsLabel):
		return l.endReport(line)
	case has("=====") || has("Number of nodes executed"):
		l.inTable, l.layout = has("Run Order"), nil
	case l.inTable && !table.IsBlankOrRule(l.Line):
		return l.readRow(line)
	}
	return nil
}

// readPreamble records the peak memory, the time of loading, and that of the whole call, which is longer
// than its operators.
func (l *logReader) readPreamble(line string) {
	if strings.Contains(line, "count=") {
		l.wallStatistics = line
	}
	if len(l.infoRows) > 0 && strings.Contains(line, "footprint") {
		if found := memoryPattern().FindStringSubmatch(line); found != nil {
			mebibytes, _ := strconv.ParseFloat(found[1], 64) // it matched; validate.Run refuses an overflow
			l.infoRows = append(l.infoRows, summary.PeakMemoryRow(math.Round(mebibytes*(1<<20))))
		}
	}
	if !strings.Contains(line, wallTimeLabel) {
		return
	}
	if sum, ok := parseStatistics(l.wallStatistics); ok {
		l.infoRows = append(l.infoRows, summary.HostCallRow(trace.Series{Summary: sum}))
	}
	if found := initTimePattern().FindStringSubmatch(line); found != nil {
		time, _ := strconv.ParseFloat(found[1], 64) // digits; validate.Run refuses too many
		l.infoRows = append(l.infoRows, summary.InfoRow("init time", summary.Figure(time)))
	}
}

func (l *logReader) readRow(line string) error {
	if l.layout == nil {
		l.layout = rowPatternFor(line)
		if l.layout == nil {
			return l.Fail(diag.Quote(strings.TrimSpace(line))+" is not the header of an operator table", saveWholeOutput)
		}
		return nil
	}
	node, ok := parseNode(l.layout, line)
	if !ok {
		return l.Fail(diag.Quote(strings.Join(strings.Fields(line), " "))+" is not a row of the operator table", saveWholeOutput)
	}
	l.nodes = append(l.nodes, node)
	return l.In.CheckSize(len(l.nodes), 1)
}

func (l *logReader) endReport(line string) error {
	sum, ok := parseStatistics(line)
	if !ok || l.Unterminated {
		return l.cutShortError()
	}
	if len(l.nodes) == 0 {
		return l.Fail("no \"Run Order\" table comes before these timings", saveWholeOutput)
	}
	run := l.runs[len(l.runs)-1]
	if l.scope == trace.Operator {
		run.Inferences = sum.N
		run.Rows = append(run.Rows, summary.StatedLayerSum(trace.Series{Summary: sum}))
	}
	percent := 0.0
	for _, node := range l.nodes {
		run.Rows = append(run.Rows, node.row(l.scope, sum))
		percent += node.percent
	}
	summary.WarnIfIncomplete(run, jsonscan.Optional(percent))
	l.scope, l.inTable, l.nodes = "", false, nil
	return nil
}

// parseStatistics reads "count=50 first=9 curr=8 min=7 max=9 avg=8.1 std=1". Where the samples are
// all the same, or there is one, the line stops after curr.
func parseStatistics(line string) (*trace.Summary, bool) {
	values := map[string]*float64{}
	for _, found := range statisticPattern().FindAllStringSubmatch(line, -1) {
		value, _ := strconv.ParseFloat(found[2], 64) // it matched; validate.Run refuses an overflow
		values[found[1]] = &value
	}
	count, mean := values["count"], values["avg"]
	if values["first"] == nil {
		mean = cmp.Or(mean, values["curr"])
	}
	if count == nil || mean == nil || *count < 1 || *count > source.MaxSamples {
		return nil, false
	}
	sum := &trace.Summary{Mean: *mean, N: int(*count), Min: values["min"], Median: values["median"], Max: values["max"]}
	if deviation := values["std"]; deviation != nil {
		sum.StdDev = summary.SampleStdDev(*deviation**deviation, sum.N)
	}
	return sum, true
}
