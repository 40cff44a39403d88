package report

import (
	"slices"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

// Each row is one that tablewriter would change by default.
func TestDrawGridKeepsCellsAsTheyAre(t *testing.T) {
	twwidth.SetEastAsian(true) // as in a Japanese locale, where ± takes two columns
	t.Cleanup(func() { twwidth.SetEastAsian(false) })

	columns := []gridColumn{{align: tw.AlignLeft}, {align: tw.AlignRight}, {align: tw.AlignLeft, tight: true}}
	got, err := drawGrid(columns, [][]string{
		{"op_name", "p95 (µs)", ""},
		{"  indented", "1 ± 2", "(n=3)"},
		{"", "", ""},
		{"a\tb\nc", "7", "(a note)"},
		{"名前", "8", ""},
	})
	want := []string{
		"op_name     p95 (µs)",
		"  indented     1 ± 2 (n=3)",
		"",
		"a b c              7 (a note)",
		"名前               8",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}
