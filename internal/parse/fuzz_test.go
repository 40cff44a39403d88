package parse_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// largestSeed limits the seeds to small files, on which the fuzzer's mutations have more effect.
const largestSeed = 16 << 10

// seeds returns each small fixture's path and content.
func seeds(f *testing.F) map[string][]byte {
	files := map[string][]byte{}
	for _, path := range parsetest.Fixtures(f) {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		if len(data) <= largestSeed {
			files[path] = data
		}
	}
	return files
}

// checkRead reads data and checks what must hold for any input. Every companion file has the same
// content.
func checkRead(t *testing.T, data, companion []byte, format string) {
	beside := func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(companion)), nil }
	runs, err := parse.Read("f", bytes.NewReader(data), parse.Options{Format: format, Beside: beside})
	if err != nil {
		if e, ok := errors.AsType[*diag.Error](err); !ok || e.Cause == "" || e.Cure == "" || len(e.Error()) > 4000 {
			t.Fatalf("not a short *diag.Error with a cause and a cure: %#v", err)
		}
		return
	}
	if text := invalidText(reflect.ValueOf(runs)); text != "" {
		t.Fatalf("%q is not UTF-8", text)
	}
	for _, run := range runs {
		if _, err := json.Marshal(run); err != nil {
			t.Fatalf("a NaN or an infinity got through: %v", err)
		}
		if run.Inputs != nil && len(run.Inputs) != run.Inferences {
			t.Fatalf("%d inferences have %d inputs", run.Inferences, len(run.Inputs))
		}
		for _, row := range run.Rows {
			if row.Work != nil && len(row.Work) != run.Inferences {
				t.Fatalf("%q has work for %d of %d inferences", row.Name, len(row.Work), run.Inferences)
			}
		}
		if run.DropWarmup(trace.AutoWarmup) == nil {
			run.Thin(2)
		}
	}
	trace.Columns(runs)
}

// FuzzRead covers unpacking, decoding, detection and every reader.
func FuzzRead(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	f.Add(parsetest.ORTProfileOfLengths(2, []int{8, 16, 16, 8}))
	f.Add(bytes.ReplaceAll(parsetest.ORTProfileOfLengths(1, []int{8, 9}), []byte("9,768]"), []byte("\"\xff\",768]")))
	for _, resave := range resavings {
		f.Add(resave(parsetest.ORTProfile(2, 2)))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkRead(t, data, nil, "") })
}

// FuzzFormat forces each reader onto input that its Sniff would have rejected, with a companion file.
func FuzzFormat(f *testing.F) {
	names := parse.Names()
	for path, data := range seeds(f) {
		runs, err := parsetest.ReadFixture(path, data)
		if err != nil {
			continue
		}
		var companion []byte
		for _, name := range parse.Companions {
			if text, err := os.ReadFile(filepath.Join(filepath.Dir(path), name)); err == nil {
				companion = text
			}
		}
		f.Add(uint8(slices.Index(names, runs[0].Format)), data, companion)
	}
	f.Fuzz(func(t *testing.T, format uint8, data, companion []byte) {
		checkRead(t, data, companion, names[int(format)%len(names)])
	})
}
