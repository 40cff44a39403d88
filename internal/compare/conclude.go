package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// conclude gathers the rows and findings into a verdict, and says what it rests on.
func (c *comparison) conclude() {
	res := c.res
	var worst result.Level
	for _, p := range c.pairs {
		res.Rows, worst = append(res.Rows, p.row), worse(worst, p.row.Level)
	}
	for _, finding := range res.Findings {
		worst = worse(worst, finding.Level)
	}
	switch worst {
	case result.Fail:
		res.Verdict = result.Failed
	case result.Warn:
		res.Verdict = result.Warned
	}
	sortRows(res.Rows)
	slices.SortStableFunc(res.Findings, func(a, b result.Finding) int { return b.Level.Rank() - a.Level.Rank() })
	res.Evidence, res.Account = c.evidence(), c.account()
	res.Advice = c.advice()
}

func (c *comparison) evidence() *result.Evidence {
	e := &result.Evidence{}
	judged := filter(c.pairs, func(p *pair) bool { return p.measure != nil && p.settings.level != result.Note })
	var typical, more []float64
	for _, p := range judged {
		if p.row.MoreRuns > 0 {
			more = append(more, float64(p.row.MoreRuns))
		}
		if p == c.total {
			e.DetectableTotal = new(p.detectable())
		} else if c.isTypical(p) {
			typical = append(typical, p.detectable())
		}
	}
	if len(typical) > 0 {
		e.Detectable = new(stat.Median(typical))
	}
	e.MoreRuns = int(math.Ceil(stat.Median(more)))
	e.Caveats = c.caveats(filter(judged, func(p *pair) bool { return p.kind() != trace.Type }))
	return e
}

// isTypical reports whether a measured row is one whose usual slowdowns can count.
func (c *comparison) isTypical(p *pair) bool {
	return p != c.total && p.kind() != trace.Type && p.settings.level != result.Note && p.measure.size(before) > p.settings.minShare*c.modelSize(p)
}

func (c *comparison) caveats(judged []*pair) []string {
	var caveats []string
	if bare := filter(judged, (*pair).onThresholds); len(bare) == len(judged) {
		caveats = append(caveats, "The data has no variance, so it was judged on thresholds alone.")
	} else if len(bare) > 0 {
		caveats = append(caveats, fmt.Sprintf("The data has no variance for %s, judged on thresholds alone.", result.Count(len(bare), "row")))
	}
	runs := 1
	for _, p := range judged {
		runs = max(runs, p.measure.fewestRuns())
	}
	const noPromise = "so no false-alarm rate (`--alpha`) is promised"
	switch {
	case runs < severalRuns:
		caveats = append(caveats, fmt.Sprintf("With %s on a side, run-to-run noise cannot be measured (that takes %d), and a stored baseline cannot show how the machine has changed since, %s.",
			[]string{1: "one run", 2: "two runs"}[runs], severalRuns, noPromise))
	case !c.policy.Paired:
		caveats = append(caveats, "A stored baseline cannot show how the machine has changed since, "+noPromise+" unless both sides ran in the same rounds.")
	}
	return caveats
}

// onThresholds reports whether the row has one bare figure a side.
func (p *pair) onThresholds() bool {
	return !p.measure.known() && len(p.measure.sides[before])+len(p.measure.sides[after]) == 2
}

// account splits the change of the total's mean. It is nil unless the operators are in its unit
// and ran one after another.
func (c *comparison) account() *result.Account {
	operators := c.operators()
	if c.total == nil || !c.total.matched() || c.total.unlike || c.total.row.Delta == nil || len(operators) == 0 || !c.ordered() {
		return nil
	}
	a := &result.Account{Unit: c.total.row.Unit, Total: *c.total.row.Delta}
	var present [2]bool
	for _, p := range operators {
		if p.row.Unit != a.Unit || p.row.Delta == nil {
			return nil
		}
		present = [2]bool{present[before] || p.columns[before] != nil, present[after] || p.columns[after] != nil}
		switch {
		case p.matched():
			a.Matched += *p.row.Delta
		case p.columns[after] != nil:
			a.Added += *p.row.Delta
		default:
			a.Removed += *p.row.Delta
		}
	}
	if !present[before] || !present[after] {
		return nil
	}
	a.Remainder = a.Total - a.Matched - a.Added - a.Removed
	return a
}
