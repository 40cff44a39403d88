package pytorch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

// Only metadata fits in the head, so detection cannot see the real format.
func TestDialectShownLate(t *testing.T) {
	padding := strings.Repeat(`{"ph":"M","name":"thread_name","args":{"name":"worker"}},`, 2000)
	for events, want := range map[string]string{
		`{"ph":"X","cat":"cpu_op","name":"aten::mm","ts":1,"dur":2}]}`:                      `"Format":"pytorch"`,
		`{"ph":"X","cat":"Session","name":"model_run","ts":1,"dur":2}]}`:                    "pass --input-format onnxruntime",
		`{"ph":"X","name":"q::Add","ts":1,"dur":2}],"header":{"artifact_type":"OP_TRACE"}}`: "pass --input-format qnn-optrace",
	} {
		if name, named := strings.CutPrefix(want, "pass --input-format "); named && !slices.Contains(parse.Names(), name) {
			t.Errorf("%s is not a format", name)
		}
		runs, err := parse.Read("f", strings.NewReader(`{"traceEvents":[`+padding+events), parse.Options{})
		if got := parsetest.Dump(t, runs, err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
