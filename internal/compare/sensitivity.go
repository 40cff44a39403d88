package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// sensitivity says how small a slowdown the comparison could have caught, and what its data cannot
// show.
func (c *comparison) sensitivity(outcomes []outcome) *result.Evidence {
	e := &result.Evidence{}
	e.Detectable, e.DetectableTotal = c.detectable(0)
	var more []float64
	for _, o := range outcomes {
		if o.MoreRuns > 0 && o.Level.Counts() {
			more = append(more, float64(o.MoreRuns))
		}
	}
	e.MoreRuns = int(math.Ceil(stat.Median(more)))
	e.Caveats = c.caveats(slice.Where(c.rows, func(r *row) bool { return r.isJudged() && !r.Scope().IsSum() }))
	return e
}

// detectable estimates the smallest regression that would fail four times in five: for the typical row,
// and for the total. runs is the number of runs per side, or 0 for the actual number.
func (c *comparison) detectable(runs int) (typical, total *float64) {
	reach := func(r *row) float64 {
		limit := r.limit(estimate.View{Baseline: math.Inf(1)}) // the threshold alone
		least := math.Inf(1)
		for _, v := range r.estimate.Views {
			if v.Weight == estimate.CanFail {
				least = min(least, v.Detectable(limit, runs, c.critical(r, 1)))
			}
		}
		if c.hasCeiling(r) {
			ceiling := max(limit, math.Log1p(r.rule.ceiling))
			least = min(least, r.estimate.Views[0].Detectable(ceiling, runs, func(float64) float64 { return 0 }))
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
	if total != nil && c.device != nil && c.device.isJudged() {
		total = new(max(*total, reach(c.device)))
	}
	return typical, total
}

func (c *comparison) caveats(judged []*row) []string {
	var caveats []string
	if untested := slice.Where(judged, func(r *row) bool { return !r.estimate.Steadiest.Tested() }); len(untested) == len(judged) {
		caveats = append(caveats, "The data has no variance, so it was judged on thresholds alone.")
	} else if len(untested) > 0 {
		caveats = append(caveats, fmt.Sprintf("The data has no variance for %s, so thresholds alone were used there.", number.Count(len(untested), "row")))
	}
	if c.total != nil && c.total.isJudged() && c.total.estimate.Steadiest.Adjusted == result.Machine && !c.policy.Paired {
		caveats = append(caveats, "The machine was busy. A slowdown that also shows in the time between operators is attributed to the machine, up to the ceiling.")
	}
	if c.sizes.Vary {
		caveats = append(caveats, "Where the inputs or the cache vary in size, the judged figures are scaled to the average size.")
	}
	runs := 1
	for _, r := range judged {
		runs = max(runs, r.estimate.Runs)
	}
	const noPromise = "so no false-alarm rate (`--alpha`) is promised"
	switch {
	case slices.ContainsFunc(judged, func(r *row) bool { return r.past != nil && r.past.Noise.Freedom > 0 }):
		caveats = append(caveats, "The noise from run to run was learned from the history. The machine may have changed since, "+noPromise+".")
	case runs < estimate.SeveralRuns:
		caveats = append(caveats, fmt.Sprintf("With %s on a side, neither run-to-run noise (that takes %d runs) nor a change in the machine can be measured, %s.",
			[]string{1: "one run", 2: "two runs"}[runs], estimate.SeveralRuns, noPromise))
	case !c.policy.Paired:
		caveats = append(caveats, "The two sides were not measured alternately (`--paired`), and the machine may have changed between them, "+noPromise+".")
	}
	return caveats
}
