package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// qnn-profile-viewer's text has a block for each execution when the HTP's reader made it, and else
// only averages.

func sniffQNNViewerText(in *input) bool {
	has := func(text string) bool { return bytes.Contains(in.head, []byte(text)) }
	// Under the same opening lines, another reader may print tables of layers.
	return !in.isJSON() && (has("Execute Stat 1") || (has("Execute Stats (Average)") || has("Input Log File Location:")) && !sniffPlainTable(in))
}

// qnnSection is a part of the text.
type qnnSection uint8

const (
	qnnSkipped qnnSection = iota
	qnnInPhase
	qnnInOverall
	qnnInAverage
	qnnInExecution
)

type qnnText struct {
	*table
	blocks, averages *qnnStream
	section          qnnSection
	phase            string
	margin           int                     // the indent of headings, where the whole text was pasted with one
	graph            string                  // the heading above the averages
	indents          [qnnInExecution + 1]int // of each section's operators, once one was seen
	key              []byte                  // reused
}

func readQNNViewerText(in *input) ([]*trace.Run, error) {
	t := &qnnText{table: in.newTable()}
	t.blocks, t.averages = newQNNStream(t.lineScanner, qnnViewerCure), newQNNStream(t.lineScanner, qnnViewerCure)
	for t.scan() {
		if err := t.readLine(); err != nil && !t.unended {
			return nil, err
		} else if err != nil {
			t.warn(fmt.Sprintf("line %d is cut short and was left out", t.lineNumber))
		}
	}
	if t.blocks.opens || len(t.blocks.runs) > 0 {
		return t.blocks.finish(t.warnings)
	}
	// Older output ends with the averages. It is whole if it does not stop among the operators.
	if events := t.averages.events; len(events) > 0 && !t.unended && events[len(events)-1].role != qnnLayer &&
		slices.ContainsFunc(events, func(e *qnnEvent) bool { return e.unit == trace.Microseconds && e.totalRank() >= qnnOwnTotal }) {
		if err := t.averages.commit(); err != nil {
			return nil, err
		}
	}
	runs, err := t.averages.finish(t.warnings)
	for _, run := range runs {
		toAverages(run)
	}
	return runs, err
}

// toAverages marks the one execution that was read as the mean of an unknown number.
func toAverages(run *trace.Run) {
	for _, row := range run.Rows {
		for _, series := range []*trace.Series{&row.Value, &row.Cycles} {
			if !row.Once && !series.Empty() {
				*series = figure(series.Describe().Mean)
			}
		}
	}
	run.Inferences, run.Warm = 0, true
	run.Warnings = append(run.Warnings, "this text has only averages, warmup included; for every inference, give qnn-profile-viewer --output profile.csv and use that file")
}

func (t *qnnText) readLine() error {
	line := trimPadding(t.line)
	if isRule(line) {
		return nil
	}
	if heading, err := t.readHeading(line); heading || err != nil {
		return err
	}
	at := bytes.LastIndex(line, []byte(": "))
	if t.section == qnnSkipped || at < 0 && !t.unended {
		return nil
	}
	if at < 0 {
		return t.fail("the line has no value", recordAgain)
	}
	label, figure := bytes.TrimSpace(line[:at]), bytes.TrimSpace(line[at+1:])
	space := bytes.LastIndexByte(figure, ' ')
	value, unit := bytes.TrimSpace(figure[:max(space, 0)]), figure[space+1:]
	e, err := t.event(label, unit, value)
	if err != nil || e.role == qnnIgnored {
		return err
	}
	var v float64
	if e.role != qnnAttribute && e.role != qnnLintNote {
		n := readNumber(value)
		if v = n.withPoint; n.marks&decimalPoint == 0 || v < 0 {
			return t.fail(fmt.Sprintf("%s has the value %s, which is not a measurement", diag.Quote(label), diag.Quote(figure)), recordAgain)
		}
	}
	return t.add(e, v)
}

func (t *qnnText) add(e *qnnEvent, value float64) error {
	switch t.section {
	case qnnInExecution:
		return t.blocks.add(e, value)
	case qnnInAverage:
		return t.averages.add(e, value)
	}
	t.blocks.recordOnce(e, value*e.scale)
	t.averages.recordOnce(e, value*e.scale)
	return nil
}

