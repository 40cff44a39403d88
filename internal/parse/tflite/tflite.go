// Package tflite reads the operator profile that the benchmark_model of TensorFlow Lite or LiteRT prints.
//
// tflite.go finds the reports in the log, after logcat.go has removed its prefixes. layout.go and node.go read
// their rows, and profile.go makes a run of them. litert.go has what LiteRT's own profiler does differently.
package tflite

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// BenchmarkLog is benchmark_model's output with operator profiling, as console text or CSV.
var BenchmarkLog = source.Format{Name: "tflite", Sniff: sniff, Read: read}

const (
	reportTitle     = "Operator-wise Profiling Info"
	timingsLabel    = "Timings (microseconds):"
	saveWholeOutput = "save the whole output of benchmark_model --enable_op_profiling=true"
	saveLiteRT      = "save the whole output of benchmark_model --use_profiler=true"
)

var (
	subgraphTitle = lazy.Regexp(`Subgraph \(index: \d+.*\) profile:`)
	noTimings     = lazy.Regexp(`\bcount=0\b`)
)

func sniff(in *source.Input) bool {
	if jsonscan.IsJSON(in) {
		return false
	}
	head := strings.ReplaceAll(string(in.Head), "\u00a0", " ") // as in text that was copied from a web page
	return textscan.ContainsAny(head, reportTitle, wallTimeLabel, "Profiling Info for Benchmark Initialization") ||
		strings.Contains(head, "[times called]") && liteRTLabel().MatchString(head) ||
		strings.Contains(head, "Inference (avg):") && liteRTRuns().MatchString(head)
}

// logReader reads benchmark_model's output. The title is followed by reports, each of which has a few
// tables and a line of timings. The first is the primary graph's; those of its subgraphs and delegates
// follow. Only a report's "Run Order" table lists every node.
type logReader struct {
	*textscan.Scanner
	prefixes prefixCutter
	profiles []*profile
	preamble preamble // of the next profile

	scope      trace.Scope // of the rows of the current report; empty outside a report that is wanted
	writer     string      // of the current report, in Android's log
	isSubgraph bool
	inTable    bool // in a "Run Order" table, wanted or not
	layout     *layout
	nodes      []node
	nodeCount  int // in the whole file
}

func read(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	log := &logReader{Scanner: textscan.NewScanner(in)}
	for log.Scan() {
		line := log.prefixes.cut(textscan.ConsoleText(log.Line))
		if log.scope != "" && log.prefixes.writer != log.writer {
			continue // another program wrote to Android's log in the meantime
		}
		if err := log.readLine(line); err != nil {
			return nil, err
		}
	}
	if err := log.checkEnd(); err != nil {
		return nil, err
	}
	return slice.Map(log.profiles, (*profile).run), nil
}

func (l *logReader) checkEnd() error {
	const noTable = "the benchmark's output has no table of operators"
	switch {
	case l.Err != nil:
		return l.Err
	case l.scope != "":
		return l.cutShortError()
	case l.preamble.timedRuns > 0 && len(l.profiles) == 0:
		return l.In.NotATrace(noTable, saveLiteRT)
	case l.preamble.timedRuns > 0:
		return l.In.Fail(0, noTable+" for its last invocation", saveLiteRT)
	case len(l.profiles) == 0 || l.preamble.hasResults:
		return l.In.Fail(0, "the benchmark's output has no \""+reportTitle+"\"", saveWholeOutput)
	case l.preamble.startLine > 0: // the earlier profiles may be of another build
		return l.In.Fail(l.preamble.startLine, "the invocation that starts here has no results, so it failed or the output was cut short", saveWholeOutput)
	}
	for _, p := range l.profiles {
		if len(p.graphs) == 0 {
			return l.In.Fail(p.line, "no graph in this profile ran an operator", saveWholeOutput)
		}
	}
	return nil
}

func (l *logReader) cutShortError() error {
	cure := saveWholeOutput
	if l.writer != "" {
		cure = "Android's log cuts long messages, so run benchmark_model through adb shell and save what it prints"
	}
	return l.Fail("the operator table is not followed by a complete \""+timingsLabel+"\" line, so the output was cut short", cure)
}

