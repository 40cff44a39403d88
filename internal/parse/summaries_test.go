package parse_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

// A summary that is cut short at any byte gives an error, a warning or the full result. Only a list of
// separate benchmarks can silently lose whole cases, which the comparison then reports as removed.
func TestCutSummaries(t *testing.T) {
	for _, name := range []string{
		"genie/synthetic-dialog.json", "winml/synthetic-samples.json", "qhas/synthetic-model.json",
		"amd-timer/synthetic-two-frames.json", "musa-json/synthetic-comments.json", "musa-csv/synthetic-old-layout.csv",
		"opbench-csv/synthetic-cases.csv", "opbench-json/synthetic-cases.json", "opbench-console/synthetic-cases.txt",
		"trtexec/synthetic-layers.json", "tflite/synthetic-console.txt", "tflite/synthetic-csv.csv",
		"openvino/synthetic-average.csv", "aihub/synthetic-times.json", "google-benchmark/synthetic-old.json",
		"openvino/synthetic-sorted.csv", "openvino-json/synthetic-average.json", "openvino-console/synthetic-durations.txt", "tflite/synthetic-litert.txt",
	} {
		t.Run(name, func(t *testing.T) {
			path, data := parsetest.LoadFixture(t, name)
			whole, err := parsetest.ReadFixture(path, data)
			if err != nil {
				t.Fatal(err)
			}
			for size := len(data) - 1; size >= 0; size -= 3 {
				runs, err := parsetest.ReadFixture(path, data[:size])
				if err != nil || len(runs[0].Warnings) > 0 {
					continue
				}
				got, want := runs[0].Rows, whole[0].Rows
				if whole[0].Independent {
					want = want[:len(got)]
				}
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("cut to %d bytes, it was read without a warning as:\n%s", size, parsetest.Dump(t, runs, nil))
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
		// The reader of a directory must not skip these.
		"winml/synthetic-failed.json":                   false,
		"amd-timer/synthetic-wrong-map.json":            false,
		"amd-timer-dispatch/synthetic-missing-map.json": false,
		"genie/synthetic-one-token.json":                false,
	} {
		if _, err := parsetest.ReadFixture(parsetest.LoadFixture(t, name)); err == nil || errors.Is(err, parse.ErrNotATrace) != want {
			t.Errorf("%s: error %v, want one with ErrNotATrace %v", name, err, want)
		}
	}
}
