package parse

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const fixtureRoot = "../../testdata/traces"

// fixtures lists the input files, which lie in a directory for each format.
func fixtures(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob(fixtureRoot + "/*/*")
	if err != nil {
		tb.Fatal(err)
	}
	var inputs []string
	for _, path := range paths {
		if ext := filepath.Ext(path); ext != ".golden" && ext != ".md" {
			inputs = append(inputs, path)
		}
	}
	return inputs
}

// readFixture reads data as if it were the file at path.
func readFixture(path string, data []byte) ([]*trace.Run, error) {
	beside := func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(filepath.Dir(path), name)) }
	return Read(filepath.Base(path), bytes.NewReader(data), Options{Beside: beside})
}

// dump prints runs, or the error, a row a line and without zero fields.
func dump(tb testing.TB, runs []*trace.Run, err error) string {
	tb.Helper()
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	var out strings.Builder
	for _, run := range runs {
		head := *run
		head.Rows, head.Source = nil, ""
		fmt.Fprintln(&out, "run", compact(tb, head))
		for _, row := range run.Rows {
			fmt.Fprintln(&out, " ", compact(tb, row))
		}
	}
	return out.String()
}

func compact(tb testing.TB, value any) string {
	tb.Helper()
	var fields map[string]any
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err != nil {
		tb.Fatal(err)
	}
	if row, ok := value.(*trace.Row); ok {
		fields["Role"], fields["Workload"] = row.Role.String(), row.Workload.String()
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(pruned(fields)); err != nil {
		tb.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

// pruned drops zero fields, and keeps ten digits so that goldens hold where arithmetic is fused.
func pruned(value any) any {
	switch v := value.(type) {
	case float64:
		return json.Number(fmt.Sprintf("%.10g", v))
	case []any:
		for i := range v {
			v[i] = pruned(v[i])
		}
	case map[string]any:
		for key := range v {
			field := pruned(v[key])
			v[key] = field
			inner, isMap := field.(map[string]any)
			if isMap && len(inner) == 0 || field == nil || field == "" || field == false || field == json.Number("0") {
				delete(v, key)
			}
		}
	}
	return value
}

func TestGolden(t *testing.T) {
	for _, path := range fixtures(t) {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			runs, err := readFixture(path, data)
			got := dump(t, runs, err)
			if *update {
				if err := os.WriteFile(path+".golden", []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path + ".golden")
			if err != nil {
				t.Fatal(err)
			}
			if got != string(want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
