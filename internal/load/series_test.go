package load

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// runLevelProfile is a synthetic profile of one inference.
const runLevelProfile = `[
{"cat":"Node","pid":%[1]s,"tid":1,"dur":1,"ts":0,"ph":"X","name":"%[2]s_kernel_time","args":{"op_name":"Conv"}},
{"cat":"Session","pid":%[1]s,"tid":1,"dur":%[3]d,"ts":0,"ph":"X","name":"model_run","args":{}}
]`

func TestFilesOfOneInferenceAreJoined(t *testing.T) {
	for _, test := range []struct {
		name  string
		files string // as name:pid:node, where @ begins a time; the i-th takes i microseconds
		paths string
		want  string
	}{
		{"by number", "r_9:7:a r_10:7:a r_11:7:a", ".", "[[1 2 3]]"},
		{"named out of order", "r_9:7:a r_10:7:a r_11:7:a", "r_10.json r_11.json r_9.json", "[[1 2 3]]"},
		{"two processes", "p@1:7:a p@2:8:a p@3:7:a p@4:8:a", "*.json", "[[1 3] [2 4]]"},
		{"two models", "p@1:7:a p@2:7:b p@3:7:a p@4:7:b", ".", "[[1 3] [2 4]]"},
		{"one id in two directories", "x/p@1:1:a x/p@2:1:a y/p@3:1:a y/p@4:1:a", ".", "[[1 2] [3 4]]"},
		{"one id and numbered processes", "p1@1:1:a p1@2:1:a p2@3:1:a p2@4:1:a p3@5:1:a p3@6:1:a", ".", "[[1 2] [3 4] [5 6]]"},
		{"one id and numbered inferences", "p0@1:1:a p1@2:1:a p2@3:1:a p0@4:1:a p1@5:1:a p2@6:1:a", ".", "[[1 2 3] [4 5 6]]"},
		{"a prefix for each inference", "ab@1:7:a cd@2:7:a ef@3:7:a", ".", "[[1 2 3]]"},
		{"numbered before another number", "s0_fp32@1:7:a s1_fp32@2:7:a s0_fp32@3:8:a s1_fp32@4:8:a", ".", "[[1 2] [3 4]]"},
		{"both numbered", "p1_0:1:a p1_1:1:a p2_0:1:a p2_1:1:a", ".", "[[1 2] [3 4]]"},
	} {
		root := t.TempDir()
		for i, file := range strings.Fields(test.files) {
			parts := strings.Split(strings.Replace(file, "@", "_2026-01-02_03-04-05_00", 1), ":")
			write(t, filepath.Join(root, parts[0]+".json"), fmt.Sprintf(runLevelProfile, parts[1], parts[2], i+1))
		}
		sides, err := Sides(Options{}, pathsIn(root, test.paths))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(slice.Map(sides[0], (*trace.Run).InferenceTotals)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