// readHeading follows the sections, and reports whether the line is not a figure.
func (t *qnnText) readHeading(line []byte) (bool, error) {
	if number, ok := bytes.CutPrefix(line, []byte("Execute Stat ")); ok {
		if string(number) == "1" && t.blocks.opens {
			t.warn("the executions are numbered from 1 more than once; they were read as one run")
		}
		t.section, t.margin = qnnInExecution, t.indent()
		return true, t.blocks.open()
	}
	if bytes.HasPrefix(line, []byte("Input Log File Location:")) { // files were joined
		t.section = qnnSkipped
		if err := t.blocks.endRun(); err != nil {
			return true, err
		}
		return true, t.averages.endRun()
	}
	if version, ok := bytes.CutPrefix(line, []byte("Backend: v")); ok && t.section == qnnSkipped {
		t.blocks.sdk, t.averages.sdk = "v"+string(version), "v"+string(version)
	}
	if line[len(line)-1] != ':' || t.indent() > t.margin && t.section == qnnInExecution {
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
	if t.section == qnnInAverage && t.averages.opens { // another heading shows that they are whole
		err = t.averages.commit()
	}
	key := headerKey(heading)
	t.margin = t.indent()
	t.section, t.phase, t.graph = qnnSkipped, qnnPhases[strings.TrimSuffix(key, "stats")], ""
	switch {
	case t.phase != "":
		t.section = qnnInPhase
	case key == "executestatsoverall":
		t.section = qnnInOverall
	case key == "executestatsaverage":
		t.section = qnnInAverage
	}
	return true, err
}

func (t *qnnText) indent() int { return len(t.line) - len(bytes.TrimLeft(t.line, " \t")) }

// event returns the line's event, which is interpreted only the first time.
func (t *qnnText) event(label, unit, value []byte) (*qnnEvent, error) {
	indent := max(t.indent()-t.margin, 0)
	t.key = append(append(append(t.key[:0], byte(t.section), byte(min(indent, 255))), t.phase...), t.graph...)
	t.key = append(append(append(append(t.key, 0), label...), 0), unit...)
	if e := t.blocks.known[string(t.key)]; e != nil && e.role != qnnAttribute {
		return e, nil
	}
	e := t.interpret(string(label), string(unit), string(value), indent)
	if e.role == qnnIgnored && t.section >= qnnInAverage && !(qnnFields{unit: string(unit)}).hasKnownUnit() && (t.unended || len(unit)+len(value) > 0 && isQNNFigure(value, unit)) {
		return nil, t.fail(fmt.Sprintf("%s has no known unit: %s", diag.Quote(label), diag.Quote(trimPadding(trimPadding(t.line)[len(label):]))), recordAgain)
	}
	if e.role == qnnAttribute {
		t.key = append(append(t.key, 0), value...)
		if known := t.blocks.known[string(t.key)]; known != nil {
			return known, nil
		}
	}
	return e, t.blocks.register(t.key, e)
}

// isQNNFigure reports whether what follows a label begins with a digit.
func isQNNFigure(value, unit []byte) bool {
	if len(value) == 0 {
		value = unit
	}
	return value[0]-'0' <= 9
}

func (t *qnnText) interpret(label, unit, value string, indent int) *qnnEvent {
	source := "" // of a figure that is not a child of another
	if label == "NetRun" || label == "Backend" {
		source, label = label, ""
	} else if inner, ok := strings.CutPrefix(label, "Backend ("); ok {
		source, label = "Backend", strings.TrimSuffix(inner, ")")
	}
	switch f := (qnnFields{label: label}); {
	case t.section == qnnInOverall && strings.Contains(label, "IPS"):
		return newQNNEvent(qnnOnce, qnnRateLabel, unit)
	case t.section == qnnInOverall || t.section == qnnInPhase && indent == 0:
		return &qnnEvent{}
	case t.section == qnnInPhase && source == "":
		return newQNNEvent(qnnOnce, label, unit)
	case t.section == qnnInPhase:
		return newQNNOnce(qnnOnce, t.phase, source, label, unit)
	case source == "NetRun":
		return newQNNOpener(t.graph, unit)
	case source != "" || indent == 0:
		return newQNNEvent(qnnMetric, f.labelOr(qnnGraphLabel), unit)
	}
	e := newQNNChild(label, unit, value)
	if t.indents[t.section] == 0 && e.role == qnnLayer {
		t.indents[t.section] = indent
	}
	if e.role == qnnLayer && indent > t.indents[t.section] { // a child of an operator
		e.role = qnnIgnored
	}
	return e
}
