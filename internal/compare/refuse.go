package compare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ErrNothingInCommon marks two sides that are each valid but cannot be judged against each other,
// as after a swap to another model.
var ErrNothingInCommon = errors.New("nothing in common")

// minOverlap is the share of operator time that must be matched on at least one side.
const minOverlap = 0.1

const otherModel = "check that both sides are the same model, and save a new baseline if the model was replaced"

// unrelatedError refuses two models that share some operators' names, as transformers often do.
func unrelatedError(pair cases.Pair) error {
	return &diag.Error{
		File:  pair.Sides[after][0].Source,
		Cause: fmt.Sprintf("this is not the model of %s: its name, its input and its operators all differ", pair.Sides[before][0].Source),
		Cure:  otherModel + "; --totals-only judges two models on their totals",
		Err:   ErrNothingInCommon,
	}
}

func checkRuns(sides match.Sides, policy Policy) error {
	a, b := len(sides[before]), len(sides[after])
	switch {
	case a == 0 || b == 0:
		return &diag.Error{Cause: "a side has no run", Cure: "give both --baseline and --current a trace"}
	case policy.Paired && a != b:
		return &diag.Error{
			Cause: fmt.Sprintf("--paired needs as many runs on each side, but the baseline has %d and the current side %d", a, b),
			Cure:  "give each round's two runs, or drop --paired",
		}
	}
	return nil
}

// checkSums refuses a row that one run has as a sum of its operators, and another as one of them. A reader may
// have only the figures to tell which it is, and one of the two totals is then wrong by that row's time.
func checkSums(sides match.Sides) error {
	runs, sums := slices.Concat(sides[before], sides[after]), map[string]*trace.Run{}
	isOperator := func(row *trace.Row) bool { return row.Scope == trace.Operator && !row.Is(trace.Summed) }
	for _, run := range runs {
		for _, sum := range slice.Where(run.Rows, func(row *trace.Row) bool { return row.Scope == trace.Total || row.Is(trace.Summed) }) {
			if !slices.ContainsFunc(run.Rows, func(row *trace.Row) bool { return isOperator(row) && row.Name == sum.Name }) {
				sums[sum.Name] = run
			}
		}
	}
	for _, run := range runs {
		if i := slices.IndexFunc(run.Rows, func(row *trace.Row) bool { return isOperator(row) && sums[row.Name] != nil }); i >= 0 {
			return &diag.Error{
				File:  run.Source,
				Cause: fmt.Sprintf("%s was read as an operator here, and as a total in %s", diag.Quote(run.Rows[i].Name), sums[run.Rows[i].Name].Source),
				Cure:  `name it "Total" on both sides if it is one, or else give it another name or a type; save a stored baseline again`,
				Err:   ErrNothingInCommon,
			}
		}
	}
	return nil
}

// checkRules refuses a budget in a unit that the trace lacks, and a percentile for which it has too few
// samples.
func (c *comparison) checkRules() error {
	for _, r := range c.rows {
		if budget := r.described.Budget; budget != nil && budget.Current == nil {
			return &diag.Error{
				File:  c.Sides[after][0].Source,
				Cause: fmt.Sprintf("the budget of %s is in %s, but the trace has it in %s", diag.Quote(r.described.Name), diag.Quote(budget.Unit), diag.Quote(r.described.Unit)),
				Cure:  "write the budget in the row's unit; --clock turns cycles into time",
			}
		}
		need := estimate.SamplesFor(r.rule.statistic)
		for side, column := range r.Compared {
			used := r.Comparable() || side == after && r.rule.budget != nil
			if need == 0 || r.rule.ignore || column == nil || !used {
				continue
			}
			if have := len(trace.Samples(column.EachRun(r.Cycles))); have < need {
				cure := "record more inferences, or choose another statistic in the rule"
				if c.policy.cases > 0 {
					cure += "; `case` limits a rule to some cases, and --cases off pools them"
				}
				return &diag.Error{
					File:  c.Sides[side][0].Source,
					Cause: fmt.Sprintf("the %s of %s needs %d samples after warmup, and this side has %d", r.rule.statistic, diag.Quote(r.described.Name), need, have),
					Cure:  cure,
				}
			}
		}
	}
	return nil
}

// checkBenchmarks refuses a suite in which most benchmarks ended in an error.
func (c *comparison) checkBenchmarks() error {
	failed, partly := c.failedBenchmarks()
	gated := slice.Where(c.ofScope(trace.Operator), func(r *row) bool { return r.gates() && r.Columns[before] != nil })
	lost := min(len(failed), len(partly)+len(slice.Where(gated, func(r *row) bool { return r.Columns[after] == nil })))
	if 2*lost <= len(gated) {
		return nil
	}
	return &diag.Error{
		File:  c.Sides[after][0].Source,
		Cause: fmt.Sprintf("%d of the baseline's %s now end in an error or are skipped, such as %s", lost, number.Count(len(gated), "benchmark"), diag.Quote(failed[0])),
		Cure:  "fix them, or ignore them with a rule",
	}
}

