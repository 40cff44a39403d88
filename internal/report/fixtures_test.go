package report

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The results here are made up and built field by field, so that the golden files do not move
// with the statistics.

type option func(*result.Row)

func stats(mean float64) *result.Stats {
	return &result.Stats{Mean: mean, StdDev: new(mean * 0.008), Median: new(mean * 0.999), P95: new(mean * 1.015), N: 27}
}

// row compares two means; a negative one stands for a side that lacks the row.
func row(kind trace.Kind, name string, before, after float64, options ...option) *result.Row {
	r := &result.Row{
		Label:  result.Label{ID: string(kind) + ":" + name, Kind: kind, Name: name, Unit: trace.Microseconds},
		Status: result.OK, Delta: new(max(0, after) - max(0, before)),
	}
	switch {
	case before < 0:
		r.Status, r.Current = result.Added, stats(after)
	case after < 0:
		r.Status, r.Baseline = result.Removed, stats(before)
	default:
		r.Baseline, r.Current = stats(before), stats(after)
		r.Spread, r.SpreadChange, r.Threshold = result.Steady, new(1.1), new(0.1)
	}
	if before > 0 && after >= 0 {
		change := after/before - 1
		r.Change, r.Interval = &change, &[2]float64{change - 0.012, change + 0.014}
	}
	for _, apply := range options {
		apply(r)
	}
	return r
}

func op(name string, before, after float64, options ...option) *result.Row {
	return row(trace.Operator, name, before, after, options...)
}

func is(status result.Status, level result.Level) option {
	return func(r *result.Row) { r.Status, r.Level = status, level }
}

func regressed(r *result.Row) {
	r.Status, r.Level, r.Why = result.Regressed, result.Fail, "it is over its 10% threshold, by more than the noise"
}

func inCycles(r *result.Row) { r.JudgedIn = trace.Cycles }

func host(r *result.Row) { r.Host = true }

func unit(name string) option { return func(r *result.Row) { r.Unit = name } }

func rate(r *result.Row) {
	r.Unit, r.Better = "tokens/s", trace.Higher
	r.Change, r.Interval = new(-*r.Change), &[2]float64{-r.Interval[1], -r.Interval[0]}
}

func meansOnly(r *result.Row) {
	r.Baseline, r.Current = &result.Stats{Mean: r.Baseline.Mean}, &result.Stats{Mean: r.Current.Mean}
	r.Interval, r.Spread, r.SpreadChange = nil, "", nil
}

func res(verdict result.Verdict, rows ...*result.Row) *result.Result {
	side := func() *result.Side {
		return &result.Side{Format: "qnn-csv", Runs: 1, Inferences: 27, Warmup: 3, Facts: map[string]string{"HVX threads": "4"}}
	}
	return &result.Result{
		SchemaVersion: result.SchemaVersion, Verdict: verdict, Rows: rows, Baseline: side(), Current: side(),
		Settings: new(compare.DefaultPolicy().Settings), UpdateCommand: "optrace-gate baseline --out model.json current.csv",
	}
}

func passed() *result.Result {
	r := res(result.Passed,
		row(trace.Total, "Accelerator (execute) time", 1040, 1043),
		row(trace.Metric, "QNN (execute) time", 3120, 3098, host),
		op("/stem/Conv", 197.9, 198.4, inCycles), op("/head/Gemm", 640.2, 641, inCycles), op("/head/Relu", 3.2, 3.1, inCycles),
	)
	r.Evidence = &result.Evidence{
		Detectable: new(0.112), DetectableTotal: new(0.104),
		Caveats: []string{"one run a side cannot measure run-to-run noise"},
	}
	return r
}

func failed() *result.Result {
	r := res(result.Failed,
		row(trace.Total, "Accelerator (execute) time", 1040, 1161, regressed),
		op("/stem/Conv", 197.9, 259.2, regressed, inCycles),
		row(trace.Type, "Conv", 301, 363, regressed, inCycles),
		op("/encoder/layers.10/self_attention/query_projection/MatMul", 88, 120, regressed, inCycles),
		op("/encoder/layers.11/self_attention/query_projection/MatMul", 88, 110, regressed, inCycles),
		op("/head/Softmax", 40, 47, is(result.Unsure, result.Warn), inCycles, func(r *result.Row) { r.MoreRuns = 3 }),
		op("/head/Add", 61, 63, is(result.OK, result.Warn), inCycles, func(r *result.Row) {
			r.Spread, r.SpreadChange, r.Current.StdDev, r.Current.P95 = result.Noisier, new(6.2), new(9.5), new(88.0)
		}),
		row(trace.Metric, "RPC (execute) time", 2000, 2600, is(result.Regressed, result.Note)),
		row(trace.Metric, "QNN (execute) time", 3120, 3260, host),
		op("/neck/Transpose", -1, 14), op("/neck/Reshape", 2.5, -1),
		op("/head/Gemm", 400, 401, inCycles, func(r *result.Row) { r.Was = "/classifier/Gemm" }),
		op("gelu", 20, 20, func(r *result.Row) { r.Type = "Erf" }),
		op("gelu", 21, 21, func(r *result.Row) { r.Type, r.ID = "Erf", r.ID+"#2" }),
		op("/neck/Slice", 1, 3, is(result.Ignored, ""), func(r *result.Row) { r.Why = "too short to time" }),
		op("/stem/Pool", 50, 30, is(result.Improved, ""), inCycles),
		row(trace.Type, "Gemm", 400, 401), row(trace.Kernel, "sgemm_128x64", 310, 311),
	)
	r.Findings = []result.Finding{
		{Kind: result.Fallback, Level: result.Fail, Message: "`/neck/Resize` moved from the NPU to the CPU"},
		{Kind: result.UnlikeSetup, Level: result.Note, Message: "HVX threads went from 4 to 6"},
	}
	r.Current.Facts["HVX threads"] = "6"
	r.Advice = []string{"look at what changed in `/stem/Conv`, which adds the most time", "record 3 more runs a side to settle the unsure row"}
	r.Warnings = []string{"current.csv: the last inference is unfinished and was dropped"}
	r.Account = &result.Account{Unit: trace.Microseconds, Total: 121, Matched: 107.3, Added: 14, Removed: -2.5, Remainder: 2.2}
	return r
}

