package main

import (
	"io"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/report/html"
)

func (a *app) comparisonRenderer(result *compare.Result) renderer {
	return func(w io.Writer, format string) error {
		switch format {
		case "markdown":
			return report.Markdown(w, result)
		case "json":
			return report.JSON(w, result)
		case "junit":
			return report.JUnit(w, result)
		case "html":
			return html.Comparison(w, result)
		default:
			return report.Text(w, result, a.terminal())
		}
	}
}

func (a *app) inspectionRenderer(inspection *compare.Inspection) renderer {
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
