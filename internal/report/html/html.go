// Package html writes a comparison or an inspection as one self-contained web page.
//
// The verdict and its sentences are written by a template, so they can be read where scripts are
// blocked. The rows and a bounded choice of their samples follow as JSON (data.go), from which
// the scripts under assets/js draw the charts, the timeline and the table. The scripts convert
// units and add up means; they judge nothing.
package html

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"strings"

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

func write(w io.Writer, h verdictCard, d *data) error {
	text, err := render(h, d)
	if err != nil {
		return fmt.Errorf("making the HTML report: %w", err)
	}
	_, err = w.Write(text)
	return err
}

func render(h verdictCard, d *data) ([]byte, error) {
	assets, err := loadBundle()
	if err != nil {
		return nil, err
	}
	p := page{verdictCard: h, bundle: assets}
	if len(d.Rows) > 0 {
		if p.Data, err = encode(d); err != nil {
			return nil, err
		}
	}
	layout, err := template.New("page.html").
		Funcs(template.FuncMap{"line": safe.Line, "lines": strings.Lines, "sentence": sentence}).
		ParseFS(files, "assets/*.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
	return out.Bytes(), err
}

// sentence escapes text and sets what stands between backticks as code.
func sentence(text string) template.HTML {
	var out strings.Builder
	parts := strings.Split(safe.Line(text), "`")
	for i, part := range parts {
		part = template.HTMLEscapeString(part)
		switch {
		case i%2 == 0:
			out.WriteString(part)
		case i == len(parts)-1: // a backtick that nothing closes
			out.WriteString("`" + part)
		default:
			out.WriteString("<code>" + part + "</code>")
		}
	}
	return template.HTML(out.String())
}
