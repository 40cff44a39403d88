package onnxruntime_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

// The profile is long enough to be summed in batches, and to cross the stream's window.
func TestEventOrderChangesNothing(t *testing.T) {
	const nodes, inferences = 70, 250
	lines := strings.Split(strings.Trim(string(parsetest.ORTProfile(nodes, inferences)), "[]\n")+",", "\n")
	starts := map[string]int{}
	for _, line := range lines {
		_, rest, _ := strings.Cut(line, `"ts" :`)
		starts[line], _ = strconv.Atoi(rest[:strings.IndexByte(rest, ',')])
	}
	for _, reorder := range []func(){
		func() {},
		func() { slices.Reverse(lines) },
		func() { slices.SortFunc(lines, func(a, b string) int { return cmp.Compare(starts[a], starts[b]) }) },
		func() {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		},
	} {
		reorder()
		runs, err := parse.Read("f", strings.NewReader("["+strings.Join(lines, "")+"]"), parse.Options{})
		if err != nil || runs[0].Inferences != inferences || len(runs[0].Operators()) != nodes || len(runs[0].Rows) != nodes+3 || len(runs[0].Warnings) > 0 {
			t.Fatalf("%.500s", parsetest.Dump(t, runs, err))
		}
		for i, row := range runs[0].Operators() {
			for k, got := range row.Value.Samples {
				if want := float64(i%50 + 1 + k%2*100); got != want {
					t.Fatalf("%s in inference %d: got %v, want %v", row.Name, k, got, want)
				}
			}
		}
	}
}
