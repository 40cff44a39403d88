package openvino

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Console is what benchmark_app prints with -pc or -pcsort.
var Console = source.Format{Name: "openvino-console", Sniff: sniffConsole, Read: readConsole}

const (
	statusExpr      = `(?:Status\.)?(?:EXECUTED|NOT_RUN|OPTIMIZED_OUT)`
	typeLabel       = "layerType:"
	saveWholeOutput = "save the whole output of benchmark_app -pc"
)

// A layer's line has its name, its status and labelled fields. Their order differs between versions, and a
// value that fills its column touches the next label.
var (
	statusAndType = lazy.Regexp(statusExpr + `\s*` + typeLabel)
	layerPattern  = lazy.Regexp(`^(.+?)\s*(` + statusExpr + `)\s*(` + typeLabel + `.*)`)
	fieldLabel    = lazy.Regexp(`(layerType|execType|realTime|cpuTime|cpu|proportion)(?: ?\((\pL+)\))?:`)
	titlePattern  = lazy.Regexp(`counts (?:sorted )?for (\d+)-th infer request`)
	stepPattern   = lazy.Regexp(`^\[Step \d+/\d+\]`)
	totalPattern  = lazy.Regexp(`^Total time:\s*(\S+)\s+(\pL+)\s*$`)
	// clockPattern matches Python's spelling of a duration, as in "0:00:00.000226".
	clockPattern = lazy.Regexp(`^(\d+):(\d\d):(\d\d(?:\.\d+)?)$`)
)

func sniffConsole(in *source.Input) bool {
	return !jsonscan.IsJSON(in) && bytes.Contains(in.Head, []byte(typeLabel)) && statusAndType().Match(in.Head)
}

// consoleReader reads a log. Each request has a title, its layers and their total. Request 0 starts a run.
type consoleReader struct {
	*textscan.Scanner
	*builder
	runs      []*trace.Run
	startLine int // where an invocation began that has printed no layer yet; 0 if there is none
}

func readConsole(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	r := &consoleReader{Scanner: textscan.NewScanner(in), builder: newBuilder(in)}
	for r.Scan() {
		line := textscan.WithoutJobPrefix(strings.TrimSpace(textscan.ConsoleText(r.Line)))
		if err := r.readLine(strings.TrimSpace(strings.TrimPrefix(line, "[ INFO ] "))); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(r.Err, r.endRun()); err != nil {
		return nil, err
	}
	if r.startLine > 0 { // the earlier runs may be of another build
		return nil, in.Fail(r.startLine, "the invocation that starts here has no performance counts, so it failed, ran without -pc, or the output was cut short", saveWholeOutput)
	}
	return r.runs, nil
}

func (r *consoleReader) readLine(line string) error {
	if strings.Contains(line, typeLabel) {
		r.startLine = 0
		return r.readLayer(line)
	}
	if r.startLine == 0 && stepPattern().MatchString(line) {
		r.startLine = r.LineNumber
	}
	if total, rounding, ok := parseTotal(line); ok && r.layers > 0 {
		r.endBlock(total, rounding)
	}
	switch title := titlePattern().FindStringSubmatch(line); {
	case title == nil:
		return nil
	case title[1] == "0":
		return r.endRun()
	}
	return r.checkBlockEnded()
}

func (r *consoleReader) checkBlockEnded() error {
	if r.layers > 0 {
		return r.Fail(`the layers are not followed by their "Total time:" line, so the output was cut short`, saveWholeOutput)
	}
	return nil
}

func (r *consoleReader) endRun() error {
	if err := r.checkBlockEnded(); err != nil {
		return err
	}
	r.runs, r.builder = append(r.runs, r.finish()...), newBuilder(r.In)
	return nil
}

func (r *consoleReader) readLayer(line string) error {
	parts := layerPattern().FindStringSubmatch(line)
	if parts == nil {
		return r.notALayerError(line)
	}
	if executed, _ := parseStatus(parts[2]); !executed {
		r.skipLayer()
		return nil
	}
	fields := splitFields(parts[3])
	time, ok := parseTime(fields["realTime"].value, cmp.Or(fields["realTime"].unit, "us"))
	if !ok {
		return r.notALayerError(line)
	}
	l := layer{name: parts[1], typ: fields["layerType"].value, kernel: fields["execType"].value, time: time}
	// The tool cuts long names, so many layers share one. Those of one type are paired in order.
	if strings.HasSuffix(l.name, "...") {
		l.key = l.name + " " + l.typ
		if _, sorted := fields["proportion"]; sorted && r.seen[[2]string{l.name, l.key}] > 0 {
			r.warn("the console cut some names to the same text, so those layers are paired by their place in the list, which -pcsort changes; " +
				"for whole names, give the file that -report_type average_counters writes")
		}
	}
	return r.addLayer(l)
}

func (r *consoleReader) notALayerError(line string) error {
	return r.Fail(diag.Quote(strings.Join(strings.Fields(line), " "))+" is not a layer with a status and a realTime", saveWholeOutput)
}

type field struct{ value, unit string }

// splitFields returns the labelled fields of a layer's line.
func splitFields(text string) map[string]field {
	fields := map[string]field{}
	values := fieldLabel().Split(text, -1)[1:]
	for i, label := range fieldLabel().FindAllStringSubmatch(text, -1) {
		fields[label[1]] = field{strings.TrimSpace(values[i]), label[2]}
	}
	return fields
}

// parseTotal reads "Total time: 3.879 milliseconds". It returns microseconds.
func parseTotal(line string) (total, rounding float64, ok bool) {
	found := totalPattern().FindStringSubmatch(line)
	if found == nil {
		return 0, 0, false
	}
	total, ok = parseTime(found[1], found[2])
	if !clockPattern().MatchString(found[1]) {
		scale, _ := units.MicrosecondsIn(found[2])
		rounding = scale * table.Rounding([]byte(found[1]))
	}
	return total, rounding, ok
}

// parseTime converts a number in some unit to microseconds. Python's spelling of a duration is followed by a
// unit that does not apply.
func parseTime(text, unit string) (float64, bool) {
	if clock := clockPattern().FindStringSubmatch(text); clock != nil {
		seconds := 0.0
		for _, part := range clock[1:] {
			value, _ := strconv.ParseFloat(part, 64) // it matched; validate.Run refuses an overflow
			seconds = 60*seconds + value
		}
		return 1e6 * seconds, true
	}
	value, err := strconv.ParseFloat(text, 64)
	scale, isUnit := units.MicrosecondsIn(unit)
	return value * scale, err == nil && isUnit && value >= 0
}
