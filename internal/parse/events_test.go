package parse_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A file that is cut short gives either an error, or a warning and only complete inferences.
func TestCutEventFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for _, path := range parsetest.Fixtures(t) {
		format := filepath.Base(filepath.Dir(path))
		if !slices.Contains([]string{"onnxruntime", "pytorch", "chrome-trace", "qnn-optrace"}, format) {
			continue
		}
		_, data := parsetest.LoadFixture(t, filepath.Join(format, filepath.Base(path)))
		whole, err := parsetest.ReadFixture(path, data)
		if err != nil || len(whole) > 1 {
			continue
		}
		isCut := slices.Contains(whole[0].Warnings, jsonscan.UnclosedWarning)
		for size := len(bytes.TrimSpace(data)) - 1; size >= 0; size -= 1 + random.IntN(1+len(data)/100) {
			runs, err := parsetest.ReadFixture(path, data[:size])
			if err != nil {
				continue
			}
			// A fixture that is itself cut may have lost an inference that a shorter part keeps.
			hasAllSamples := format == "onnxruntime" && (!isCut || runs[0].Inferences <= whole[0].Inferences)
			if !slices.Contains(runs[0].Warnings, jsonscan.UnclosedWarning) || hasAllSamples && !samplesAreOf(runs[0], whole[0]) {
				t.Fatalf("%s cut to %d bytes:\n%s", path, size, parsetest.Dump(t, runs, nil))
			}
		}
	}
}

// samplesAreOf reports whether each inference of part equals some inference of whole, in all shared rows.
func samplesAreOf(part, whole *trace.Run) bool {
	columns := trace.Columns([]*trace.Run{part, whole})
	for i := range part.Inferences {
		found := false
		for k := range whole.Inferences {
			found = found || !slices.ContainsFunc(columns, func(c *trace.Column) bool {
				return c.Runs[0] != nil && c.Runs[1] != nil && !c.Once && c.Runs[0].Value.Samples[i] != c.Runs[1].Value.Samples[k]
			})
		}
		if !found {
			return false
		}
	}
	return true
}
