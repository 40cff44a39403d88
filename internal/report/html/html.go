// Package html writes a comparison, an inspection or a history as one self-contained web page.
//
// The verdict and its sentences are written by a template, so they can be read where scripts are
// blocked. The rows and a limited number of their samples follow as JSON (data.go), from which
// the scripts under assets/js draw the charts, the timeline and the table. The scripts convert
// units and add up means; they judge nothing.
//
// A history is made the same way, from history.go, history_data.go and assets/history.
package html

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"path"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

var reportLayout = layout{template: "assets/page.html", script: "assets/js/main.js", styles: []string{"assets/css/*.css"}}

// frame is what the templates of frame.html see.
type frame struct {
	*bundle
	Data *payload // nil where there is nothing to draw, and then the page has no script
}

// page is what the template of a comparison or an inspection sees.
type page struct {
	verdictCard
	frame
}

// Comparison writes the page for a result, including one that could not be judged or was skipped.
func Comparison(w io.Writer, r *result.Result) error {
	return write(w, comparisonCard(r), comparisonData(r))
}

// Inspection writes the page for one side.
func Inspection(w io.Writer, in *result.Inspection) error {
	return write(w, inspectionCard(in), inspectionData(in))
}

func write(w io.Writer, card verdictCard, d *data) error {
	var drawn any
	if d.hasRows() {
		drawn = d
	}
	return reportLayout.write(w, drawn, func(f frame) any { return page{card, f} })
}

// write writes a page whose script draws from drawn, unless that is nil. view returns what the template sees.
func (l layout) write(w io.Writer, drawn any, view func(frame) any) error {
	text, err := l.render(drawn, view)
	if err != nil {
		return fmt.Errorf("making the HTML report: %w", err)
	}
	_, err = w.Write(text)
	return err
}

func (l layout) render(drawn any, view func(frame) any) ([]byte, error) {
	assets, err := l.bundle()
	if err != nil {
		return nil, err
	}
	f := frame{bundle: assets}
	if drawn != nil {
		if f.Data, err = encode(drawn); err != nil {
			return nil, err
		}
	}
	templates, err := template.New(path.Base(l.template)).
		Funcs(template.FuncMap{"line": safe.Line, "lines": strings.Lines, "sentence": sentence, "phrase": phrase}).
		ParseFS(files, "assets/*.html", l.template)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = templates.Execute(&out, view(f))
	return out.Bytes(), err
}

// sentence returns a sentence from a result as HTML, with the names between backticks as code.
func sentence(text string) template.HTML { return phrase(report.ParseMarkup(text)) }

// phrase returns a phrase as escaped HTML.
func phrase(p report.Phrase) template.HTML {
	var out strings.Builder
	for _, span := range p {
		text := template.HTMLEscapeString(span.Text)
		if span.Style == report.Code {
			text = "<code>" + text + "</code>"
		}
		out.WriteString(text)
	}
	return template.HTML(safe.Line(out.String()))
}
