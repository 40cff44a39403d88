package tflite

import (
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestNodeThatRanInSomeInferences(t *testing.T) {
	node, ok := parseNode(rowPattern, "   IF    2.000    2.000   10.000%  100.000%    0.000     0  [branch]:4")
	if row := node.row(trace.Operator, &trace.Summary{Mean: 5000, N: 20}); !ok || row.Name != "branch" || row.Value.Summary.Mean != 500 {
		t.Errorf("got %v, %+v", ok, row)
	}
}
