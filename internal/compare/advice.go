package compare

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// advice says what to do, most useful first.
func (c *comparison) advice() []string {
	advice := []string{c.adviceOnRegression()}
	if over := c.rowsWhere(func(r *result.Row) bool { return r.OverBudget }); len(over) > 0 {
		advice = append(advice, fmt.Sprintf("Bring %s back within budget, or change the budget in the config.", names(over)))
	}
	if more := c.res.Evidence.MoreRuns; more > 0 && c.res.Verdict != result.Failed {
		advice = append(advice, fmt.Sprintf("About %s a side should settle what is unsure; `optrace-gate run` takes them in turn.", result.Count(more, "more run")))
	}
	noisier := c.rowsWhere(func(r *result.Row) bool {
		return r.Spread == result.Noisier && r.Level.Rank() >= result.Warn.Rank() && r.Kind != trace.Type
	})
	if len(noisier) > 0 && advice[0] == "" {
		advice = append(advice, fmt.Sprintf("There is more variation in %s: look for other load on the device, or work that only some inferences do.", names(noisier)))
	}
	return slices.DeleteFunc(advice, func(text string) bool { return text == "" })
}

func (c *comparison) rowsWhere(test func(*result.Row) bool) []*pair {
	return filter(c.pairs, func(p *pair) bool { return test(p.row) })
}

// adviceOnRegression points at the narrowest rows that are to blame, or is empty.
func (c *comparison) adviceOnRegression() string {
	blamed := func(kinds ...trace.Kind) []*pair {
		return c.rowsWhere(func(r *result.Row) bool {
			return (r.Status == result.Regressed || r.Status == result.Added) && r.Level == result.Level(c.res.Verdict) && !r.OverBudget && slices.Contains(kinds, r.Kind)
		})
	}
	if rows := blamed(trace.Operator, trace.Kernel, trace.Metric); len(rows) > 0 {
		return fmt.Sprintf("Look at what changed in %s.", names(rows))
	}
	if len(blamed(trace.Total)) > 0 {
		return c.adviceOnTotal()
	}
	if types := blamed(trace.Type); len(types) > 0 {
		return fmt.Sprintf("Many small slowdowns add up in %s: look for a change that they share.", names(types))
	}
	return ""
}

// adviceOnTotal is for a total that regressed with no operator to blame.
func (c *comparison) adviceOnTotal() string {
	account := c.res.Account
	if account == nil {
		return "Profile both sides by operator to see where the time went."
	}
	added := 0.0
	excused := filter(c.operators(), func(p *pair) bool { return (p.settings.ignore || p.settings.custom) && *p.row.Delta > 0 })
	for _, p := range excused {
		added += *p.row.Delta
	}
	switch {
	case len(excused) > 0 && added > account.Total/2:
		return fmt.Sprintf("The time was added in %s, which a rule excuses but the total still counts. Look there, or raise `total-threshold`.", names(excused))
	case account.Remainder > account.Total/2:
		return "The time was added outside the operators: look at the runtime, its threads and its copies."
	}
	return "No one operator stands out: look for a change that they share."
}