func (l *logReader) readLine(line string) error {
	has := func(text string) bool { return strings.Contains(line, text) }
	// A report that follows the timings of another belongs to the same profile.
	follows := l.scope == "" && len(l.profiles) > 0 && !l.preamble.hasResults
	switch {
	case has(reportTitle) && l.scope != "":
		return l.cutShortError()
	case has(reportTitle):
		l.inTable = false
		l.startProfile()
	case follows && has("Delegate internal:"):
		l.startReport(trace.Kernel)
	case has("Subgraph") && subgraphTitle().MatchString(line) && (l.scope == trace.Operator || follows && !l.current().primaryRan):
		l.startReport(trace.Operator)
		l.isSubgraph = true
	case has(timingsLabel) && l.scope != "":
		return l.endReport(line)
	case has("=====") || has("Number of nodes executed") || has(timingsLabel):
		l.inTable, l.layout = has("Run Order"), nil
	case l.scope == "":
		return l.readOutsideReport(line)
	case l.inTable && !isBlank(line):
		return l.readRow(line)
	}
	return nil
}

func (l *logReader) current() *profile { return l.profiles[len(l.profiles)-1] }

func (l *logReader) startProfile() {
	l.profiles = append(l.profiles, &profile{preamble: l.preamble, line: l.LineNumber})
	l.preamble = preamble{}
	l.startReport(trace.Operator)
}

func (l *logReader) startReport(scope trace.Scope) {
	l.scope, l.writer, l.isSubgraph = scope, l.prefixes.writer, false
}

// readOutsideReport reads the preamble. It also starts a profile of LiteRT's, which has no title, at its first row.
func (l *logReader) readOutsideReport(line string) error {
	switch {
	case l.inTable && l.layout == nil:
		l.layout = layoutOf(line)
	case l.inTable && liteRTLabel().MatchString(line):
		l.startProfile()
		return l.readRow(line)
	case strings.TrimPrefix(strings.TrimSpace(line), "INFO: ") == startLabel:
		l.preamble.startLine = l.LineNumber
	}
	l.preamble.readLine(line)
	return nil
}

func (l *logReader) readRow(line string) error {
	if l.layout == nil {
		if l.layout = layoutOf(line); l.layout == nil {
			return l.Fail(diag.Quote(strings.TrimSpace(line))+" is not the header of an operator table", saveWholeOutput)
		}
		return nil
	}
	node, ok := parseNode(l.layout.pattern, l.layout.restore(line))
	if !ok && l.writer != "" {
		return l.cutShortError()
	}
	if !ok {
		return l.Fail(diag.Quote(strings.Join(strings.Fields(line), " "))+" is not a row of the operator table", saveWholeOutput)
	}
	l.nodes, l.nodeCount = append(l.nodes, node), l.nodeCount+1
	return l.In.CheckSize(l.nodeCount, 1)
}

func (l *logReader) endReport(line string) error {
	_, figures, _ := strings.Cut(line, timingsLabel)
	timings, ok := parseStatistics(figures)
	r, scope := report{l.nodes, timings}, l.scope
	switch {
	case l.Unterminated:
		return l.cutShortError()
	case len(r.nodes) == 0 && noTimings().MatchString(line): // a graph that did not run
	case !ok:
		return l.cutShortError()
	case len(r.nodes) == 0:
		return l.Fail("no \"Run Order\" table comes before these timings", saveWholeOutput)
	case scope == trace.Kernel:
		l.current().delegates = append(l.current().delegates, r)
	default:
		if err := l.addGraph(r); err != nil {
			return err
		}
	}
	l.scope, l.inTable, l.nodes = "", false, nil
	return nil
}

func (l *logReader) addGraph(r report) error {
	p := l.current()
	if r.nodes[0].isFromLiteRT() {
		inferences := profiledInferences(r.nodes, p.preamble)
		if inferences < 1 || inferences > maxRuns {
			return l.In.Fail(p.line, "[times called] covers all inferences here, and the log has no \"Inference (avg)\" line that says how many there were", saveLiteRT)
		}
		r.perInference(inferences)
	}
	p.graphs, p.primaryRan = append(p.graphs, r), !l.isSubgraph && r.hasOperators()
	return nil
}
