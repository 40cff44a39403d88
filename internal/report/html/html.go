// Package html writes a comparison or an inspection as one self-contained web page.
//
// The verdict and its sentences are written by a template, so they can be read where scripts are
// blocked. The rows and a limited number of their samples follow as JSON (data.go), from which
// the scripts under assets/js draw the charts, the timeline and the table. The scripts convert
// units and add up means; they judge nothing.
package html

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// page is what the template sees.
type page struct {
	verdictCard
	*bundle
	Data *payload // nil where there are no rows to show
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
	text, err := render(card, d)
	if err != nil {
		return fmt.Errorf("making the HTML report: %w", err)
	}
	_, err = w.Write(text)
	return err
}

func render(card verdictCard, d *data) ([]byte, error) {
	assets, err := loadBundle()
	if err != nil {
		return nil, err
	}
	p := page{verdictCard: card, bundle: assets}
	if d.hasRows() {
		if p.Data, err = encode(d); err != nil {
			return nil, err
		}
	}
	layout, err := template.New("page.html").
		Funcs(template.FuncMap{"line": safe.Line, "lines": strings.Lines, "sentence": sentence, "phrase": phrase}).
		ParseFS(files, "assets/*.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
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
