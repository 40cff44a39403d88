package html

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// model describes a synthetic run: operators in cycles on an NPU, with a total measured in time.
type model struct {
	operators  int
	inferences int // including the warmup
	slow       float64
	seed       uint64
	starts     bool // operators have start times, with an idle microsecond after each
	noClock    bool // there are only cycles
}

const (
	warmup   = 2
	clockMHz = 1000
	slowName = "/block3/Softmax"
)

var operatorTypes = []string{"Conv", "Relu", "MatMul", "Softmax", "Add"}

func operatorName(i int) string {
	return fmt.Sprintf("/block%d/%s", i, operatorTypes[i%len(operatorTypes)])
}

// run makes operator i take about 100,000 cycles times 1 to 7. Operator 3 takes 1+slow times that.
func (m model) run(t testing.TB) *trace.Run {
	t.Helper()
	random := rand.New(rand.NewPCG(m.seed, 7))
	run := &trace.Run{Format: "synthetic", Inferences: m.inferences}
	elapsed := make([]float64, m.inferences) // cycles
	for i := range m.operators {
		row := &trace.Row{
			Scope: trace.Operator, Name: operatorName(i), Node: trace.Node{Type: operatorTypes[i%len(operatorTypes)], Provider: "NPU", Partition: fmt.Sprintf("graph_%d", 2*i/m.operators)},
		}
		for k := range m.inferences {
			cycles := 100_000 * float64(1+i%7) * (1 + 0.004*random.NormFloat64())
			if row.Name == slowName {
				cycles *= 1 + m.slow
			}
			if k < warmup {
				cycles *= 3
			}
			row.Cycles.Samples = append(row.Cycles.Samples, float64(int(cycles)))
			if m.starts {
				row.Starts = append(row.Starts, elapsed[k])
			}
			elapsed[k] += cycles + clockMHz
		}
		run.Rows = append(run.Rows, row)
	}
	total := &trace.Row{Scope: trace.Total, Name: "execute", Cycles: trace.Series{Samples: elapsed}}
	run.Rows = append(run.Rows, total)
	if !m.noClock {
		total.Unit, total.Value, total.Cycles = trace.Microseconds, total.Cycles.Scale(1.0/clockMHz), trace.Series{}
		run.SetClock(clockMHz * 1e6)
	}
	if err := run.DropWarmup(warmup); err != nil {
		t.Fatal(err)
	}
	return run
}

// runs returns n runs that differ only in their noise.
func (m model) runs(t testing.TB, n int) []*trace.Run {
	t.Helper()
	runs := make([]*trace.Run, n)
	for i := range runs {
		m.seed += 2
		runs[i] = m.run(t)
	}
	return runs
}

// slowed returns both sides of a comparison in which one operator is 50% slower.
func (m model) slowed(t testing.TB, runs int) (baseline, current []*trace.Run) {
	t.Helper()
	baseline = m.runs(t, runs)
	m.seed, m.slow = m.seed+1, 0.5
	return baseline, m.runs(t, runs)
}

func (m model) regression(t testing.TB, runs int) *result.Result {
	t.Helper()
	baseline, current := m.slowed(t, runs)
	return judge(t, baseline, current)
}

// summaries is a run that has only a summary of each row, of the given means in microseconds.
func summaries(means ...float64) *trace.Run {
	run := &trace.Run{Format: "synthetic", Warm: true}
	for i, mean := range means {
		summary := &trace.Summary{Mean: mean, N: 100, StdDev: new(mean / 100), Q1: new(0.99 * mean), Q3: new(1.01 * mean)}
		run.Rows = append(run.Rows, &trace.Row{Scope: trace.Operator, Name: operatorName(i), Unit: trace.Microseconds, Value: trace.Series{Summary: summary}})
	}
	return run
}

func metric(name, unit string, better trace.Direction, value float64) *trace.Row {
	return &trace.Row{Scope: trace.Metric, Name: name, Unit: unit, Better: better, Value: trace.Series{Summary: &trace.Summary{Mean: value}}}
}

// hostileNames try to become markup, script, a formula, a workflow command or invalid XML.
var hostileNames = []string{
	`</script><script>window.hacked=1</script>`,
	`<img src=x onerror="window.hacked=1">`,
	`"><svg onload=window.hacked=1><!--`,
	`=SUM(1,2)`, `+1+1`, `-2+3`, `@SUM(A1)`, "\t=1+1", `a;=1+1`,
	"]]>&amp;\x00\x1b[31m\u202e\xff",
	"line\n::error::break ##[error]",
	"back`tick`s, \"quotes\"",
	"__proto__", "constructor",
}

// hostile is a comparison in which every hostile name regresses, and also fills every other text field.
func hostile(t testing.TB) *result.Result {
	t.Helper()
	sides := [2][]*trace.Run{}
	for side := range sides {
		run := model{operators: len(hostileNames), inferences: 12, seed: uint64(side)}.run(t)
		for i, name := range hostileNames {
			row := run.Rows[i]
			row.Name, row.Type, row.Partition, row.Shape, row.Attrs = name, name, name, name, map[string]string{name: name}
			row.Value, row.Cycles = row.Value.Scale(float64(1+side)), row.Cycles.Scale(float64(1+side))
			layer := metric(name+": "+hostileNames[3], name, trace.Higher, 5)
			layer.Of = name
			run.Rows, run.Warnings, run.Source = append(run.Rows, layer), append(run.Warnings, name), name
			run.SetFact(name, name)
		}
		run.Total().Value = run.Total().Value.Scale(float64(1 + side))
		sides[side] = []*trace.Run{run}
	}
	res := judge(t, sides[0], sides[1])
	for _, name := range hostileNames {
		res.Findings = append(res.Findings, result.Finding{Kind: result.Drift, Level: result.Note, Message: result.Code(name) + name})
		res.Advice, res.Notices = append(res.Advice, name), append(res.Notices, name)
		res.Key, res.UpdateCommand = res.Key+name, res.UpdateCommand+name
	}
	return res
}

func judge(t testing.TB, baseline, current []*trace.Run) *result.Result {
	t.Helper()
	res, err := compare.Compare(baseline, current, compare.DefaultPolicy())
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func comparisonPage(t testing.TB, res *result.Result) string {
	t.Helper()
	var out bytes.Buffer
	if err := Comparison(&out, res); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func inspectionPage(t testing.TB, runs ...*trace.Run) string {
	t.Helper()
	var out bytes.Buffer
	if err := Inspection(&out, compare.Inspect(runs)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
