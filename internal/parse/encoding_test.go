package parse_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

func TestUTF16WithoutMarkIsRefused(t *testing.T) {
	const want = "f: the file is UTF-16 text without a byte-order mark; save it as UTF-8"
	for _, name := range []string{"qnn-csv/synthetic-basic.csv", "onnxruntime/convnet.json", "tflite/synthetic-console.txt", "ai-analyzer/synthetic-screen.csv"} {
		_, data := parsetest.LoadFixture(t, name)
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			for _, options := range []parse.Options{{}, {Format: "table"}, {Columns: "name=a,time=b"}} {
				if got := refusal(t, bytes.NewReader(inUTF16(order, unicode.IgnoreBOM)(data)), options); got != want {
					t.Errorf("%s with %+v: %s", name, options, got)
				}
			}
		}
	}
}

func TestSixteenBitNumbersAreNotTakenForUTF16(t *testing.T) {
	if _, err := parsetest.ReadText("e\x00\x07\x00A\x00\x01\x00f\x00", parse.Options{}); !errors.Is(err, parse.ErrNotATrace) {
		t.Errorf("got %v", err)
	}
}

// Wherever a file has the unit of microseconds, Windows' single byte for µ reads the same.
func TestWindowsMicroSign(t *testing.T) {
	unit := regexp.MustCompile(`(?:µs|μs|\bus\b|\bUS\b)`)
	for _, name := range []string{
		"qnn-csv/synthetic-detailed.csv", "qnn-viewer-csv/synthetic-htp.csv", "qnn-viewer-text/synthetic-htp-reader.txt",
		"genie/synthetic-dialog.json", "musa-json/synthetic-cases.json", "opbench-json/synthetic-cases.json",
		"opbench-console/synthetic-cases.txt", "ai-analyzer/synthetic-screen.csv", "ai-analyzer/synthetic-units-in-cells.csv",
		"table/synthetic-units-in-cells.csv", "table/synthetic-unit-column.csv",
	} {
		path, data := parsetest.LoadFixture(t, name)
		if !unit.Match(data) {
			t.Errorf("%s has no unit to replace", name)
		}
		clean, err := parsetest.ReadFixture(path, data)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := parsetest.ReadFixture(path, bytes.ReplaceAll(unit.ReplaceAllLiteral(data, []byte("µs")), []byte("µ"), []byte("\xb5")))
		if got, want := parsetest.Dump(t, runs, err), parsetest.Dump(t, clean, nil); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

// Another code page's µ must never leave a bare "s", which would be read as seconds.
func TestStrayBytesInUnitsAndNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"name,time (\xe6s)\na,2\n":             "a [2] []",
		"name,time (\xa6\xccs)\na,2\n":         "a [2] []",
		"name,time,unit\na,2,\xe6s\n":          "a [2] []",
		"name,time\na,2 \xe6s\n":               "a [2] []",
		"name,time\na,2\xa0s\n":                "a [2000000] []",
		"name,time\na,2\xa0ms\n":               "a [2000] []",
		"name;time\xa0(\xb5s)\na;1\xa0234,5\n": "a [1234.5] []",
	} {
		runs, err := parsetest.ReadText(text, parse.Options{})
		got := parsetest.Dump(t, nil, err)
		if err == nil {
			got = parsetest.FirstSamples(runs[0], math.MaxInt)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestStrayBytesInANameAreReplacedAlike(t *testing.T) {
	for _, text := range []string{
		"name,time_us\nNAME,2\n",
		`[{"name":"NAME","time_us":2}]`,
		`[{"name":"NAME","averageMs":2}]`,
		`[{"name":"NAME","ph":"X","ts":0,"dur":2}]`,
	} {
		runs, err := parsetest.ReadText(strings.Replace(text, "NAME", "cr\xe9\xe9 \xb5", 1), parse.Options{})
		if err != nil || runs[0].Operators()[0].Name != "cr\ufffd\ufffd \ufffd" {
			t.Errorf("%s: got %s", text, parsetest.Dump(t, runs, err))
		}
	}
}

// invalidText returns a string anywhere inside v that is not UTF-8, or "".
func invalidText(v reflect.Value) (found string) {
	switch v.Kind() {
	case reflect.String:
		if !utf8.ValidString(v.String()) {
			return v.String()
		}
	case reflect.Pointer:
		return invalidText(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			found += invalidText(field)
		}
	case reflect.Slice, reflect.Map:
		for key, item := range v.Seq2() {
			found += invalidText(key) + invalidText(item)
		}
	}
	return found
}

// A stray byte is added to one word of a fixture at a time, so that it reaches every field that holds text.
func TestRunsHoldOnlyValidUTF8(t *testing.T) {
	word := regexp.MustCompile(`[A-Za-z]{3,}`)
	for _, name := range []string{
		"onnxruntime/synthetic-cuda-kernels.json", "pytorch/synthetic-gpu.json", "qnn-csv/synthetic-source-ops.csv",
		"qnn-viewer-csv/synthetic-htp.csv", "table/synthetic-lpai-structure-tables.csv", "ai-analyzer/synthetic-sdk.csv",
		"opbench-console/synthetic-crashed.txt", "openvino/synthetic-average.csv", "tflite/synthetic-delegate-and-subgraph.txt",
	} {
		path, data := parsetest.LoadFixture(t, name)
		tried := map[string]bool{}
		for _, w := range word.FindAllString(string(data), -1) {
			if tried[w] {
				continue
			}
			tried[w] = true
			runs, _ := parsetest.ReadFixture(path, bytes.ReplaceAll(data, []byte(w), []byte(w+"\xe9")))
			if text := invalidText(reflect.ValueOf(runs)); text != "" {
				t.Errorf("%s: %q is not UTF-8", name, text)
			}
		}
	}
}
