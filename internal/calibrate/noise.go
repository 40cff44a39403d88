package calibrate

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// residual returns the noise between runs that remains after a comparison has corrected for the
// machine's speed, or 0 if it is unknown.
func residual(n *result.NoiseLevels) float64 {
	if n == nil {
		return 0
	}
	return *cmp.Or(n.BetweenAdjusted, n.Between, new(0.0))
}

// measureNoise fills in the noise figures. It leaves out the operators below min-share or min-delta:
// they are the noisiest, but can never fail the gate.
func measureNoise(c *result.Calibration, runs []*trace.Run, policy compare.Policy) error {
	measured, err := compare.MeasureNoise(runs, policy)
	if err != nil {
		return err
	}
	c.Rows = []*result.RowNoise{}
	for _, row := range measured.Rows {
		noise := result.NoiseLevels{Within: row.Within, Between: row.Between, BetweenAdjusted: row.BetweenAdjusted}
		if row.Kind == trace.Total {
			c.Total = &noise
		} else if row.Typical {
			c.Rows = append(c.Rows, &result.RowNoise{Label: row.Label, Share: row.Share, NoiseLevels: noise})
		}
	}
	slices.SortStableFunc(c.Rows, func(a, b *result.RowNoise) int {
		return cmp.Compare(residual(&b.NoiseLevels), residual(&a.NoiseLevels))
	})
	if len(c.Rows) > 0 {
		c.Operator = &result.NoiseLevels{
			Within:          median(c.Rows, func(row *result.RowNoise) *float64 { return row.Within }),
			Between:         median(c.Rows, func(row *result.RowNoise) *float64 { return row.Between }),
			BetweenAdjusted: median(c.Rows, func(row *result.RowNoise) *float64 { return row.BetweenAdjusted }),
		}
	}
	c.Detectable = detectable(measured)
	return nil
}

// detectable returns the smallest detectable slowdown for each of runsPerSide. The figure for fewer runs
// is never below that for more: a single run can fail on a smaller change than three runs do, but
// only because its false-alarm rate is not controlled.
func detectable(measured *compare.Noise) []result.Detectable {
	all := make([]result.Detectable, len(runsPerSide))
	var withMoreRuns result.Detectable
	for i, n := range slices.Backward(runsPerSide) {
		operator, total := measured.Detectable(n)
		all[i] = result.Detectable{RunsPerSide: n, Operator: atLeast(operator, withMoreRuns.Operator), Total: atLeast(total, withMoreRuns.Total)}
		withMoreRuns = all[i]
	}
	return all
}

func atLeast(value, floor *float64) *float64 {
	if value == nil || floor == nil {
		return value
	}
	return new(max(*value, *floor))
}

// median returns the median of a figure over the rows that have it, or nil if none has.
func median(rows []*result.RowNoise, figure func(*result.RowNoise) *float64) *float64 {
	var known []float64
	for _, row := range rows {
		if value := figure(row); value != nil {
			known = append(known, *value)
		}
	}
	if len(known) == 0 {
		return nil
	}
	return new(stat.Median(known))
}
