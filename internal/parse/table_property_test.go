package parse

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func fixtureText(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(fixtureRoot, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func readText(text string, options Options) ([]*trace.Run, error) {
	return Read("t.csv", strings.NewReader(text), options)
}

// sheetFile is a table that can be saved in many ways.
type sheetFile struct {
	rows   [][]string
	header int // its row
}

func (f sheetFile) mapRows(change func(row []string, header bool) []string) sheetFile {
	out := sheetFile{slices.Clone(f.rows), f.header}
	for i := f.header; i < len(f.rows); i++ {
		out.rows[i] = change(slices.Clone(f.rows[i]), i == f.header)
	}
	return out
}

func (f sheetFile) mapCells(change func(cell string, header bool) string) sheetFile {
	return f.mapRows(func(row []string, header bool) []string {
		for i := range row {
			row[i] = change(row[i], header)
		}
		return row
	})
}

var plainNumber = regexp.MustCompile(`^(\d+)(?:\.(\d+))?$`)

// withMarks writes every number with two decimals or more, and in groups if there is a separator.
func (f sheetFile) withMarks(decimal, thousands string) sheetFile {
	return f.mapCells(func(cell string, _ bool) string {
		m := plainNumber.FindStringSubmatch(cell)
		if m == nil {
			return cell
		}
		for i := len(m[1]) - 3; i > 0; i -= 3 {
			m[1] = m[1][:i] + thousands + m[1][i:]
		}
		return m[1] + decimal + m[2] + "00"
	})
}

func (f sheetFile) save(separator rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = separator
	_ = w.WriteAll(f.rows) // to memory
	return out.String()
}

func (f sheetFile) quoted(separator string) string {
	var out strings.Builder
	for _, row := range f.mapCells(func(cell string, _ bool) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }).rows {
		out.WriteString(strings.Join(row, separator) + "\n")
	}
	return out.String()
}

func inHeader(change func(string) string) func(string, bool) string {
	return func(cell string, header bool) string {
		if header {
			return change(cell)
		}
		return cell
	}
}

var waysToSave = map[string]func(sheetFile) string{
	"CRLF":             func(f sheetFile) string { return strings.ReplaceAll(f.save(','), "\n", "\r\n") },
	"CR":               func(f sheetFile) string { return strings.ReplaceAll(f.save(','), "\n", "\r") },
	"BOM":              func(f sheetFile) string { return "\uFEFF" + f.save(',') },
	"semicolons":       func(f sheetFile) string { return f.save(';') },
	"tabs":             func(f sheetFile) string { return f.save('\t') },
	"sep line":         func(f sheetFile) string { return "sep=;\n" + f.save(';') },
	"decimal commas":   func(f sheetFile) string { return f.withMarks(",", "").save(';') },
	"thousands commas": func(f sheetFile) string { return f.withMarks(".", ",").save(',') },
	"thousands points": func(f sheetFile) string { return f.withMarks(",", ".").save(';') },
	"thousands spaces": func(f sheetFile) string { return f.withMarks(",", "\u00a0").save('\t') },
	"quoted":           func(f sheetFile) string { return f.quoted(",") },
	"padded":           func(f sheetFile) string { return f.quoted("  ,  ") },
	"title rows":       func(f sheetFile) string { return "Nightly run, board 2\n\n" + f.save(',') },
	"empty rows":       func(f sheetFile) string { return strings.ReplaceAll(f.save(','), "\n", "\n,,,\n \n") },
	"upper case":       func(f sheetFile) string { return f.mapCells(inHeader(strings.ToUpper)).save(',') },
	"other micro sign": func(f sheetFile) string {
		return f.mapCells(inHeader(strings.NewReplacer("_us", " (\u03bcs)", "\u03bc", "\u00b5").Replace)).save(',')
	},
	"reversed columns": func(f sheetFile) string {
		return f.mapRows(func(row []string, _ bool) []string { slices.Reverse(row); return row }).save(',')
	},
	"extra columns": func(f sheetFile) string {
		return f.mapRows(func(row []string, _ bool) []string {
			return slices.Concat([]string{"note"}, row, []string{"owner", ""})
		}).save(',')
	},
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, header := range map[string]int{
		"qnn-csv/synthetic-partitions.csv": 0, "qnn-csv/synthetic-basic.csv": 0, "qnn-csv/synthetic-source-ops-quoted.csv": 0,
		"qnn-viewer-csv/synthetic-htp.csv": 4, "qnn-viewer-csv/synthetic-gpu.csv": 4,
		"table/synthetic-iterations.csv": 0, "table/synthetic-kth-row.csv": 0, "table/synthetic-means.csv": 0,
		"ai-analyzer/synthetic-sdk.csv": 0, "ai-analyzer/synthetic-average-in-us.csv": 0,
	} {
		text := fixtureText(t, name)
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		rows, err := reader.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		clean, err := readText(text, Options{})
		if err != nil {
			t.Fatal(err)
		}
		want := dump(t, clean, nil)
		for way, save := range waysToSave {
			runs, err := readText(save(sheetFile{rows, header}), Options{})
			if got := dump(t, runs, err); got != want {
				t.Errorf("%s, %s: got\n%swant\n%s", name, way, got, want)
			}
		}
	}
}

// TestCutTables cuts files around every line end, and at random between. What is read without complaint must be the first
// inferences of the whole file. A plain table cannot show a cut inside its first inference, so
// there the cuts begin after it.
func TestCutTables(t *testing.T) {
	for name, firstLines := range map[string]int{
		"qnn-csv/synthetic-partitions.csv": 0, "qnn-csv/synthetic-basic.csv": 0, "qnn-csv/synthetic-gpu.csv": 0, "qnn-csv/synthetic-source-ops.csv": 0,
		"qnn-viewer-csv/synthetic-htp.csv": 0, "qnn-viewer-csv/synthetic-lpai.csv": 0, "qnn-viewer-text/synthetic-htp-reader.txt": 0,
		"table/synthetic-iterations.csv": 4, "table/synthetic-kth-row.csv": 4, "table-json/synthetic-iterations.json": 0,
		"ai-analyzer/synthetic-sdk.csv": 7,
	} {
		text := fixtureText(t, name)
		whole, err := readText(text, Options{})
		if err != nil {
			t.Fatal(err)
		}
		from := len(strings.Join(strings.SplitAfter(text, "\n")[:firstLines], ""))
		random := rand.New(rand.NewPCG(8, 8))
		for cut := from; cut < len(text); cut++ {
			if !strings.Contains(text[max(0, cut-1):min(cut+2, len(text))], "\n") && random.IntN(10) > 0 {
				continue
			}
			runs, err := readText(text[:cut], Options{Format: whole[0].Format})
			if err != nil || len(runs[0].Warnings) > 0 {
				continue
			}
			if got, want := firstSamples(runs[0], math.MaxInt), firstSamples(whole[0], runs[0].Inferences); got != want {
				t.Errorf("%s cut after %q: got\n%swant\n%s", name, text[max(0, cut-60):cut], got, want)
				break
			}
		}
	}
}

func firstSamples(run *trace.Run, n int) string {
	var out strings.Builder
	for _, row := range run.Rows {
		if value, cycles := row.Value.Samples, row.Cycles.Samples; !row.Once {
			fmt.Fprintf(&out, "%s %.9g %.9g\n", row.Name, value[:min(n, len(value))], cycles[:min(n, len(cycles))])
		}
	}
	return out.String()
}

func TestUnitChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 4))
	for range 20 {
		times := make([]float64, 3*(1+random.IntN(5)))
		for i := range times {
			times[i] = float64(1+random.IntN(1e7)) / 1000
		}
		want := ""
		for _, unit := range []string{"us", "ns", "ms", "s", "µs"} {
			scale, _ := microsecondsIn(unit)
			for _, form := range []struct{ head, row, tail, columns string }{
				{"name,time_UNIT\n", "op%d,%v\n", "", ""},
				{"name,Duration (UNIT)\n", "op%d,%v\n", "", ""},
				{"name,time,unit\n", "op%d,%v,UNIT\n", "", ""},
				{"name,time\n", "op%d,%v UNIT\n", "", ""},
				{"what,took\n", "op%d,%v\n", "", "name=what,time=took,unit=UNIT"},
				{"[", `{"name":"op%d","latency_UNIT":%v},`, "]", ""},
			} {
				text := []byte(form.head)
				for i, v := range times {
					text = fmt.Appendf(text, form.row, i%3, v/scale)
				}
				text = bytes.ReplaceAll(append(text, form.tail...), []byte("UNIT"), []byte(unit))
				runs, err := readText(string(text), Options{Columns: strings.ReplaceAll(form.columns, "UNIT", unit)})
				if err != nil || len(runs[0].Warnings) > 0 {
					t.Fatalf("%s: %s", text, dump(t, runs, err))
				}
				if got := firstSamples(runs[0], math.MaxInt); want == "" {
					want = got
				} else if got != want {
					t.Fatalf("%s: got\n%swant\n%s", text, got, want)
				}
			}
		}
	}
}
