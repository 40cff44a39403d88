package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// conclude gathers the rows and findings into a verdict, and says what it rests on.
func (c *comparison) conclude(outcomes []outcome, findings []finding) *result.Result {
	res := result.New("")
	var worst result.Level
	for _, o := range outcomes {
		res.Rows, worst = append(res.Rows, o.Row), worse(worst, o.Level)
	}
	for _, f := range findings {
		if level := decideFinding(f, c.policy); level != "" {
			ids := slice.Map(f.rows, func(r *row) string { return r.facts.ID })
			res.Findings, worst = append(res.Findings, result.Finding{Kind: f.kind, Level: level, Message: f.message, Rows: ids}), worse(worst, level)
		}
	}
	sortRows(res.Rows)
	slices.SortStableFunc(res.Findings, func(a, b result.Finding) int { return b.Level.Rank() - a.Level.Rank() })
	res.Verdict, res.Baseline, res.Current, res.Settings = verdictOf(worst), c.described[before], c.described[after], &c.policy.Settings
	if res.Warnings = append(res.Warnings, c.warnings...); c.identical() {
		res.Warnings = append(res.Warnings, "both sides hold identical measurements; check that the current trace is a new one")
	}
	res.Evidence, res.Account = c.strength(outcomes), c.account()
	res.Advice = c.advice(res, outcomes)
	return res
}

// strength says how far the verdict can be trusted.
func (c *comparison) strength(outcomes []outcome) *result.Evidence {
	e := &result.Evidence{}
	e.Detectable, e.DetectableTotal = c.detectable(0)
	var more []float64
	for _, o := range outcomes {
		if o.MoreRuns > 0 && o.Level.Counts() {
			more = append(more, float64(o.MoreRuns))
		}
	}
	e.MoreRuns = int(math.Ceil(stat.Median(more)))
	e.Caveats = c.caveats(slice.Where(c.rows, func(r *row) bool { return r.isJudged() && r.Scope() != trace.Type }))
	return e
}

func (r *row) isJudged() bool { return r.estimate != nil && r.rule.level != result.Note }

// isTypical reports whether a row is one whose usual slowdowns can count.
func (r *row) isTypical() bool {
	return r.isJudged() && r.Scope() != trace.Total && r.Scope() != trace.Type && r.estimate.Size > r.rule.minShare*r.estimate.ModelSize
}

// detectable estimates the smallest regression that would fail four times in five: of the typical
// row, and of the total. runs is the number of runs a side, or 0 for those that there are.
func (c *comparison) detectable(runs int) (typical, total *float64) {
	reach := func(r *row) float64 {
		limit := r.limit(estimate.View{Baseline: math.Inf(1)}) // the threshold alone
		least := math.Inf(1)
		for _, v := range r.estimate.Views {
			if v.Weight == estimate.Proof {
				least = min(least, v.Reach(limit, runs, c.critical(r, 1)))
			}
		}
		if c.hasCeiling(r) {
			ceiling := max(limit, math.Log1p(r.rule.ceiling))
			least = min(least, r.estimate.Views[0].Reach(ceiling, runs, func(float64) float64 { return 0 }))
		}
		const most = 10 // keeps the figure finite
		return r.change(min(least, most))
	}
	if rows := slice.Where(c.rows, (*row).isTypical); len(rows) > 0 {
		typical = new(stat.Median(slice.Map(rows, reach)))
	}
	if c.total != nil && c.total.isJudged() {
		total = new(reach(c.total))
	}
	return typical, total
}

func (c *comparison) caveats(judged []*row) []string {
	var caveats []string
	if bare := slice.Where(judged, func(r *row) bool { return !r.estimate.Surest.Tested() }); len(bare) == len(judged) {
		caveats = append(caveats, "The data has no variance, so it was judged on thresholds alone.")
	} else if len(bare) > 0 {
		caveats = append(caveats, fmt.Sprintf("The data has no variance for %s, judged on thresholds alone.", result.Count(len(bare), "row")))
	}
	if c.total != nil && c.total.isJudged() && c.total.estimate.Surest.Adjusted == result.Machine && !c.policy.Paired {
		caveats = append(caveats, "The machine was busy, so a slowdown that the time between operators shares is put down to it, up to the ceiling.")
	}
	runs := 1
	for _, r := range judged {
		runs = max(runs, r.estimate.Runs)
	}
	const noPromise = "so no false-alarm rate (`--alpha`) is promised"
	switch {
	case runs < estimate.SeveralRuns:
		caveats = append(caveats, fmt.Sprintf("With %s on a side, run-to-run noise cannot be measured (that takes %d), and a stored baseline cannot show how the machine has changed since, %s.",
			[]string{1: "one run", 2: "two runs"}[runs], estimate.SeveralRuns, noPromise))
	case !c.policy.Paired:
		caveats = append(caveats, "A stored baseline cannot show how the machine has changed since, "+noPromise+" unless both sides ran in the same rounds.")
	}
	return caveats
}

// account splits the change of the total's mean. It is nil unless the operators are in its unit
// and ran one after another.
func (c *comparison) account() *result.Account {
	operators := c.ofScope(trace.Operator)
	if c.total == nil || !c.total.Comparable() || c.total.facts.Delta == nil || len(operators) == 0 || !c.Ordered() {
		return nil
	}
	a := &result.Account{Unit: c.total.facts.Unit, Total: *c.total.facts.Delta}
	var present [2]bool
	for _, r := range operators {
		if r.facts.Unit != a.Unit || r.facts.Delta == nil {
			return nil
		}
		present = [2]bool{present[before] || r.Columns[before] != nil, present[after] || r.Columns[after] != nil}
		switch {
		case r.Matched():
			a.Matched += *r.facts.Delta
		case r.Columns[after] != nil:
			a.Added += *r.facts.Delta
		default:
			a.Removed += *r.facts.Delta
		}
	}
	if !present[before] || !present[after] {
		return nil
	}
	a.Remainder = a.Total - a.Matched - a.Added - a.Removed
	return a
}
