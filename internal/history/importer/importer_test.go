package importer

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const header = "commit,name,value,unit\n"

// describe writes what Read makes of a text, a line for each commit and note.
func describe(text string) string {
	commits, notes, err := Read("f", strings.NewReader(text))
	if err != nil {
		return err.Error() + "\n"
	}
	var out strings.Builder
	for _, c := range commits {
		out.WriteString(c.ID)
		if c.Subject != "" {
			fmt.Fprintf(&out, " %q <%s> %s %s", c.Subject, c.URL, c.Time.Format(time.RFC3339), c.Measured.Format(time.RFC3339))
		}
		for _, v := range c.Values {
			fmt.Fprintf(&out, " [%s]", strings.TrimSpace(fmt.Sprintf("%s %s=%.6g %s %s", v.Suite, v.Name, v.Value, v.Unit, v.Better)))
		}
		out.WriteString("\n")
	}
	for _, note := range notes {
		out.WriteString("note: " + note + "\n")
	}
	return out.String()
}

// fixtures returns the synthetic inputs by path.
func fixtures(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.[cj]s*")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	if len(texts) == 0 {
		t.Fatal("no fixtures")
	}
	return texts
}

func TestGolden(t *testing.T) {
	for path, text := range fixtures(t) {
		got, golden := describe(text), strings.TrimSuffix(path, filepath.Ext(path))+".golden"
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("%s gives\n%swant\n%s", path, got, want)
		}
	}
}

