package report

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type render func(io.Writer, *result.Result) error

func textIn(terminal Terminal) render {
	return func(w io.Writer, r *result.Result) error { return Text(w, r, terminal) }
}

var renderers = map[string]render{"md": Markdown, "txt": textIn(Terminal{Width: 80}), "json": JSON, "xml": JUnit}

// testingT is what *testing.T and *rapid.T have in common.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

func rendered[T any](t testingT, write func(io.Writer, T) error, value T) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, value); err != nil {
		t.Fatalf("rendering: %v", err)
	}
	return out.String()
}

// longFraction matches the numbers that are rounded before comparing, since the last digits of a
// float differ between processors.
var longFraction = regexp.MustCompile(`\d+\.\d{8,}`)

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	got = longFraction.ReplaceAllStringFunc(got, func(number string) string {
		value, _ := strconv.ParseFloat(number, 64)
		return strconv.FormatFloat(value, 'g', 7, 64)
	})
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s differs; run with -update and read the diff. Got:\n%s", path, got)
	}
}

func TestGolden(t *testing.T) {
	all := examples()
	for name, res := range all {
		golden(t, name+".md", rendered(t, Markdown, res))
		golden(t, name+".txt", rendered(t, renderers["txt"], res))
	}
	golden(t, "fail.narrow.txt", rendered(t, textIn(Terminal{Width: 60}), failed()))
	golden(t, "fail.wide.txt", rendered(t, textIn(Terminal{Width: 140}), failed()))
	golden(t, "budget.json", rendered(t, JSON, all["budget"]))
	golden(t, "error.json", rendered(t, JSON, all["error"]))
	golden(t, "fail.xml", rendered(t, JUnit, failed()))
	golden(t, "error.xml", rendered(t, JUnit, unjudged()))
	golden(t, "many.cut.md", MarkdownWithin([]*result.Result{manyFailed(1000)}, 4000))
	golden(t, "matrix.md", MarkdownWithin([]*result.Result{withKey("npu", passed()), unjudged(), withKey("genie", all["llm"])}, commentLimit))
	golden(t, "inspect.json", rendered(t, InspectJSON, inspection()))
	golden(t, "inspect.txt", rendered(t, func(w io.Writer, in *result.Inspection) error {
		return InspectText(w, in, Terminal{Width: 80})
	}, inspection()))
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	for name, write := range renderers {
		if err := write(fullDisk{}, failed()); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkAUsualComment(b *testing.B) {
	res := manyFailed(100)
	for b.Loop() {
		rendered(b, Markdown, res)
	}
}

func BenchmarkHundredThousandRows(b *testing.B) {
	res := manyFailed(100_000)
	for name, write := range renderers {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard, res); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
