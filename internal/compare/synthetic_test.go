package compare

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// op is an operator of a synthetic model, with its time in microseconds.
type op struct {
	trace.Row
	time float64
}

type model []op

// mixed has twenty operators that add up to 10 ms: "op0" has 20% of that, "op8" 2% and "op19" 0.2%.
func mixed() model {
	var m model
	for i, time := range []float64{2000, 1500, 1200, 1000, 900, 800, 600, 500, 200, 200, 200, 200, 150, 150, 100, 100, 80, 60, 40, 20} {
		m = append(m, newOp(fmt.Sprint("op", i), []string{"Conv", "MatMul", "Add", "Relu"}[i%4], time))
		m[i].Shape = fmt.Sprint("1x", i+1)
	}
	return m
}

func newOp(name, opType string, time float64) op {
	return op{trace.Row{Scope: trace.Operator, Name: name, Node: trace.Node{Type: opType}, Unit: trace.Microseconds}, time}
}

func uniform(n int, time float64) model {
	m := make(model, n)
	for i := range m {
		m[i] = newOp(fmt.Sprint("op", i), []string{"Conv", "MatMul", "Add", "Relu"}[i%4], time)
	}
	return m
}

// tiny has n operators of a microsecond each, whose names no other model has.
func tiny(n int) model {
	m := make(model, n)
	for i := range m {
		m[i] = newOp(fmt.Sprint("tiny", i), "Shape", 1)
	}
	return m
}

// edit returns a copy in which change has seen the operators at the indices, or all of them.
func (m model) edit(change func(*op), indices ...int) model {
	m = slices.Clone(m)
	for i := range m {
		if len(indices) == 0 || slices.Contains(indices, i) {
			change(&m[i])
		}
	}
	return m
}

func (m model) scaled(factor float64, indices ...int) model {
	return m.edit(func(o *op) { o.time *= factor }, indices...)
}

func (m model) with(at int, ops ...op) model { return slices.Insert(slices.Clone(m), at, ops...) }
func (m model) without(at int) model         { return slices.Delete(slices.Clone(m), at, at+1) }

// device says how synthetic runs vary. Deviations are of logarithms.
type device struct {
	within, between, common float64 // of an operator by inference, of an operator by run, of a whole run
	overhead                float64 // microseconds outside the operators
	whole                   bool    // the timer counts whole microseconds
	slow                    func(inference, operator int) float64
	template                trace.Run
	inferences              int  // 30 if unset
	warmup                  *int // found in the data if unset
}

var quiet = device{within: 0.01, between: 0.005, common: 0.005}

func (d device) disturbed(slow func(inference, operator int) float64) device {
	d.slow = slow
	return d
}

func (d device) runs(random *rand.Rand, m model, n int) []*trace.Run {
	inferences, warmup := cmp.Or(d.inferences, 30), *cmp.Or(d.warmup, new(trace.AutoWarmup))
	factor := func(deviation float64) float64 { return math.Exp(deviation * random.NormFloat64()) }
	runs := make([]*trace.Run, n)
	for k := range runs {
		run := d.template
		run.Inferences = inferences
		common := factor(d.common)
		total := &trace.Row{Scope: trace.Total, Name: "total", Unit: trace.Microseconds}
		for i := range inferences {
			total.Value.Samples = append(total.Value.Samples, d.overhead*common*factor(d.within)*d.slowness(i, -1))
		}
		for j, o := range m {
			row, level := o.Row, o.time*common*factor(d.between)
			for i := range inferences {
				time := level * factor(d.within) * d.slowness(i, j)
				if d.whole {
					time = math.Floor(time)
				}
				row.Value.Samples = append(row.Value.Samples, time)
				total.Value.Samples[i] += time
			}
			run.Rows = append(run.Rows, &row)
		}
		run.Rows = append(run.Rows, total)
		classify.Run(&run)
		if err := run.DropWarmup(warmup); err != nil {
			panic(err)
		}
		runs[k] = &run
	}
	return runs
}

func (d device) slowness(inference, operator int) float64 {
	if d.slow == nil {
		return 1
	}
	return d.slow(inference, operator)
}

// when is factor if condition holds, else 1.
func when(condition bool, factor float64) float64 {
	if condition {
		return factor
	}
	return 1
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func mustCompare(tb testing.TB, baseline, current []*trace.Run, policy Policy) *result.Result {
	tb.Helper()
	res, err := Compare(baseline, current, policy)
	if err != nil {
		tb.Fatal(err)
	}
	return res
}

func rowByID(tb testing.TB, res *result.Result, id string) *result.Row {
	tb.Helper()
	for _, row := range res.Rows {
		if row.ID == id {
			return row
		}
	}
	tb.Fatalf("no row %s in:\n%s", id, explain(res))
	return nil
}

// operatorsWith lists the operators of a status, sorted and joined by spaces.
func operatorsWith(res *result.Result, status result.Status) string {
	var names []string
	for _, row := range res.Rows {
		if row.Kind == trace.Operator && row.Status == status {
			names = append(names, row.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// findingsOf lists "kind:level" for each finding.
func findingsOf(res *result.Result) string {
	var found []string
	for _, finding := range res.Findings {
		found = append(found, fmt.Sprint(finding.Kind, ":", finding.Level))
	}
	return strings.Join(found, " ")
}

func explain(res *result.Result) string {
	var text strings.Builder
	for _, row := range res.Rows[:min(6, len(res.Rows))] {
		if row.Level != "" || row.Kind == trace.Total {
			fmt.Fprintln(&text, row.ID, row.Status, row.Spread, row.Level, row.Reason, row.Judged, row.Interval)
		}
	}
	return text.String() + fmt.Sprint(res.Findings)
}
