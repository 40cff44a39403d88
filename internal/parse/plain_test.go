package parse

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func TestPlainColumns(t *testing.T) {
	for _, c := range []struct{ text, columns, want string }{
		{"name,durationMs\na,2\n", "", "a [2000] []"},
		{"name,time,duration_s,times\na,1700000000,2,9\n", "", "a [2000000] []"},
		{"name,time_ms,time_us,cycles\na,2,2000,7\n", "", "a [2000] [7]"},
		{"name,latency_ns_in\na,2000\n", "", "a [2] []"},
		{"name,Time (?s)\na,2\n", "", "a [2] []"},
		{"name,Time (\ufffds)\na,2\n", "", "a [2] []"},
		{"name,Time (┬╡s)\na,2\n", "", "a [2] []"},
		{"name,time,unit\na,2,?s\n", "", "a [2] []"},
		{"name,unit,time_ms\na,NPU,2\n", "", "a [2000] []"},
		{"name,time,unit\na,2,ms\nb,0,\n", "", "a [2000] []"},
		{"name,time,unit\na,2,\nb,3,ms\n", "", "some rows give the unit of their time and others do not"},
		{"name,time_us\n# a note, with a comma\na,2\n", "", "a [2] []"},
		{"name,GPU time (ms)\na,2\n", "", "a [2000] []"},
		{"name,Cycle Count\na,2\n", "", "a [] [2]"},
		{"name,Total Time (ms)\na,2\n", "", "a [2000] []"},
		{"name,Total Time (ms),Calls\na,2,4\n", "", "no column of times was found"},
		{"name,GPU time (ms),CPU time (us)\na,2,4\n", "", "no column of times was found"},
		{"name,GPU time (ms),time_us\na,2,4\n", "", "a [4] []"},
		{"Layer,Execution Time (us)\na,1\nb,5\na,2\nb,6\n", "", "a [1 2] []"},
		{"Layer,Execution Time (us)\na,1\nb,5\na,2\n", "", "a [1] []\nb [5] []\na [2] []"},
		{"Layer,Execution Time (ms),Cycles\na,2,7\n", "", "a [2000] [7]"},
		{"name,GMACs,duration_us,cycles\na,1,2,7\n", "", "a [2] [7]"},
		{"name,Time (%)\na,2\n", "", "no column of times was found"},
		{"name,time (min)\na,2\n", "", "no column of times was found"},
		{"Stage,Elapsed (ms)\na,2\n", "name=stage,time=elapsed", "a [2000] []"},
		{"#,\"Took, all\",U\na,2,ms\n", "name=#, time=Took, all, unit=U", "a [2000] []"},
		{"name,ticks\na,2\n", "time=ticks,unit=cycles", "a [] [2]"},
		{"name,time\na,2\n", "unit=ms", "a [2000] []"},
		{`[{"id":"a","took":2}]`, "name=id,time=took,unit=ms", "a [2000] []"},
		{"Name,Execution Time.us,Start Cycle\na,2,5\n", "time=Start Cycle", "a [] [5]"},
		{"name,time\na,2\n", "time=Elapsed", `the table has no column "Elapsed": its columns are "name", "time"`},
		{"name,time\na,2\n", "unit=hours", `unit="hours" is neither a unit nor a column`},
		{"name,time\na,2\n", "name", `--columns has "name" where key=column should be`},
		{"name,time\na,2\n", "nome=a", `--columns has the unknown key "nome"`},
		{"name,time\na,2\n", "name=a,name=b", "--columns gives name twice"},
	} {
		runs, err := readText(c.text, Options{Columns: c.columns})
		got := dump(t, nil, err)
		if err == nil {
			got = strings.ReplaceAll(firstSamples(runs[0], math.MaxInt), "2e+06", "2000000")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with --columns %q: got %q, want %q", c.text, c.columns, got, c.want)
		}
	}
}

func TestColumnsLeaveOtherFormatsAlone(t *testing.T) {
	runs, err := readText(fixtureText(t, "qnn-csv/synthetic-basic.csv"), Options{Columns: "name=Layer,time=Time"})
	if err != nil || runs[0].Format != "qnn-csv" {
		t.Errorf("got %s", dump(t, runs, err))
	}
}

func TestIndependentTable(t *testing.T) {
	runs, err := readText("name,time_us\na,1\nb,5\na,2\nb,6\na,3\nTotal,17\n", Options{Independent: true})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := firstSamples(runs[0], math.MaxInt), "a [1 2 3] []\nb [5 6] []\n"; got != want || !runs[0].Independent || len(runs[0].Warnings) > 0 {
		t.Errorf("got %s", dump(t, runs, nil))
	}
}

func TestUnknownTableIsNotATrace(t *testing.T) {
	if _, err := readText("setting,value\nthreads,4\n", Options{}); !errors.Is(err, ErrNotATrace) {
		t.Errorf("got %v", err)
	}
}
