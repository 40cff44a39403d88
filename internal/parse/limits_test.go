package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

func TestEndlessInputIsRefused(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	const size, names = "this format's limit of 64 MiB", "limit of 128 MiB"
	for _, c := range []struct{ head, line, want string }{
		{"OP,Mode,TestCase,backward,lat_mean,lat_variance,0%,25%,50%,75%,100%,Notes", "a,Eager,a,False,1,1,1,1,1,1,1," + long, size},
		{"Case Name,run_backward,Execution Time,Notes", "a,False,1," + long, size},
		{"layerName;execStatus;realTime (ms)", long + ";EXECUTED;1", size},
		{"Operator Micro-benchmarks", long, size},
		{"Operator-wise Profiling Info", long, size},
		{"name,iteration,time_us,type", "a,1,1," + long, names},
		{"Name,Execution Time.us,Type", "a,1," + long, names},
	} {
		_, err := parse.Read("f", endless(c.head+"\n", func(int) string { return c.line + "\n" }), parse.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.head, err, c.want)
		}
	}
}

func TestWarningsAreBounded(t *testing.T) {
	text := "Operator Micro-benchmarks\n# Name: timed\nForward Execution Time (us) : 1.000\n"
	for i := range 500 {
		text += fmt.Sprintf("# Name: untimed%d\n", i)
	}
	runs, err := parsetest.ReadText(text, parse.Options{})
	if err != nil || len(runs[0].Warnings) != 101 {
		t.Errorf("got %s", parsetest.Dump(t, runs, err))
	}
}
