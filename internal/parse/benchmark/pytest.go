package benchmark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Pytest is the JSON of pytest-benchmark, from --benchmark-json or --benchmark-save.
var Pytest = source.Format{Name: "pytest-benchmark", Sniff: sniffPytest, Read: readPytest}

func sniffPytest(in *source.Input) bool {
	return jsonscan.HasMember(in, "benchmarks", "[") && (jsonscan.HasKey(in, "machine_info") || jsonscan.HasKey(in, "fullname") && jsonscan.HasKey(in, "stats"))
}

// pytestReader streams the file, which lists every round: a quick test has some 100,000.
type pytestReader struct {
	*jsonscan.Stream
	run                *trace.Run
	samples, nameBytes int // in all rows
}

// pytestBenchmark is one test. Its times are in seconds, whatever unit the console showed.
type pytestBenchmark struct {
	name, fullName string
	statistics     map[string]*float64
	rounds         []float64 // the time of one iteration in each
}

var pytestStatistics = []string{"mean", "stddev", "min", "q1", "median", "q3", "max", "rounds"}

func readPytest(in *source.Input) ([]*trace.Run, error) {
	r := pytestReader{Stream: jsonscan.NewStream(in), run: newRun(nil)}
	unclosed, err := r.Items('{', func(key []byte) error {
		switch string(key) {
		case "machine_info":
			r.Step(func() { describePytestMachine(r.run, r.Value()) })
		case "benchmarks":
			return r.items('[', r.readBenchmark)
		default:
			r.Skip()
		}
		return nil
	})
	if unclosed {
		in.Warn(jsonscan.UnclosedWarning)
	} else if err == nil && r.OK() && !r.AtEnd() {
		r.MarkExpected("the end of the file")
	}
	return []*trace.Run{r.run}, cmp.Or(err, r.Err())
}

// items reads an array or object that the file must not end in.
func (r *pytestReader) items(bracket byte, each func(key []byte) error) error {
	unclosed, err := r.Items(bracket, each)
	if unclosed {
		r.MarkCutShort()
	}
	return cmp.Or(err, r.Err())
}

func (r *pytestReader) readBenchmark([]byte) error {
	b := pytestBenchmark{statistics: map[string]*float64{}}
	err := r.items('{', func(key []byte) error {
		switch string(key) {
		case "name":
			r.Step(func() { b.name = jsonscan.String(r.Value()) })
		case "fullname":
			r.Step(func() { b.fullName = jsonscan.String(r.Value()) })
		case "stats":
			return r.items('{', func(key []byte) error { return r.readStatistic(&b, string(key)) })
		default:
			r.Skip()
		}
		return nil
	})
	name := cmp.Or(b.fullName, b.name) // two files may have a test of one name
	switch r.nameBytes += len(name); {
	case err != nil:
		return err
	case name == "":
		return r.Fail(fmt.Sprintf(`benchmark %d has no "fullname"`, len(r.run.Rows)+1), source.CheckFile)
	case b.statistics["mean"] == nil:
		return r.Fail("benchmark "+diag.Quote(name)+` has no "mean"`, source.CheckFile)
	case r.nameBytes > source.MaxNameBytes:
		return r.In.TooManyNames()
	}
	row := summary.TimeRow(trace.Operator, name, b.series().Scale(1e6))
	r.run.Rows, r.samples = append(r.run.Rows, row), r.samples+len(row.Value.Samples)
	return r.In.CheckSize(len(r.run.Rows), 1)
}

func (r *pytestReader) readStatistic(b *pytestBenchmark, key string) error {
	var text []byte
	readValue := func() { text = r.Value() }
	switch {
	case key == "data" && r.Lookahead() == '[':
		return r.items('[', func([]byte) error {
			// A list that is not kept whole gives way to the statistics.
			if r.Step(readValue) && r.samples+len(b.rounds) < source.MaxSheetSamples {
				if time, ok := measurement(text); ok {
					b.rounds = append(b.rounds, time)
				}
			}
			return nil
		})
	case !slices.Contains(pytestStatistics, key):
		r.Skip()
	case r.Step(readValue):
		value, ok := measurement(text)
		if !ok {
			return r.Fail(fmt.Sprintf("%s is %s, which is not a measurement", diag.Quote(key), diag.Quote(text)), source.RecordAgain)
		}
		b.statistics[key] = &value
	}
	return nil
}

func (b *pytestBenchmark) series() trace.Series {
	s := b.statistics
	sum := &trace.Summary{Mean: *s["mean"], Min: s["min"], Q1: s["q1"], Median: s["median"], Q3: s["q3"], Max: s["max"]}
	if s["rounds"] != nil {
		sum.N = jsonscan.Optional(*s["rounds"]).Int()
	}
	if len(b.rounds) == sum.N && samplesAgree(b.rounds, sum.Mean) {
		return summary.Samples(b.rounds...)
	}
	if s["stddev"] != nil && *s["stddev"] > 0 { // it is 0 for a single round
		sum.StdDev = s["stddev"]
	}
	return trace.Series{Summary: sum}
}

func describePytestMachine(run *trace.Run, info []byte) {
	var cursor jsonscan.Cursor
	machine, cpu := make([][]byte, 4), make([][]byte, 3)
	cursor.Pick(info, []string{"python_implementation", "python_version", "system", "cpu"}, machine)
	cursor.Pick(machine[3], []string{"brand_raw", "brand", "count"}, cpu)
	run.SetFact(trace.FactSoftware, strings.TrimSpace(jsonscan.String(machine[0])+" "+jsonscan.String(machine[1])))
	run.SetFact("system", jsonscan.String(machine[2]))
	run.SetFact(trace.FactProcessor, cmp.Or(jsonscan.String(cpu[0]), jsonscan.String(cpu[1])))
	run.SetFact("CPU count", jsonscan.String(cpu[2]))
}
