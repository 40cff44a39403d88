package parse

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func loadFixture(t *testing.T, name string) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(fixtureRoot, name)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

// A summary cut at any byte is refused, or warned of, or has lost nothing. Only a list of separate
// benchmarks can lose whole cases unseen, and the comparison then reports them as removed.
func TestCutSummaries(t *testing.T) {
	for _, name := range []string{
		"genie/synthetic-dialog.json", "winml/synthetic-samples.json", "qhas/synthetic-model.json",
		"amd-timer/synthetic-two-frames.json", "musa-json/synthetic-comments.json", "musa-csv/synthetic-old-layout.csv",
		"opbench-csv/synthetic-cases.csv", "opbench-json/synthetic-cases.json", "opbench-console/synthetic-cases.txt",
		"trtexec/synthetic-layers.json", "tflite/synthetic-console.txt", "tflite/synthetic-csv.csv",
		"openvino/synthetic-average.csv", "aihub/synthetic-times.json", "google-benchmark/synthetic-old.json",
	} {
		t.Run(name, func(t *testing.T) {
			path, data := loadFixture(t, name)
			whole, err := readFixture(path, data)
			if err != nil {
				t.Fatal(err)
			}
			for size := len(data) - 1; size >= 0; size -= 3 {
				runs, err := readFixture(path, data[:size])
				if err != nil || len(runs[0].Warnings) > 0 {
					continue
				}
				got, want := runs[0].Rows, whole[0].Rows
				if whole[0].Independent {
					want = want[:len(got)]
				}
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("cut to %d bytes, it was read without a word as:\n%s", size, dump(t, runs, nil))
				}
			}
		})
	}
}

func TestCompanionsAreNotTraces(t *testing.T) {
	for name, want := range map[string]bool{
		"qnn-log/synthetic-profiling-data_0.log":    true,
		"amd-timer/dpu_timestamp_info.json":         true,
		"amd-companion/synthetic-summary.csv":       true,
		"amd-companion/synthetic-host-timer.json":   true,
		"winml/synthetic-main-report-untraced.json": true,
		// A directory's reader must not pass over these.
		"winml/synthetic-failed.json":                   false,
		"amd-timer/synthetic-wrong-map.json":            false,
		"amd-timer-dispatch/synthetic-missing-map.json": false,
		"genie/synthetic-one-token.json":                false,
	} {
		if _, err := readFixture(loadFixture(t, name)); err == nil || errors.Is(err, ErrNotATrace) != want {
			t.Errorf("%s: error %v, want one with ErrNotATrace %v", name, err, want)
		}
	}
}

func TestMusaBatches(t *testing.T) {
	for median, want := range map[float64]int{0: 15, 0.1: 15, 29.6: 10, 199: 7, 9000: 2, 10001: 1} {
		if got := musaBatches(median); got != want {
			t.Errorf("musaBatches(%v) = %d, want %d", median, got, want)
		}
	}
}

func TestOpbenchConfig(t *testing.T) {
	want := []opbenchSetting{{"size", "(2, 3)"}, {"device", "cuda:0"}}
	for _, text := range []string{"size: (2, 3), device: cuda:0", "{'size': (2, 3), 'device': 'cuda:0'}", `{"size":(2, 3),"device":"cuda:0"}`} {
		if got := opbenchConfig(text); !slices.Equal(got, want) {
			t.Errorf("opbenchConfig(%q) = %v", text, got)
		}
	}
}

func TestTFLiteNodeThatRanInSomeInferences(t *testing.T) {
	node, ok := parseTFLiteNode(tfliteRow, "   IF    2.000    2.000   10.000%  100.000%    0.000     0  [branch]:4")
	if row := node.row(trace.Operator, &trace.Summary{Mean: 5000, N: 20}); !ok || row.Name != "branch" || row.Value.Summary.Mean != 500 {
		t.Errorf("got %v, %+v", ok, row)
	}
}

func TestDPUNamesShifted(t *testing.T) {
	const first = dpuLayerStart<<dpuKindShift | 5<<10
	events := []amdMapEvent{{ID: first, Start: true, Type: "layer"}, {ID: first + 1, Start: true, Type: "layer"}}
	if !dpuNamesShifted(events, map[uint32]bool{first: true}) {
		t.Error("a last name without stamps went unnoticed")
	}
	if dpuNamesShifted(events, map[uint32]bool{first: true, first + 1: true}) {
		t.Error("a group that was stamped whole was called shifted")
	}
}
