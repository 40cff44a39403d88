package qnn

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ViewerText is the text that qnn-profile-viewer prints. With the HTP's reader library it has a block for
// each execution; otherwise it has only averages.
var ViewerText = source.Format{Name: "qnn-viewer-text", Sniff: sniffViewerText, Read: readViewerText}

func sniffViewerText(in *source.Input) bool {
	has := func(text string) bool { return bytes.Contains(in.Head, []byte(text)) }
	// Other reader libraries print plain tables of layers under the same opening lines.
	return !jsonscan.IsJSON(in) && (has("Execute Stat 1") || (has("Execute Stats (Average)") || has("Input Log File Location:")) && !table.HasTimesHeader(in))
}

// section is a part of the text.
type section uint8

const (
	sectionSkipped section = iota
	sectionPhase
	sectionOverall
	sectionAverage
	sectionExecution
)

type textReader struct {
	*table.Table
	blocks, averages *stream
	section          section
	phase            string
	margin           int                       // the indent of headings, which is not 0 if the whole text was pasted indented
	graph            string                    // the heading above the averages
	indents          [sectionExecution + 1]int // the indent of each section's operators, once one has been seen
	key              []byte                    // reused
}

func readViewerText(in *source.Input) ([]*trace.Run, error) {
	t := &textReader{Table: table.New(in)}
	t.blocks, t.averages = newStream(t.Scanner, viewerCure), newStream(t.Scanner, viewerCure)
	for t.Scan() {
		if err := t.readLine(); err != nil && !t.Unterminated {
			return nil, err
		} else if err != nil {
			t.Warn(fmt.Sprintf("line %d is cut short and was left out", t.LineNumber))
		}
	}
	if t.blocks.startsAtMarker || len(t.blocks.runs) > 0 {
		return t.blocks.finish(t.Warnings)
	}
	// Older output ends with the averages. They are complete unless the text stops among the operators.
	if events := t.averages.events; len(events) > 0 && !t.Unterminated && events[len(events)-1].role != roleOperator &&
		slices.ContainsFunc(events, func(e *event) bool { return e.unit == trace.Microseconds && e.totalRank() >= backendTotalRank }) {
		if err := t.averages.endExecution(); err != nil {
			return nil, err
		}
	}
	runs, err := t.averages.finish(t.Warnings)
	for _, run := range runs {
		toAverages(run)
	}
	return runs, err
}

// toAverages turns the single execution that was read into means over an unknown number of inferences.
func toAverages(run *trace.Run) {
	for _, row := range run.Rows {
		for _, series := range []*trace.Series{&row.Value, &row.Cycles} {
			if !row.Once && !series.Empty() {
				*series = summary.Figure(series.Mean())
			}
		}
	}
	run.Inferences, run.Warm = 0, true
	run.Warnings = append(run.Warnings, "this text has only averages, warmup included; for every inference, give qnn-profile-viewer --output profile.csv and use that file")
}

func (t *textReader) readLine() error {
	line := table.TrimPadding(t.Line)
	if table.IsBlankOrRule(line) {
		return nil
	}
	if heading, err := t.readHeading(line); heading || err != nil {
		return err
	}
	at := bytes.LastIndex(line, []byte(": "))
	if t.section == sectionSkipped || at < 0 && !t.Unterminated {
		return nil
	}
	if at < 0 {
		return t.Fail("the line has no value", source.RecordAgain)
	}
	label, figure := bytes.TrimSpace(line[:at]), bytes.TrimSpace(line[at+1:])
	space := bytes.LastIndexByte(figure, ' ')
	value, unit := bytes.TrimSpace(figure[:max(space, 0)]), figure[space+1:]
	e, err := t.event(label, unit, value)
	if err != nil || e.role == roleIgnored {
		return err
	}
	var v float64
	if e.role != roleAttribute && e.role != roleLintNote {
		var ok bool
		if v, ok = table.ParseNumber(value).WithPoint(); !ok || v < 0 {
			return t.Fail(fmt.Sprintf("%s has the value %s, which is not a measurement", diag.Quote(label), diag.Quote(figure)), source.RecordAgain)
		}
	}
	return t.add(e, v)
}

func (t *textReader) add(e *event, value float64) error {
	switch t.section {
	case sectionExecution:
		return t.blocks.add(e, value)
	case sectionAverage:
		return t.averages.add(e, value)
	}
	t.blocks.recordOnce(e, value*e.scale)
	t.averages.recordOnce(e, value*e.scale)
	return nil
}