func TestSavedInOtherWays(t *testing.T) {
	const csv = header + "a,x,1.5,µs\nb,x,2.25,µs\n"
	const json = `{"entries": {"S": [{"benches": [{"name": "x", "value": 1.5, "unit": "µs"}], "commit": {"id": "a"}},
		{"commit": {"id": "b"}, "benches": [{"name": "x", "value": "2.25", "unit": "us"}]}]}}`
	texts := []string{
		strings.NewReplacer(",", ";", ".", ",").Replace(csv), strings.ReplaceAll(csv, ",", "\t"), strings.ReplaceAll(csv, "µ", "\xb5"),
		"Unit,Host,VALUE,Name,Commit\nus,h,1.5,x,a\nus,h,2.25,x,b\n", header + "a,x,1.5,us\n" + header + "b,x,2.25,us\n",
	}
	for _, text := range []string{csv, json, "window.BENCHMARK_DATA = " + json, "// generated\nwindow.BENCHMARK_DATA=" + json + ";\n"} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		fmt.Fprint(w, text)
		w.Close()
		wide := []byte{0xff, 0xfe}
		for _, u := range utf16.Encode([]rune(text)) {
			wide = append(wide, byte(u), byte(u>>8))
		}
		texts = append(texts, text, "\ufeff"+text, strings.ReplaceAll(text, "\n", "\r\n\r\n"), packed.String(), string(wide))
	}
	for _, text := range texts {
		if got := describe(text); got != "a [x=1.5 us]\nb [x=2.25 us]\n" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestOrder(t *testing.T) {
	for series, want := range map[string]string{
		"cd abc": "abcd", "ad abcd": "abcd", "ab cd": "abcd", "cd ab bc": "abcd", "abca": "abc", "abc acb": "abc disputed",
	} {
		text := header
		for name, commits := range strings.Fields(series) {
			for _, id := range commits {
				text += fmt.Sprintf("%c,n%d,1,ms\n", id, name)
			}
		}
		commits, notes, err := Read("f", strings.NewReader(text))
		got := ""
		for _, c := range commits {
			got += c.ID
		}
		if strings.Contains(fmt.Sprint(notes), "disagree") {
			got += " disputed"
		}
		if got != want || err != nil {
			t.Errorf("%q merges to %q, %v; want %q", series, got, err, want)
		}
	}
}

func TestUnits(t *testing.T) {
	for unit, want := range map[string]conversion{
		"ns/iter": {"us", 1e-3, false}, "ms per op": {"us", 1e3, false}, "Seconds": {"us", 1e6, false}, "μs": {"us", 1, false},
		"B/op": {"bytes", 1, false}, "MiB": {"bytes", 1 << 20, false},
		"ms/token": {"ms/token", 1, false}, "allocs/op": {"allocs/op", 1, false}, "ms/s": {"ms/s", 1, false}, "": {"", 1, false},
		"m/s": {"m/s", 1, true}, "/s": {"/s", 1, true}, "MB/s": {"MB/s", 1, true}, "FPS": {"FPS", 1, true},
		"tok/s/gpu": {"tok/s/gpu", 1, true}, "images per minute": {"images per minute", 1, true},
	} {
		if got := conversionOf(unit); got != want {
			t.Errorf("%q gives %v, want %v", unit, got, want)
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	entry := func(bench string) string {
		return "window.BENCHMARK_DATA = {\"entries\": {\"S\": [{\"commit\": {\"id\": \"a\"}, \"benches\": [\n" + bench + "]}]}}"
	}
	good := entry(`{"name": "x", "value": 1}`)
	for _, c := range []struct{ text, want string }{
		{"", "f: the file is empty"},
		{"<html></html>", "f: the file is neither"},
		{"c\x00o\x00m\x00m\x00i\x00t\x00", "f: the file is UTF-16 without"},
		{header, "f: the file has no measurements"},
		{"sha,name,value\na,x,1\n", `f: the table has no column "commit" or "unit"`},
		{header + "a,x,NaN,ms\n", `f:2: "NaN" in column "value" is not a number; write a number`},
		{header + "a,x,1,ms\n\nb,x,inf,ms\n", `f:4: "inf" in column "value" is not a number`},
		{header + "a,x,-1,ms\n", `f:2: "-1" in column "value" cannot be a measurement`},
		{header + "a,x,1,5,ms\n", "f:2: the row has 5 cells"},
		{header + "a,1,2\n", "f:2: the row has too few cells"},
		{header + ",x,1,ms\n", `f:2: column "commit" is empty`},
		{"commit,name,value,unit,better\na,x,1,ms,yes\n", `f:2: "yes" in column "better" is not a direction`},
		{`[{"name": "x", "value": 1}]`, "f: this JSON is a list"},
		{`{"traceEvents": []}`, `f: this JSON has no member "entries"`},
		{`{"entries": {"S": [{"benches": []}]}}`, "f:1: the entry that ends here has no commit id"},
		{entry(`{"value": 1}`), "f:2: a benchmark has no name"},
		{entry(`{"name": "x", "value": "fast"}`), `f:2: the value "fast" of "x" cannot be`},
		{entry(`{"name": "x", "value": -2}`), `f:2: the value "-2" of "x" cannot be`},
		{good + "\n" + good, "f:3: more text follows"},
	} {
		if got := describe(c.text); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gives %swant %s", c.text, got, c.want)
		}
	}
	for n := range len(good) {
		if _, _, err := Read("f", strings.NewReader(good[:n])); err == nil {
			t.Errorf("%q is cut short, but was read", good[:n])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range fixtures(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		commits, _, _ := Read("f", strings.NewReader(text))
		ids, units := map[string]bool{}, map[[2]string]string{}
		for _, c := range commits {
			if c.ID == "" || ids[c.ID] || len(c.Values) == 0 {
				t.Fatalf("commit %q is repeated or empty", c.ID)
			}
			ids[c.ID] = true
			seen := map[[2]string]bool{}
			for _, v := range c.Values {
				key := [2]string{v.Suite, v.Name}
				if unit, known := units[key]; seen[key] || known && unit != v.Unit || !(v.Value >= 0) || v.Better == trace.Neither {
					t.Fatalf("commit %q has a bad value: %v", c.ID, v)
				}
				seen[key], units[key] = true, v.Unit
			}
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	text := []byte(header)
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "%040x,/layer%d/Conv,%d.25,ms\n", i/500, i%500, i%977)
	}
	b.ReportAllocs()
	for b.Loop() {
		if commits, _, err := Read("f", bytes.NewReader(text)); len(commits) != 2000 {
			b.Fatal(len(commits), err)
		}
	}
}
