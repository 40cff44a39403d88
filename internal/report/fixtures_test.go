package report

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Every result here comes from Compare, on synthetic runs with seeded noise. cases_test.go builds on them.

// A rowSpec describes one row on both sides. A negative figure means that the side lacks the row.
type rowSpec struct {
	trace.Row
	figures [2]float64
	noise   [2]float64                        // the relative standard deviation; 0 for a mean without samples
	slow    func(side, inference int) float64 // an extra factor on one sample; may be nil
}

type option func(*rowSpec)

func row(kind trace.Scope, name string, before, after float64, options ...option) rowSpec {
	s := rowSpec{Row: trace.Row{Scope: kind, Name: name, Unit: trace.Microseconds}, figures: [2]float64{before, after}, noise: [2]float64{0.008, 0.008}}
	for _, apply := range options {
		apply(&s)
	}
	return s
}

func op(name string, before, after float64, options ...option) rowSpec {
	return row(trace.Operator, name, before, after, options...)
}

func meansOnly(s *rowSpec)   { s.noise = [2]float64{} }
func inCycles(s *rowSpec)    { s.Derived = true }
func informative(s *rowSpec) { s.Gating = trace.Informative }
func host(s *rowSpec)        { s.Role, s.Gating = trace.HostCall, trace.Informative }
func rate(s *rowSpec)        { s.Unit, s.Better = "tokens/s", trace.Higher }

func unit(name string) option   { return func(s *rowSpec) { s.Unit = name } }
func ofType(name string) option { return func(s *rowSpec) { s.Type = name } }

func noise(before, after float64) option {
	return func(s *rowSpec) { s.noise = [2]float64{before, after} }
}

// A scenario holds the inputs of a comparison. The function edit, if set, changes each run before
// that.
type scenario struct {
	specs []rowSpec
	rules []compare.Rule
	edit  func(side int, run *trace.Run)
}

func (s rowSpec) onSide(side int, random *rand.Rand) *trace.Row {
	const inferences, cyclesPerMicrosecond = 27, 1000
	r := s.Row
	r.Value = trace.Series{Summary: &trace.Summary{Mean: s.figures[side]}}
	if s.noise[side] > 0 {
		r.Value = trace.Series{}
		for i := range inferences {
			value := s.figures[side] * math.Exp(s.noise[side]*random.NormFloat64())
			if s.slow != nil {
				value *= s.slow(side, i)
			}
			r.Value.Samples = append(r.Value.Samples, value)
		}
	}
	if r.Derived {
		r.Cycles = r.Value.Scale(cyclesPerMicrosecond)
	} else if r.Unit == trace.Cycles {
		r.Unit, r.Value, r.Cycles = "", trace.Series{}, r.Value
	}
	return &r
}

func (s scenario) compare() *result.Result {
	random := rand.New(rand.NewPCG(1, 1))
	var sides [2][]*trace.Run
	for side := range sides {
		run := &trace.Run{Format: "qnn-csv", Inferences: 27, Warmup: 3, Warm: true, Facts: map[string]string{"HVX threads": "4"}}
		for _, spec := range s.specs {
			if spec.figures[side] >= 0 {
				run.Rows = append(run.Rows, spec.onSide(side, random))
			}
		}
		if sides[side] = []*trace.Run{run}; s.edit != nil {
			s.edit(side, run)
		}
		classify.Run(run)
	}
	policy := compare.DefaultPolicy()
	policy.Rules = s.rules
	res, err := compare.Compare(sides[0], sides[1], policy)
	if err != nil {
		panic(err)
	}
	res.UpdateCommand = "optrace-gate baseline --out model.json current.csv"
	return res
}

func compared(specs ...rowSpec) *result.Result { return scenario{specs: specs}.compare() }

func asBenchmarks(_ int, run *trace.Run) {
	*run = trace.Run{Format: "table", Warm: true, Independent: true, Rows: run.Rows}
}

func passed() *result.Result {
	return compared(
		row(trace.Total, "Accelerator (execute) time", 1040, 1043),
		row(trace.Metric, "QNN (execute) time", 3120, 3098, host),
		op("/stem/Conv", 197.9, 198.4, inCycles), op("/head/Gemm", 640.2, 641, inCycles), op("/head/Relu", 3.2, 3.1, inCycles),
	)
}

func failed() *result.Result {
	return scenario{
		specs: []rowSpec{
			row(trace.Total, "Accelerator (execute) time", 1040, 1161),
			op("/stem/Conv", 197.9, 259.2, inCycles, ofType("Conv")),
			op("/stem/Pool", 50, 30, inCycles),
			op("/neck/Conv", 103, 104, inCycles, ofType("Conv")),
			op("/neck/Transpose", -1, 14, inCycles),
			op("/neck/Resize", 9, 9, inCycles),
			op("/neck/Reshape", 2.5, -1, inCycles),
			op("/neck/Slice", 1, 3, inCycles),
			op("/encoder/layers.10/self_attention/query_projection/MatMul", 88, 120, inCycles),
			op("/encoder/layers.11/self_attention/query_projection/MatMul", 88, 110, inCycles),
			op("gelu", 20, 20, inCycles, ofType("Erf")), op("gelu", 21, 21, inCycles, ofType("Erf")),
			op("/head/Softmax", 40, 51, inCycles, noise(0.08, 0.08)),
			op("/head/Add", 61, 62, inCycles, noise(0.008, 0.08)),
			op("/classifier/Gemm", 300, -1, inCycles, ofType("Gemm")), op("/head/Gemm", -1, 301, inCycles, ofType("Gemm")),
			row(trace.Metric, "RPC (execute) time", 2000, 2600, informative),
			row(trace.Metric, "QNN (execute) time", 3120, 3260, host),
			row(trace.Kernel, "sgemm_128x64", 310, 311),
		},
		rules: []compare.Rule{{Names: []*regexp.Regexp{regexp.MustCompile("Slice")}, Ignore: new(true), Reason: "too short to time"}},
		edit: func(side int, run *trace.Run) {
			for _, r := range run.Rows {
				r.Device = ifElse(side == 1 && r.Name == "/neck/Resize", trace.CPU, trace.NPU)
			}
			if side == 1 {
				run.Facts["HVX threads"] = "6"
				run.Source, run.Warnings = "current.csv", []string{"the last inference is unfinished and was dropped"}
			}
		},
	}.compare()
}

