package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// hasCeiling reports whether a row is a whole thing that users wait for, and not a part of one.
func (c *comparison) hasCeiling(r *row) bool {
	return !c.Model() || r.Scope() == trace.Total || r.Scope() == trace.Metric && r.Latest().Of == ""
}

// floor is the least difference that counts, in the unit that the row is judged in, and what sets it.
func (r *row) floor() (float64, result.Reason) {
	floor, reason := r.estimate.Resolution, result.BelowResolution
	if minDelta := r.minDelta(); minDelta > floor {
		floor, reason = minDelta, result.BelowMinDelta
	}
	if minShare := r.rule.minShare * r.estimate.ModelSize; minShare > floor {
		floor, reason = minShare, result.BelowMinShare
	}
	return floor, reason
}

// minDelta is 0 for a row that has no time to hold against the setting.
func (r *row) minDelta() float64 {
	if r.described.Unit != trace.Microseconds {
		return 0
	}
	return r.rule.minDelta / r.scale()
}

// limit is the shift above which a view is over both the threshold and the floor.
func (r *row) limit(v estimate.View) float64 { return r.limitOf(v, !r.isRate()) }

// gainLimit is the same for a shift the other way.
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
