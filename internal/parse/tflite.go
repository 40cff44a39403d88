package parse

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	tfliteTitle   = "Operator-wise Profiling Info"
	tfliteTimings = "Timings (microseconds):"
	tfliteWall    = "Inference timings in us"
	tfliteCure    = "save the whole output of benchmark_model --enable_op_profiling=true"
)

var (
	tfliteStatistic = newPattern(`\b([a-z]+)=(\d+(?:\.\d+)?(?:e[-+]?\d+)?)`)
	tfliteInit      = newPattern(`Init: (\d+)`)
)

func sniffTFLite(in *input) bool {
	return !in.isJSON() && (bytes.Contains(in.head, []byte(tfliteTitle)) || bytes.Contains(in.head, []byte(tfliteWall)) ||
		bytes.Contains(in.head, []byte("Profiling Info for Benchmark Initialization")))
}

// tfliteLog walks benchmark_model's output. After the title come reports, each a few tables and a
// line of timings: first the model's, then its subgraphs' and its delegates', which overlap it.
// Only a report's "Run Order" table is complete.
type tfliteLog struct {
	*lineScanner
	runs   []*trace.Run
	asides []*trace.Row // from the lines before the next title
	wall   string       // the latest statistics of whole calls

	kind    trace.Scope // of the rows of this report; empty if it is not wanted
	inTable bool
	layout  pattern
	nodes   []tfliteNode
}

func readTFLite(in *input) ([]*trace.Run, error) {
	in.limitWhole()
	log := &tfliteLog{lineScanner: in.scanLines()}
	for log.scan() {
		if err := log.takeLine(consoleText(log.line)); err != nil {
			return nil, err
		}
	}
	switch {
	case log.err != nil:
		return nil, log.err
	case log.kind != "":
		return nil, log.unfinished()
	case len(log.runs) == 0 || len(log.asides) > 0:
		return nil, in.fail(0, "the benchmark's output has no \""+tfliteTitle+"\"", tfliteCure)
	}
	return log.runs, nil
}

func (l *tfliteLog) unfinished() error {
	return l.fail("the operator table is not followed by a whole \""+tfliteTimings+"\" line, so the output was cut short", tfliteCure)
}

func (l *tfliteLog) takeLine(line string) error {
	has := func(text string) bool { return strings.Contains(line, text) }
	switch {
	case has(tfliteTitle) && l.kind != "":
		return l.unfinished()
	case has(tfliteTitle):
		l.runs = append(l.runs, &trace.Run{Warm: true, Rows: l.asides})
		l.kind, l.asides = trace.Operator, nil
	case has("Delegate internal:") && len(l.runs) > 0 && len(l.asides) == 0 && l.kind == "":
		l.kind = trace.Kernel
	case l.kind == "":
		l.takePreamble(line)
	case has(tfliteTimings):
		return l.endReport(line)
	case has("=====") || has("Number of nodes executed"):
		l.inTable, l.layout = has("Run Order"), nil
	case l.inTable && !isRule(l.line):
		return l.takeRow(line)
	}
	return nil
}

// takePreamble keeps the times of the whole call, which is longer than its operators, and of loading.
func (l *tfliteLog) takePreamble(line string) {
	if strings.Contains(line, "count=") {
		l.wall = line
	}
	if !strings.Contains(line, tfliteWall) {
		return
	}
	if sum, ok := tfliteSummary(l.wall); ok {
		l.asides = append(l.asides, hostCall(trace.Series{Summary: sum}))
	}
	if found := tfliteInit().FindStringSubmatch(line); found != nil {
		time, _ := strconv.ParseFloat(found[1], 64) // digits; Validate refuses too many
		l.asides = append(l.asides, aside("init time", figure(time)))
	}
}

func (l *tfliteLog) takeRow(line string) error {
	if l.layout == nil {
		l.layout = tfliteLayout(line)
		if l.layout == nil {
			return l.fail(diag.Quote(strings.TrimSpace(line))+" is not the header of an operator table", tfliteCure)
		}
		return nil
	}
	node, ok := parseTFLiteNode(l.layout, line)
	if !ok {
		return l.fail(diag.Quote(strings.Join(strings.Fields(line), " "))+" is not a row of the operator table", tfliteCure)
	}
	l.nodes = append(l.nodes, node)
	return l.in.checkSize(len(l.nodes), 1)
}

func (l *tfliteLog) endReport(line string) error {
	sum, ok := tfliteSummary(line)
	if !ok || l.unended {
		return l.unfinished()
	}
	if len(l.nodes) == 0 {
		return l.fail("no \"Run Order\" table comes before these timings", tfliteCure)
	}
	run := l.runs[len(l.runs)-1]
	if l.kind == trace.Operator {
		run.Inferences = sum.N
		run.Rows = append(run.Rows, timed(trace.Total, classify.LayerSum, trace.Series{Summary: sum}))
	}
	percent := 0.0
	for _, node := range l.nodes {
		run.Rows = append(run.Rows, node.row(l.kind, sum))
		percent += node.percent
	}
	warnOfMissingShare(run, detail(percent))
	l.kind, l.inTable, l.nodes = "", false, nil
	return nil
}

// tfliteSummary reads "count=50 first=9 curr=8 min=7 max=9 avg=8.1 std=1". Where the samples are
// all the same, or there is one, the line stops after curr.
func tfliteSummary(line string) (*trace.Summary, bool) {
	values := map[string]*float64{}
	for _, found := range tfliteStatistic().FindAllStringSubmatch(line, -1) {
		value, _ := strconv.ParseFloat(found[2], 64) // it matched; Validate refuses an overflow
		values[found[1]] = &value
	}
	count, mean := values["count"], values["avg"]
	if values["first"] == nil {
		mean = cmp.Or(mean, values["curr"])
	}
	if count == nil || mean == nil || *count < 1 || *count > maxSamples {
		return nil, false
	}
	sum := &trace.Summary{Mean: *mean, N: int(*count), Min: values["min"], Median: values["median"], Max: values["max"]}
	if deviation := values["std"]; deviation != nil {
		sum.StdDev = sampleDeviation(*deviation**deviation, sum.N)
	}
	return sum, true
}
