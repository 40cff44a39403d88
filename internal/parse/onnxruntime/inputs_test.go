package onnxruntime_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func readOne(t *testing.T, text string) *trace.Run {
	t.Helper()
	runs, err := parsetest.ReadText(text, parse.Options{})
	if err != nil || len(runs) != 1 {
		t.Fatalf("%.500s", parsetest.Dump(t, runs, err))
	}
	return runs[0]
}

// The wanted shapes are those that the models were given when they were recorded.
func TestInputsOfRecordedModels(t *testing.T) {
	for name, want := range map[string][]string{
		// In the second inference, the cache has the shape of the new key.
		"decoder": {"1x1x8, 1x2x0x4", "1x1x8, 1x2x1x4", "1x5x8, 1x2x0x4", "1x1x8, 1x2x5x4", "1x1x8, 1x2x6x4"},
		// The mask, the ids and the cache. The positions always have the shape of the ids.
		"decoder-with-mask": {"1x5, 1x5, 1x2x0x4", "1x6, 1x1, 1x2x5x4", "1x7, 1x1, 1x2x6x4"},
		// An If with a branch for each phase. The branches share their weights and their nodes' names.
		"decoder-merged": {"1x5", "1x1, 1x2x5x4", "1x1, 1x2x6x4"},
		// Gather's and Add's weights come first. At length 1, the bias is as large as the activation.
		"lengths": {"1x4", "1x16", "1x1", "1x4", "1x4"},
	} {
		if got := readOne(t, parsetest.FixtureText(t, "onnxruntime/"+name+".json")).Inputs; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// The profile is long enough to be summed in batches, and to cross the stream's window.
func TestWorkFollowsTheInput(t *testing.T) {
	lengths := make([]int, 300)
	for i := range lengths {
		lengths[i] = []int{8, 8, 8, 1000, 9, 64 + i}[i%6]
	}
	lines := strings.Split(strings.Trim(string(parsetest.ORTProfileOfLengths(70, lengths)), "[]\n")+",", "\n")
	for range 2 {
		run := readOne(t, "["+strings.Join(lines, "")+"]")
		activations := run.Rows[len(run.Rows)-1]
		for k, length := range lengths {
			input := fmt.Sprintf("1x%dx768", length)
			if run.Inputs[k] != input || activations.Value.Samples[k] != float64(70*4*length*768) {
				t.Fatalf("inference %d has the input %s and %v bytes of activations, want %s", k, run.Inputs[k], activations.Value.Samples[k], input)
			}
			for _, row := range run.Operators() {
				if want := (trace.Work{Shape: input + ", 768x768 -> " + input, Calls: 1}); row.Work[k] != want {
					t.Fatalf("%s in inference %d: got %v, want %v", row.Name, k, row.Work[k], want)
				}
			}
		}
		slices.Reverse(lines)
	}
}

func TestThreadStatisticsAreNotWork(t *testing.T) {
	for _, row := range readOne(t, string(parsetest.ORTProfileOfLengths(30, []int{8, 8, 8}))).Rows {
		if row.Work != nil {
			t.Errorf("%s has the work %v", row.Name, row.Work)
		}
	}
}

// A script that rewrites a profile may make every number a float.
func TestDimensionsWithAPoint(t *testing.T) {
	text := strings.NewReplacer("[1,", "[1.0,", "768]", "768.0]").Replace(string(parsetest.ORTProfileOfLengths(1, []int{8})))
	if got := readOne(t, text).Inputs; !slices.Equal(got, []string{"1x8x768"}) {
		t.Errorf("got %q", got)
	}
}
