package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// conclude gathers the rows and findings into a verdict, and says what it rests on.
func (c *comparison) conclude() {
	result := c.result
	var worst Level
	for _, p := range c.pairs {
		result.Rows, worst = append(result.Rows, p.row), worse(worst, p.row.Level)
	}
	for _, finding := range result.Findings {
		worst = worse(worst, finding.Level)
	}
	switch worst {
	case Fail:
		result.Verdict = Failed
	case Warn:
		result.Verdict = Warned
	}
	sortRows(result.Rows)
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return b.Level.Rank() - a.Level.Rank() })
	result.Evidence, result.Account = c.evidence(), c.account()
	result.Advice = c.advice()
}

func (c *comparison) evidence() *Evidence {
	e := &Evidence{}
	judged := filter(c.pairs, func(p *pair) bool { return p.measure != nil && p.settings.level != Note })
	var typical []float64
	for _, p := range judged {
		if p.row.Level.Rank() >= Warn.Rank() {
			e.MoreRuns = max(e.MoreRuns, p.row.MoreRuns)
		}
		if p == c.total {
			e.DetectableTotal = new(p.detectable())
		} else if p.kind() != trace.Type && p.measure.size(before) >= p.settings.minShare*c.modelSize(p) {
			typical = append(typical, p.detectable())
		}
	}
	if len(typical) > 0 {
		e.Detectable = new(stat.Median(typical))
	}
	runs := math.MaxInt
	for _, p := range judged {
		runs = min(runs, p.measure.fewestRuns())
	}
	if c.model {
		runs = min(len(c.runs[before]), len(c.runs[after]))
	}
	if bare := filter(judged, func(p *pair) bool { return p.onThresholds() && p.kind() != trace.Type }); len(bare) == len(filter(judged, func(p *pair) bool { return p.kind() != trace.Type })) {
		e.Caveats = append(e.Caveats, "The data has no variance, so it was judged on thresholds alone.")
	} else if len(bare) > 0 {
		e.Caveats = append(e.Caveats, fmt.Sprintf("The data has no variance for %s, judged on thresholds alone.", count(len(bare), "row")))
	}
	if runs < severalRuns {
		e.Caveats = append(e.Caveats, fmt.Sprintf("A side with %s cannot measure run-to-run noise, so alpha is not promised; that takes %d or more.", count(runs, "run"), severalRuns))
	}
	if !c.policy.Paired {
		e.Caveats = append(e.Caveats, "A baseline from another time cannot show how the machine has changed since; alpha holds only for runs from the same rounds.")
	}
	return e
}

// onThresholds reports whether the row has one bare figure a side.
func (p *pair) onThresholds() bool {
	return !p.measure.known() && len(p.measure.sides[before])+len(p.measure.sides[after]) == 2
}

// detectable is the least worsening that the row's keenest view would fail four times in five.
func (p *pair) detectable() float64 {
	limit, sign := math.Log1p(p.settings.threshold), 1.0
	if p.latest().Better == trace.Higher {
		limit, sign = -math.Log1p(-min(p.settings.threshold, 1-rounding)), -1
	}
	least := math.Inf(1)
	for _, v := range p.views {
		least = min(least, max(limit, v.margin)+power*v.estimate.Error())
	}
	return p.change(sign * least)
}

// account splits the change of the total's mean. It is nil unless all parts are in its unit.
func (c *comparison) account() *Account {
	operators := c.operators()
	if c.total == nil || !c.total.matched() || c.total.unlike || c.total.row.Delta == nil || len(operators) == 0 {
		return nil
	}
	a := &Account{Unit: c.total.row.Unit, Total: *c.total.row.Delta}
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

// advice says what to do, most useful first.
func (c *comparison) advice() []string {
	var advice []string
	with := func(test func(*Row) bool) []*pair { return filter(c.pairs, func(p *pair) bool { return test(p.row) }) }
	blamed := with(func(r *Row) bool {
		return r.Level == Fail && (r.Status == Regressed || r.Status == Added) && r.Kind != trace.Total && r.Kind != trace.Type && !r.OverBudget
	})
	types := with(func(r *Row) bool { return r.Level == Fail && r.Status == Regressed && r.Kind == trace.Type })
	overBudget := with(func(r *Row) bool { return r.OverBudget })
	const accept = "If it is intended, update the baseline."
	switch a := c.result.Account; {
	case len(blamed) > 0:
		advice = append(advice, fmt.Sprintf("Look at what changed in %s. %s", names(blamed), accept))
	case len(types) > 0:
		advice = append(advice, fmt.Sprintf("Many small slowdowns add up in %s: look for a change that they share. %s", names(types), accept))
	case c.total != nil && c.total.row.Level == Fail && c.total.row.Status == Regressed && !c.total.row.OverBudget:
		hint := "Profile both sides by operator to see where the time went."
		if a != nil && a.Remainder > a.Total/2 {
			hint = "The time was added outside the operators: look at the runtime, its threads and its copies."
		} else if a != nil {
			hint = "No one operator stands out: look for a change that they share."
		}
		advice = append(advice, hint+" "+accept)
	}
	if len(overBudget) > 0 {
		advice = append(advice, fmt.Sprintf("Bring %s back within budget, or change the budget in the config.", names(overBudget)))
	}
	if more := c.result.Evidence.MoreRuns; more > 0 {
		advice = append(advice, fmt.Sprintf("About %s a side should settle what is unsure; `optrace-gate run` takes them in turn.", count(more, "more run")))
	}
	if noisier := with(func(r *Row) bool { return r.Spread == Noisier && r.Level.Rank() >= Warn.Rank() && r.Kind != trace.Type }); len(noisier) > 0 && len(blamed) == 0 {
		advice = append(advice, fmt.Sprintf("The time of %s varies more than it did: look for other load on the device, or work that only some inferences do.", names(noisier)))
	}
	return advice
}
