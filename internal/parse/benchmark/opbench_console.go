package benchmark

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// OpbenchConsole is the console output of PyTorch's operator_benchmark.
var OpbenchConsole = source.Format{Name: "opbench-console", Sniff: sniffOpbenchConsole, Read: readOpbenchConsole}

// These match anywhere in a line, since a CI log puts a timestamp in front of each.
var (
	opbenchField = lazy.Regexp(`# (Benchmarking \w+|Mode|Name|Input): *(.*?)\s*$`)
	opbenchTime  = lazy.Regexp(`(Forward|Backward) Execution Time \((\S+)\) *: *(\S*)`)
)

const opbenchBanner = "Operator Micro-benchmarks"

func sniffOpbenchConsole(in *source.Input) bool {
	return !jsonscan.IsJSON(in) && (bytes.Contains(in.Head, []byte(opbenchBanner)) ||
		bytes.Contains(in.Head, []byte("# Name:")) && bytes.Contains(in.Head, []byte(" Execution Time (")))
}

// opbenchLog collects a log's cases. Each banner is the start of another process, and so of another run.
type opbenchLog struct {
	*textscan.Scanner
	runs    []*trace.Run
	rows    []*trace.Row
	failed  []string // the cases of this run that have no time
	current opbenchCase
	times   []float64 // of the current case; several with --num-runs
}

func readOpbenchConsole(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	log := &opbenchLog{Scanner: textscan.NewScanner(in)}
	for total := 0; log.Scan(); {
		line := textscan.ConsoleText(log.Line)
		if field := matchIfHas(line, "# ", opbenchField); field != nil {
			log.setField(field[1], field[2])
		} else if time := matchIfHas(line, " Execution Time (", opbenchTime); time != nil {
			total++
			if err := cmp.Or(log.addTime(time[1], time[2], time[3]), in.CheckSize(total, 1)); err != nil {
				return nil, err
			}
		} else if strings.Contains(line, opbenchBanner) {
			log.endRun()
		} else if log.Unterminated && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "Run:")) {
			in.Warn(fmt.Sprintf("line %d is cut short, so later cases may be missing", log.LineNumber))
		}
	}
	log.endRun()
	return log.runs, log.Err
}

// matchIfHas runs the pattern only on a line that contains text, which is much faster on a long log.
func matchIfHas(line, text string, p lazy.Pattern) []string {
	if !strings.Contains(line, text) {
		return nil
	}
	return p().FindStringSubmatch(line)
}

func (l *opbenchLog) setField(field, value string) {
	if len(l.times) > 0 || field[0] == 'B' || field == "Name" && l.current.name != "" {
		l.endCase()
	}
	switch field {
	case "Mode":
		l.current.mode = value
	case "Name":
		l.current.name = value
	case "Input":
		l.current.config = opbenchConfig(value)
	default:
		l.current.op = value
	}
}

func (l *opbenchLog) addTime(direction, unit, number string) error {
	value, err := strconv.ParseFloat(number, 64)
	factor, known := units.MicrosecondsIn(unit)
	switch {
	case err != nil || !known || !(value >= 0 && value <= trace.MaxValue):
		return l.Fail(diag.Quote(l.Line)+" does not give a time", source.RecordAgain)
	case l.current.name == "":
		return l.Fail("no \"# Name:\" line comes before this time", "save the benchmark's whole output")
	case l.Unterminated && !opbenchCompleteTime().MatchString(number):
		return l.Fail("the file ends inside the number "+diag.Quote(number), "save the benchmark's whole output")
	}
	if backward := direction == "Backward"; backward != l.current.backward && len(l.times) > 0 {
		same := l.current
		l.endCase()
		l.current = same
	}
	l.current.backward, l.times = direction == "Backward", append(l.times, value*factor)
	return nil
}

// opbenchCompleteTime matches a time with the three decimals that the tool always prints.
var opbenchCompleteTime = lazy.Regexp(`\.\d{3}$`)

func (l *opbenchLog) endCase() {
	if len(l.times) > 0 {
		l.rows = append(l.rows, l.current.row(medians(l.times...)))
	} else if name := cmp.Or(l.current.name, l.current.op); name != "" {
		l.In.Warn("case " + diag.Quote(name) + " has no time, so it failed or the output was cut short")
		l.failed = append(l.failed, name)
	}
	l.current, l.times = opbenchCase{}, nil
}

func (l *opbenchLog) endRun() {
	if l.endCase(); len(l.rows) > 0 {
		run := newRun(l.rows)
		run.Failed = l.failed
		l.runs, l.rows, l.failed = append(l.runs, run), nil, nil
	}
}
