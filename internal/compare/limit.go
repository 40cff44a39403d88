package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// hasCeiling reports whether --ceiling applies to a row: to a total, a benchmark or a metric of the
// whole model, but not to a part of a model.
func (c *comparison) hasCeiling(r *row) bool {
	return !c.IsModel() || r.Scope() == trace.Total || r.Scope() == trace.Metric && r.Latest().Of == ""
}

// minGrowth is the smallest change of a size that counts, in bytes.
const minGrowth = 1 << 20

// floor returns the smallest difference that counts, in the unit that the row is judged in, and the
// setting that it comes from.
func (r *row) floor() (float64, result.Reason) {
	floor, reason := r.estimate.Resolution, result.BelowResolution
	if r.Measure() == trace.Bytes && r.Scope() == trace.Metric {
		return minGrowth, result.BelowMinSize
	}
	if minDelta := r.minDelta(); minDelta > floor {
		floor, reason = minDelta, result.BelowMinDelta
	}
	if minShare := r.rule.minShare * r.estimate.ModelSize; minShare > floor {
		floor, reason = minShare, result.BelowMinShare
	}
	return floor, reason
}

// minDelta returns min-delta in the unit that the row is judged in, or 0 if the row is not a time.
func (r *row) minDelta() float64 {
	if r.described.Unit != trace.Microseconds {
		return 0
	}
	return r.rule.minDelta / r.scale()
}

// limit is the shift above which a view is over both the threshold and the floor.
func (r *row) limit(v estimate.View) float64 { return r.limitOf(v, !r.isRate()) }

// gainLimit is the same limit for an improvement.
func (r *row) gainLimit(v estimate.View) float64 { return r.limitOf(v, r.isRate()) }

func (r *row) limitOf(v estimate.View, rises bool) float64 {
	fraction := r.rule.threshold
	if floor, _ := r.floor(); v.Baseline > 0 {
		fraction = max(fraction, floor/v.Baseline)
	} else if v.Current <= floor {
		return math.Inf(1)
	}
	if rises {
		return math.Log1p(fraction) + rounding
	}
	return -math.Log1p(-min(1, fraction)) + rounding
}

func (r *row) exceeds(v estimate.View) bool { return v.Shift > r.limit(v) }

func (r *row) ceiling(v estimate.View) float64 {
	return max(r.limit(v), math.Log1p(r.rule.ceiling)+rounding)
}
