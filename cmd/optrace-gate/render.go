package main

import (
	"io"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/report/html"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

func (a *app) comparisonRenderer(res *result.Result) renderer {
	return func(w io.Writer, format string) error {
		switch format {
		case "markdown":
			return report.Markdown(w, res)
		case "json":
			return report.JSON(w, res)
		case "junit":
			return report.JUnit(w, res)
		case "html":
			return html.Comparison(w, res)
		default:
			return report.Text(w, res, a.terminal())
		}
	}
}

func (a *app) inspectionRenderer(inspection *result.Inspection) renderer {
	return func(w io.Writer, format string) error {
		switch format {
		case "json":
			return report.InspectJSON(w, inspection)
		case "html":
			return html.Inspection(w, inspection)
		default:
			return report.InspectText(w, inspection, a.terminal())
		}
	}
}

func (a *app) terminal() report.Terminal { return report.Terminal{Width: a.width(), Color: a.color()} }
