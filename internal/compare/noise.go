package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Noise is how much the rows of an unchanged model vary.
type Noise struct {
	Rows []*RowNoise // the rows that can fail a build, the total first; no sums and no sizes

	comparison *comparison
}

// RowNoise holds a row's standard deviations, as fractions of its time. A nil one is unknown.
type RowNoise struct {
	result.Label
	Share           *float64
	Typical         bool     // it is an operator, kernel or metric above the floors
	Within          *float64 // from one inference to the next
	Between         *float64 // of the typical time, from one run to the next
	BetweenAdjusted *float64 // Between, with the machine's speed taken out
}

// MinNoiseRuns is how many runs it takes to measure the noise between them.
const MinNoiseRuns = estimate.SeveralRuns

// AmongCases returns the policy for one of n cases, which share its false-alarm rate.
func (p Policy) AmongCases(n int) Policy {
	if n > 1 {
		p.cases = n
	}
	return p
}

// MeasureNoise measures the noise in the warm runs of one unchanged case.
func MeasureNoise(runs []*trace.Run, policy Policy) (*Noise, error) {
	if len(runs) < MinNoiseRuns {
		return nil, &diag.Error{Cause: "too few runs to measure the noise between them", Cure: "record more runs"}
	}
	// Comparing the runs with themselves gives a shift of 0, and tests whose variance is that of the
	// runs.
	policy.Paired = false
	c, err := analyze(match.Sides{runs, runs}, policy)
	if err != nil {
		return nil, err
	}
	c.rows = slice.Where(c.rows, func(r *row) bool { return r.Measure() != trace.Bytes }) // a size has no noise
	noise := &Noise{comparison: c}
	for _, r := range slice.Where(c.rows, func(r *row) bool { return r.isJudged() && !r.Scope().IsSum() }) {
		est := r.estimate
		row := &RowNoise{Label: r.described.Label, Share: r.described.Baseline.Share, Typical: r.isTypical(), Within: est.Jitter}
		if est.Runs >= estimate.SeveralRuns {
			row.Between, row.BetweenAdjusted = &est.Between, est.BetweenAdjusted
		}
		noise.Rows = append(noise.Rows, row)
	}
	return noise, nil
}

// Detectable estimates the smallest regression that would fail four times in five with this many runs
// per side: for the typical operator, and for the total. Either is nil if there is no such row.
func (n *Noise) Detectable(runs int) (operator, total *float64) { return n.comparison.detectable(runs) }
