package main

import (
	"encoding/json"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/compare"
)

func (a *app) comparisonRenderer(result *compare.Result) renderer {
	return func(w io.Writer, _ string) error { return writeJSON(w, result) }
}

func (a *app) inspectionRenderer(inspection *compare.Inspection) renderer {
	return func(w io.Writer, _ string) error { return writeJSON(w, inspection) }
}

func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
