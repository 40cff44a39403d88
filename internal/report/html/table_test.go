package html

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const rowNames = "#rows tbody button"

func (b *tab) wantRows(want ...string) {
	b.t.Helper()
	if got := b.texts(rowNames); !slices.Equal(got, want) {
		b.t.Errorf("the table lists %q, want %q", got, want)
	}
}

// exportedRows returns the table's CSV, each row as a map from the column's title.
func (b *tab) exportedRows() []map[string]string {
	b.t.Helper()
	text, hasBOM := strings.CutPrefix(b.download("#export-csv", "optrace-rows.csv"), "\uFEFF")
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !hasBOM {
		b.t.Fatalf("want CSV with a byte order mark (%v): %v", hasBOM, err)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, title := range records[0] {
			row[title] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestBrowserSearchFilterAndSort(t *testing.T) {
	b := open(t, comparisonPage(t, model{operators: 15, inferences: 12}.regression(t, 1)))
	b.choose("#kind", "operator")
	b.enter("#search", "SOFTMAX graph_1")
	b.click(`#rows [name="Name"]`)
	b.wantRows("/block8/Softmax", "/block13/Softmax")
	b.wantText("#count", "2 rows, filtered from")

	b.enter("#search", "softmax")
	b.click(`#rows [name="Average, current"]`)
	b.wantRows("/block13/Softmax", slowName, "/block8/Softmax")
	b.press(kb.Enter)
	b.wantRows("/block8/Softmax", slowName, "/block13/Softmax")
	b.wantText(`#rows [aria-sort="ascending"]`, "Average current")

	b.choose("#status", "regressed")
	b.wantRows(slowName)
	b.enter("#search", "no such name")
	b.wantRows()
	b.wantText("#count", "0 rows")
}

func TestBrowserColumnsAndCSV(t *testing.T) {
	res := model{operators: 150, inferences: 12}.regression(t, 1)
	b := open(t, comparisonPage(t, res))
	usual := b.texts("#rows thead th")
	b.click("#columns summary")
	b.click(`#column-list [name="Min, baseline"]`)
	b.click(`#column-list [name="Provider"]`)
	b.wantHidden(`#rows [name="Min, baseline"]`)
	b.wantText("#rows tbody tr:nth-child(2)", "NPU")

	rows := b.exportedRows()
	if len(rows) != len(res.Rows) {
		t.Fatalf("the CSV has %d rows, want those of all pages, %d", len(rows), len(res.Rows))
	}
	for i, want := range res.Rows {
		got := rows[i]
		mean, _ := strconv.ParseFloat(got["Average, current"], 64)
		_, hidden := got["Min, baseline"]
		if got["Name"] != want.Name || got["Unit"] != "us" || !strings.HasPrefix(got["Status"], string(want.Status)) ||
			got["Provider"] != want.Provider || hidden || mean < 0.999999*want.Current.Mean || mean > 1.000001*want.Current.Mean {
			t.Fatalf("row %d is %v, want %s with a mean of %v", i, got, want.Name, want.Current.Mean)
		}
	}

	b.click("#columns summary")
	b.click("#reset-columns")
	if got := b.texts("#rows thead th"); !slices.Equal(got, usual) {
		t.Errorf("after a reset the columns are %q, want %q", got, usual)
	}
}

func TestBrowserKeyboard(t *testing.T) {
	b := open(t, inspectionPage(t, model{operators: 150, inferences: 5}.run(t)))
	b.enter("#search", "")
	b.tabTo(rowNames)
	b.press(kb.ArrowDown + kb.ArrowDown)
	b.wantText("#detail h3", operatorName(1))
	b.press(kb.End) // on the second page
	b.wantText(":focus", operatorName(149))
	b.wantText("#count", "101–151 of 151 rows")
	b.press(kb.Tab)
	b.wantText(":focus", "Previous") // all the rows together are one stop for the Tab key

	unnamed := evaluate[[]string](b, `[...document.querySelectorAll("input, select, button")]
		.filter((n) => !n.labels.length && !n.ariaLabel && (n.tagName !== "BUTTON" || !n.textContent)).map((n) => n.outerHTML)`)
	if len(unnamed) > 0 {
		t.Errorf("controls without a name: %q", unnamed)
	}
}

func TestBrowserDetail(t *testing.T) {
	res := model{operators: 10, inferences: 22}.regression(t, 2)
	for _, row := range res.Rows {
		if row.Name == slowName {
			row.Why, row.Change = "`this` is the reason", new(0.123) // the page must show these, and not compute its own
		}
	}
	b := open(t, comparisonPage(t, res))
	b.click(rowNames)
	b.wantText("#detail h3", "execute")
	b.click("#waterfall-operator button")
	b.wantText("#detail", slowName+" ▲ regressed", "this is the reason", "Judged change +12.3%", "Partition graph_0", "Samples 40 40")
	b.await(`document.querySelector("#distribution .baseline .bin") && document.querySelector("#distribution .current .bin")`)
	b.wantText("#distribution text", "Baseline 40 samples", "Current 40 samples")
}
