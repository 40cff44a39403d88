package qnn_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestFormatsAgree(t *testing.T) {
	var want string
	for _, name := range []string{"qnn-csv/synthetic-detailed.csv", "qnn-viewer-csv/synthetic-htp.csv", "qnn-viewer-text/synthetic-htp-reader.txt"} {
		runs, err := parsetest.ReadText(parsetest.FixtureText(t, name), parse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		runs[0].Rows = slices.DeleteFunc(runs[0].Rows, func(row *trace.Row) bool { return row.Name == "NetRun (execute) time" })
		if got := parsetest.FirstSamples(runs[0], math.MaxInt); want == "" {
			want = got
		} else if got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestIndentedViewerText(t *testing.T) {
	text := parsetest.FixtureText(t, "qnn-viewer-text/synthetic-htp-reader.txt")
	want, err := parsetest.ReadText(text, parse.Options{})
	got, indentedErr := parsetest.ReadText("  "+strings.ReplaceAll(text, "\n", "\n  "), parse.Options{})
	if got, want := parsetest.Dump(t, got, indentedErr), parsetest.Dump(t, want, err); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