// manyFailed has n operators, of which every second one fails, the worst first.
func manyFailed(n int) *result.Result {
	r := res(result.Failed, row(trace.Total, "model_run", 1e6, 1.3e6, regressed))
	for i := range n {
		name := fmt.Sprintf("/layers.%d/MatMul", i)
		if i < n/2 {
			r.Rows = append(r.Rows, op(name, 100, 200-80*float64(i)/float64(n), regressed))
		} else {
			r.Rows = append(r.Rows, op(name, 100, 101))
		}
	}
	return r
}

func keyed(key string, r *result.Result) *result.Result {
	r.Key = key
	return r
}

func unjudged() *result.Result {
	return result.Unjudgeable(&trace.Error{File: "traces/current.csv", Line: 41, Cause: `duration "12,5" is not a number`, Cure: "export with a decimal point"})
}

func examples() map[string]*result.Result {
	allowed := res(result.Failed, row(trace.Total, "model_run", 12000, 15000, regressed))
	allowed.Accepted, allowed.Notices = true, []string{"This pull request changes `.optrace-gate.yml`; the base's version was applied.", "The label `perf-accepted` accepts this change, so the check passes."}

	skipped := result.Skip("there is no baseline at `baselines/model.json` yet")
	skipped.UpdateCommand = allowed.UpdateCommand

	benchmarks := res(result.Failed, op("add_M64_N64", 12, 16, regressed, meansOnly), op("matmul_M512", 9000, 9010, meansOnly), op("relu_M8", -1, 0.8))
	benchmarks.Baseline = &result.Side{Format: "table", Runs: 1, Independent: true}
	benchmarks.Current = benchmarks.Baseline

	return map[string]*result.Result{
		"pass": passed(), "fail": failed(), "many": manyFailed(26), "error": unjudged(),
		"accepted": allowed, "skipped": skipped, "benchmarks": benchmarks,
		"llm": res(result.Failed,
			row(trace.Metric, "token generation rate", 25, 20, rate, regressed),
			row(trace.Metric, "time to first token", 180000, 181000),
			row(trace.Metric, "prompt tokens", 21, 21, unit(""), meansOnly, func(r *result.Row) { r.Better = trace.Neither }),
		),
		"cycles": res(result.Warned,
			row(trace.Total, "all layers", 4.1e6, 4.3e6, unit(trace.Cycles)),
			op("conv1", 659174, 790000, unit(trace.Cycles), inCycles, is(result.Unsure, result.Warn)),
			op("pad", 0, 52000, unit(trace.Cycles), inCycles, is(result.Regressed, result.Warn)),
		),
		"budget": res(result.Failed, row(trace.Total, "model_run", 11900, 12400, is(result.OK, result.Fail), func(r *result.Row) {
			r.Budget, r.OverBudget = &result.Budget{Limit: 12000, Unit: trace.Microseconds}, true
		})),
	}
}

func inspection() *result.Inspection {
	in := &result.Inspection{SchemaVersion: result.SchemaVersion, Side: *passed().Current, Warnings: []string{"no unit was given, so microseconds are assumed"}}
	for _, r := range passed().Rows {
		r.Current.Min, r.Current.Max = new(r.Current.Mean*0.98), new(r.Current.Mean*1.04)
		if r.Kind == trace.Operator {
			r.Current.Share = new(r.Current.Mean / 842.5)
		}
		in.Rows = append(in.Rows, &result.InspectedRow{Label: r.Label, Stats: *r.Current})
	}
	return in
}

// introductory is the example in the manual.
func introductory() *result.Result {
	r := res(result.Failed,
		row(trace.Total, "Accelerator (execute) time", 1040, 1103),
		op("/stem/Conv", 197.9, 259.2, regressed, inCycles),
		row(trace.Metric, "QNN (execute) time", 3120, 3190, host),
		op("/head/Gemm", 640.2, 641, inCycles),
	)
	r.Account = &result.Account{Unit: trace.Microseconds, Total: 63, Matched: 62.1, Remainder: 0.9}
	return r
}