// checkOverlap refuses sides that share too little for a pass to mean anything.
func (c *comparison) checkOverlap() error {
	refuse := func(cause, cure string) error {
		return &diag.Error{File: c.Sides[after][0].Source, Cause: cause, Cure: cure, Err: ErrNothingInCommon}
	}
	// A row that can only be noted cannot change the verdict, so it does not count here.
	gated := slice.Where(c.rows, (*row).isJudged)
	incomparable := slice.Where(c.rows, func(r *row) bool { return r.Obstacle != match.None && r.Obstacle != match.NoMembers })
	overlap := c.overlap()
	switch {
	case c.policy.cases > 0 && c.isExempt():
		return nil // Compare checks that some other case is judged
	case c.policy.TotalsOnly && len(gated) == 0:
		return refuse("--totals-only needs a total that both sides measure in the same way", "drop the flag, or profile both sides in the same way")
	case overlap < minOverlap && !c.policy.TotalsOnly && c.rewrite.Kind == graphdiff.NoRewrite:
		return refuse(
			fmt.Sprintf("the two sides have almost nothing in common: the operators that match make up %s of the time%s", number.RoughPercent(overlap), c.fallbackHint()),
			otherModel+"; --totals-only judges two models on their totals, and `rename` in the config pairs names")
	case len(gated) > 0:
		return nil
	case len(incomparable) > 0:
		return refuse(fmt.Sprintf("no row can be compared, such as %s. %s", diag.Quote(incomparable[0].described.Name), c.whyIncomparable(incomparable[0])),
			"profile both sides in the same way; --clock turns cycles into time")
	case slices.ContainsFunc(c.rows, func(r *row) bool { return r.Matched() && (r.rule.ignore || r.rule.levelByRule) }):
		return noRowLeftError()
	}
	return refuse("the two sides have nothing in common: no row that can be judged is in both", otherModel)
}

func noRowLeftError() error {
	return &diag.Error{Cause: "the rules leave no row to judge", Cure: "narrow the rules that ignore rows or lower their level"}
}

// isExempt reports whether the rules keep every row of the case from failing or warning.
func (c *comparison) isExempt() bool {
	return !slices.ContainsFunc(c.rows, func(r *row) bool { return !r.rule.ignore && (r.rule.level != result.Note || r.rule.budget != nil) }) &&
		slices.ContainsFunc(c.rows, func(r *row) bool { return r.rule.ignore || r.rule.levelByRule })
}

// overlap returns the share of operator time that is matched, on the side where it is larger. It is 1
// unless both sides are models with operators. Rows that were matched by shape count only if the model
// looks renamed. Input and output steps never count, because every model has them.
func (c *comparison) overlap() float64 {
	// A library may replace the few kernels that take nearly all the time, so any common one will do.
	if c.layout.Parts == trace.Kernel {
		return min(1, float64(len(slice.Where(c.ofScope(trace.Kernel), (*row).Matched))))
	}
	if c.device != nil && c.device.Matched() { // a graph hides its operators, and not its kernels
		return max(c.overlapOf(trace.Operator), c.overlapOf(trace.Kernel))
	}
	return c.overlapOf(trace.Operator)
}

func (c *comparison) overlapOf(scope trace.Scope) float64 {
	operators := slice.Where(c.ofScope(scope), func(r *row) bool { return !r.Is(trace.Boundary) })
	byShape := looksRenamed(slice.Where(operators, func(r *row) bool { return r.ByShape }))
	overlap := 0.0
	for side := range c.Sides {
		var matched, all float64
		for _, r := range operators {
			if stats := r.stats(side); stats != nil {
				if all += stats.Mean; r.Matched() && (byShape || !r.ByShape) {
					matched += stats.Mean
				}
			}
		}
		if all == 0 || !c.IsModel() {
			return 1
		}
		overlap = max(overlap, matched/all)
	}
	return overlap
}

// looksRenamed tells a model whose operators were all renamed from a different model with the same
// operator types. A renamed one has several known shapes, and most of its operators take about as long
// as they did.
func looksRenamed(rows []*row) bool {
	const near = 0.2
	shapes, similar := map[string]bool{}, 0
	for _, r := range rows {
		if shape := r.Columns[before].Shape; shape != "" && r.estimate != nil {
			shapes[shape] = true
			if shift := r.estimate.Views[0].Shift; -near < shift && shift < near {
				similar++
			}
		}
	}
	return len(shapes) > 1 && 3*similar >= 2*len(rows)
}

func (c *comparison) fallbackHint() string {
	if graphdiff.LeftAccelerator(pairsOf(c.rows)) {
		return ", and the baseline ran on an accelerator while the current side ran on the CPU alone"
	}
	return ""
}
