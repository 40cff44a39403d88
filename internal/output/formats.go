// Package output lists the report formats. The choices of --format, the flags such as --json FILE,
// their config keys and the writing of the reports all follow from the list, so a new report is its
// renderer in package report and one line here.
//
// Names and other text from a trace are untrusted. A renderer must pass them through package safe,
// as any report may be printed to a terminal or a workflow log, and escape them for its own format.
package output

import (
	"bytes"
	"io"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/report/html"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Formats lists every report format, in the order of the help.
var Formats = []Format{
	{Name: Text, Result: report.Text, Inspection: report.InspectText, Calibration: report.CalibrationText, History: report.HistoryText},
	{Name: Markdown, Title: "markdown", Result: ignoreTerminal(report.Markdown), History: ignoreTerminal(report.HistoryMarkdown)},
	{Name: JSON, Title: "JSON", Result: ignoreTerminal(report.JSON), Inspection: ignoreTerminal(report.InspectJSON), Calibration: ignoreTerminal(report.CalibrationJSON),
		History: ignoreTerminal(report.HistoryJSON)},
	{Name: "junit", Title: "JUnit", Result: ignoreTerminal(report.JUnit)},
	{Name: HTML, Title: "HTML", Result: ignoreTerminal(html.Comparison), Inspection: ignoreTerminal(html.Inspection), History: ignoreTerminal(html.History)},
}

// The names of the formats that other code refers to.
const (
	Text     = "text"
	Markdown = "markdown"
	JSON     = "json"
	HTML     = "html"
)

// Format is one kind of report. Every format renders a Result, as errors are reported that way.
// A command does not offer a format whose renderer for it is nil.
type Format struct {
	Name string
	// Title, if not empty, creates the flag --NAME FILE and its config key, and names the format in
	// the flag's help.
	Title string

	Result      Renderer[*result.Result]
	Inspection  Renderer[*result.Inspection]
	Calibration Renderer[*result.Calibration]
	History     Renderer[*result.History]
}

// Renderer writes a report on a value.
type Renderer[T any] func(io.Writer, T, report.Terminal) error

// ignoreTerminal adapts a renderer whose output does not depend on the terminal.
func ignoreTerminal[T any](render func(io.Writer, T) error) Renderer[T] {
	return func(w io.Writer, value T, _ report.Terminal) error { return render(w, value) }
}

// Outcome is what a command has to report. Exactly one field is set.
type Outcome struct {
	Result      *result.Result // a comparison, or the error of any command
	Inspection  *result.Inspection
	Calibration *result.Calibration
	History     *result.History
}

// Render returns the report in the named format, which must be one that the command offers. It
// renders into memory because some renderers drop write errors; the caller writes and checks.
func (o Outcome) Render(name string, terminal report.Terminal) (data []byte, err error) {
	format := Formats[slices.IndexFunc(Formats, func(f Format) bool { return f.Name == name })]
	var buffer bytes.Buffer
	switch {
	case o.Inspection != nil:
		err = format.Inspection(&buffer, o.Inspection, terminal)
	case o.Calibration != nil:
		err = format.Calibration(&buffer, o.Calibration, terminal)
	case o.History != nil:
		err = format.History(&buffer, o.History, terminal)
	default:
		err = format.Result(&buffer, o.Result, terminal)
	}
	return buffer.Bytes(), err
}
