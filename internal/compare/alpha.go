package compare

// shareAlpha divides the error rate among the rows, so that it holds for all together (weighted
// Bonferroni). The total, which has no peers to lean on, gets two thirds. The other rows share the
// rest, half in equal parts and half by their time.
func (c *comparison) shareAlpha() {
	alpha := c.policy.Alpha
	if rounds := len(c.runs[after]); c.policy.Paired && rounds >= severalRuns {
		alpha *= spending(rounds)
	}
	if c.total != nil && c.total.measure != nil {
		c.total.alpha, alpha = alpha*2/3, alpha/3
	}
	rest := filter(c.pairs, func(p *pair) bool { return p.measure != nil && p != c.total })
	weights, sum := make([]float64, len(rest)), 0.0
	for i, p := range rest {
		weights[i] = 1 / float64(len(rest))
		if share := p.row.Baseline.Share; share != nil && p.isPart() {
			weights[i] += *share
		}
		sum += weights[i]
	}
	for i, p := range rest {
		p.alpha = alpha * weights[i] / sum
	}
}

// spending is the share of alpha that a paired comparison of so many rounds may use. Over 3, 5,
// 7... rounds, or 4, 6, 8..., the shares add up to 1, so looking again after every two rounds
// holds alpha, and the verdict depends on the traces alone.
func spending(rounds int) float64 {
	look := float64((rounds - 1) / 2)
	if look <= 2 {
		return 0.25
	}
	return 1 / (look * (look - 1))
}