// manyFailed has n operators, of which the first half fail, the worst first.
func manyFailed(n int) *result.Result {
	var specs []rowSpec
	for i := range n {
		specs = append(specs, op(fmt.Sprintf("/layers.%d/MatMul", i), 100.5, ifElse(i < n/2, 200-80*float64(i)/float64(n), 101), meansOnly))
	}
	return scenario{specs: specs, rules: []compare.Rule{{Kind: trace.Operator, MinShare: new(0.0)}}}.compare()
}

// layers returns n operators with the same figures and options.
func layers(n int, before, after float64, options ...option) (specs []rowSpec) {
	for i := range n {
		specs = append(specs, op(fmt.Sprintf("/layers.%d/MatMul", i), before, after, options...))
	}
	return specs
}

func withKey(key string, r *result.Result) *result.Result {
	r.Key = key
	return r
}

func unjudged() *result.Result {
	return result.Unjudgeable(&diag.Error{File: "traces/current.csv", Line: 41, Cause: `duration "12,5" is not a number`, Cure: "export with a decimal point"})
}

func examples() map[string]*result.Result {
	accepted := compared(row(trace.Total, "model_run", 12000, 15000))
	accepted.Accepted, accepted.Notices = true, []string{"This pull request changes `.optrace-gate.yml`; the base's version was applied.", "The label `perf-accepted` accepts this change, so the check passes."}

	skipped := result.Skip("There is no baseline at `baselines/model.json` yet.")
	skipped.UpdateCommand = accepted.UpdateCommand

	stalls := func(s *rowSpec) { s.slow = func(side, i int) float64 { return ifElse(side == 1 && i%7 == 3, 6.0, 1) } }
	// clock simulates a processor with two speeds. For each side, it runs at the slow one in the
	// given number of inferences out of ten.
	clock := func(slowOfTen ...int) option {
		return func(s *rowSpec) {
			s.slow = func(side, i int) float64 { return ifElse(i*3%10 < slowOfTen[side], 2.2, 1) }
		}
	}
	all := map[string]*result.Result{
		"pass": passed(), "fail": failed(), "many": manyFailed(26), "error": unjudged(), "accepted": accepted, "skipped": skipped,
		"benchmarks": scenario{specs: []rowSpec{op("add_M64_N64", 12, 16, meansOnly), op("matmul_M512", 9000, 9010, meansOnly), op("relu_M8", -1, 0.8)}, edit: asBenchmarks}.compare(),
		"llm": compared(
			row(trace.Metric, "token generation rate", 25, 20, rate),
			row(trace.Metric, "time to first token", 180000, 181000),
			row(trace.Metric, "prompt tokens", 21, 21, unit(""), meansOnly, func(s *rowSpec) { s.Better = trace.Neither }),
		),
		"cycles": compared(
			row(trace.Total, "all layers", 4.1e6, 4.3e6, unit(trace.Cycles)),
			op("conv1", 659174, 790000, unit(trace.Cycles)), op("conv2", 3.4e6, 3.41e6, unit(trace.Cycles)), op("pad", 0, 52000, unit(trace.Cycles)),
		),
		"budget": scenario{
			specs: []rowSpec{row(trace.Total, "model_run", 11900, 12400)},
			rules: []compare.Rule{{Kind: trace.Total, Budget: &result.Budget{Limit: 12000, Unit: trace.Microseconds}}},
		}.compare(),
		"p95": scenario{
			specs: []rowSpec{row(trace.Total, "model_run", 12000, 12000, stalls)},
			rules: []compare.Rule{{Kind: trace.Total, Statistic: result.P95}},
		}.compare(),
		"tail":    compared(layers(4, 250, 250, stalls)...),
		"shared":  compared(layers(60, 20, 24)...),
		"ceiling": compared(row(trace.Total, "model_run", 12000, 12000, clock(2, 10))),
		"unsure":  compared(row(trace.Total, "model_run", 12000, 12000, clock(3, 8))),
	}
	maps.Copy(all, caseExamples())
	return all
}

func inspection() *result.Inspection {
	runs := passed().Current.Traces
	runs[0].Warnings = []string{"no unit was given, so microseconds are assumed"}
	return compare.Inspect(runs)
}

// introductory is the example in the manual.
func introductory() *result.Result {
	return compared(
		row(trace.Total, "Accelerator (execute) time", 1040, 1103),
		op("/stem/Conv", 197.9, 259.2, inCycles),
		row(trace.Metric, "QNN (execute) time", 3120, 3190, host),
		op("/head/Gemm", 640.2, 641, inCycles),
	)
}
