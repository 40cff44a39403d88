package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// allocateAlpha divides the error rate among the rows, so that it holds for all together (weighted
// Bonferroni). The total, which has no peers to lean on, gets two thirds. The other rows share the
// rest, half in equal parts and half by their time. An operator whose work changed is no chance
// pick among many, so it gets the whole.
func (c *comparison) allocateAlpha() {
	alpha := c.policy.Alpha
	if rounds := len(c.Sides[after]); c.policy.Paired && rounds >= estimate.SeveralRuns {
		alpha *= alphaSpending(rounds)
	}
	// So few runs cannot hold any error rate, and tests that strict would miss much of what they can see.
	if c.Model() && min(len(c.Sides[before]), len(c.Sides[after])) < estimate.SeveralRuns {
		const times, most = 4, 0.1
		alpha = max(alpha, min(times*alpha, most))
	}
	left := alpha
	if c.totalIsCompared() {
		c.total.alpha, left = alpha*2/3, alpha/3
	}
	rest := slice.Where(c.rows, func(r *row) bool { return r.estimate != nil && r != c.total })
	weights, sum := make([]float64, len(rest)), 0.0
	for i, r := range rest {
		weights[i] = 1 / float64(len(rest))
		if share := r.described.Baseline.Share; share != nil && r.IsPart() {
			weights[i] += *share
		}
		sum += weights[i]
	}
	for i, r := range rest {
		if r.alpha = left * weights[i] / sum; c.diffs[r.Scope()].WorkChanged[r.Pair] {
			r.alpha = alpha
		}
	}
}

// critical is what each test of a row must pass, at so many times the row's alpha.
func (c *comparison) critical(r *row, times float64) estimate.Critical {
	tests := 0.0
	for _, v := range r.estimate.Views {
		if v.Weight == estimate.Proof {
			tests++
		}
	}
	return func(df float64) float64 { return c.criticals.T(df, times*r.alpha/max(1, tests)) }
}

// alphaSpending is the share of alpha that a paired comparison of so many rounds may use. Over 3, 5,
// 7... rounds, or 4, 6, 8..., the shares add up to 1, so looking again after every two rounds
// holds alpha, and the verdict depends on the traces alone.
func alphaSpending(rounds int) float64 {
	look := float64((rounds - 1) / 2)
	if look <= 2 {
		return 0.25
	}
	return 1 / (look * (look - 1))
}
