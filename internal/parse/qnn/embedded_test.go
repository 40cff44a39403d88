package qnn_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// In the fixture's second inference, the two partitions begin at 6010 and 7082, and their events just after.
func TestAPartitionWithoutEventsIsNotFree(t *testing.T) {
	read := func(without ...string) string {
		lines := strings.Split(parsetest.FixtureText(t, "onnxruntime/synthetic-qnn-basic.json"), "\n")
		text := strings.Join(slices.DeleteFunc(lines, func(line string) bool { return textscan.ContainsAny(line, without...) }), "\n")
		runs, err := parsetest.ReadText(strings.Replace(text, ",\n]", "\n]", 1), parse.Options{})
		return parsetest.Dump(t, runs, err)
	}
	const refusal = "in 1 of 2 inferences a QNN partition ran and left no events"
	for _, test := range []struct{ name, got, want string }{
		{"both partitions lack events", read(`"ts": 6011`, `"ts": 7083`), refusal},
		{"one partition lacks events", read(`"ts": 7083`), refusal},
		{"one partition did not run", read(`"ts": 7082`, `"ts": 7083`), `"Samples":[1200,1002]`},
	} {
		if !strings.Contains(test.got, test.want) {
			t.Errorf("%s: got %s", test.name, test.got)
		}
	}
}

func TestAnExecutionWithoutItsOperatorsIsNotFree(t *testing.T) {
	lines := strings.Split(parsetest.FixtureText(t, "onnxruntime/synthetic-qnn-partitions.json"), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.Contains(line, `"ts": 6011`) && strings.Contains(line, `"NODE"`)
	})
	if _, err := parsetest.ReadText(strings.Join(lines, "\n"), parse.Options{}); err == nil || !strings.Contains(err.Error(), "left no events of its operators") {
		t.Errorf("got %v", err)
	}
}