// readHeading keeps track of the current section, and reports whether the line is a heading.
func (t *textReader) readHeading(line []byte) (bool, error) {
	if number, ok := bytes.CutPrefix(line, []byte("Execute Stat ")); ok {
		if string(number) == "1" && t.blocks.startsAtMarker {
			t.Warn("the executions are numbered from 1 more than once; they were read as one run")
		}
		t.section, t.margin = sectionExecution, t.indent()
		return true, t.blocks.beginExecution()
	}
	if bytes.HasPrefix(line, []byte("Input Log File Location:")) { // files were joined
		t.section = sectionSkipped
		if err := t.blocks.endRun(); err != nil {
			return true, err
		}
		return true, t.averages.endRun()
	}
	if version, ok := bytes.CutPrefix(line, []byte("Backend: v")); ok && t.section == sectionSkipped {
		t.blocks.sdk, t.averages.sdk = "v"+string(version), "v"+string(version)
	}
	if line[len(line)-1] != ':' || t.indent() > t.margin && t.section == sectionExecution {
		return false, nil
	}
	heading := string(line)
	if !strings.Contains(heading, "Stats") {
		if strings.HasPrefix(heading, "Graph ") {
			t.graph = heading
		}
		return true, nil
	}
	var err error
	if t.section == sectionAverage && t.averages.startsAtMarker { // a further heading shows that the averages are complete
		err = t.averages.endExecution()
	}
	key := textscan.Key(heading)
	t.margin = t.indent()
	t.section, t.phase, t.graph = sectionSkipped, phases[strings.TrimSuffix(key, "stats")], ""
	switch {
	case t.phase != "":
		t.section = sectionPhase
	case key == "executestatsoverall":
		t.section = sectionOverall
	case key == "executestatsaverage":
		t.section = sectionAverage
	}
	return true, err
}

func (t *textReader) indent() int { return len(t.Line) - len(bytes.TrimLeft(t.Line, " \t")) }

// event returns the line's event, which is interpreted only the first time.
func (t *textReader) event(label, unit, value []byte) (*event, error) {
	indent := max(t.indent()-t.margin, 0)
	t.key = append(append(append(t.key[:0], byte(t.section), byte(min(indent, 255))), t.phase...), t.graph...)
	t.key = append(append(append(append(t.key, 0), label...), 0), unit...)
	if e := t.blocks.known[string(t.key)]; e != nil && e.role != roleAttribute {
		return e, nil
	}
	e := t.interpret(string(label), string(unit), string(value), indent)
	if e.role == roleIgnored && t.section >= sectionAverage && !(csvFields{unit: string(unit)}).hasKnownUnit() && (t.Unterminated || len(unit)+len(value) > 0 && startsWithDigit(value, unit)) {
		return nil, t.Fail(fmt.Sprintf("%s has no known unit: %s", diag.Quote(label), diag.Quote(table.TrimPadding(table.TrimPadding(t.Line)[len(label):]))), source.RecordAgain)
	}
	if e.role == roleAttribute {
		t.key = append(append(t.key, 0), value...)
		if known := t.blocks.known[string(t.key)]; known != nil {
			return known, nil
		}
	}
	return e, t.blocks.register(t.key, e)
}

// startsWithDigit reports whether what follows a label begins with a digit.
func startsWithDigit(value, unit []byte) bool {
	if len(value) == 0 {
		value = unit
	}
	return value[0]-'0' <= 9
}

func (t *textReader) interpret(label, unit, value string, indent int) *event {
	source := "" // who measured the figure; empty for a child of another figure
	if label == "NetRun" || label == "Backend" {
		source, label = label, ""
	} else if inner, ok := strings.CutPrefix(label, "Backend ("); ok {
		source, label = "Backend", strings.TrimSuffix(inner, ")")
	}
	switch f := (csvFields{label: label}); {
	case t.section == sectionOverall && strings.Contains(label, "IPS"):
		return newEvent(roleOnce, rateLabel, unit)
	case t.section == sectionOverall || t.section == sectionPhase && indent == 0:
		return &event{}
	case t.section == sectionPhase && source == "":
		return newEvent(roleOnce, label, unit)
	case t.section == sectionPhase:
		return newPhaseEvent(roleOnce, t.phase, source, label, unit)
	case source == "NetRun":
		return newOpenerEvent(t.graph, unit)
	case source != "" || indent == 0:
		return newEvent(roleMetric, f.labelOr(graphLabel), unit)
	}
	e := newChildEvent(label, unit, value)
	if t.indents[t.section] == 0 && e.role == roleOperator {
		t.indents[t.section] = indent
	}
	if e.role == roleOperator && indent > t.indents[t.section] { // a child of an operator
		e.role = roleIgnored
	}
	return e
}
