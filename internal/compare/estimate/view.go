package estimate

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// Weight says how strong a conclusion a view can support.
type Weight int

// The weights.
const (
	CanFail  Weight = iota // it can prove a regression
	CanWarn                // it can warn, but the machine or one odd run could have caused it
	ShowOnly               // its figures can be shown, but the verdict rests on another view
)

// View is one way to compare a row's two sides.
type View struct {
	Statistic         result.Statistic
	Adjusted          result.Adjustment
	Baseline, Current float64 // in the row's unit
	Shift             float64 // the logarithm of their ratio; above 0 is worse
	// Bound is the part of the shift that the machine cannot explain. It is infinite if the shift is
	// already adjusted for the machine.
	Bound  float64
	Weight Weight

	test    *stat.Difference // nil where the data has no variance
	df      float64
	scatter float64 // the deviation of the baseline's runs
}

// Critical gives the number of standard errors that a test of df degrees of freedom must pass.
type Critical func(df float64) float64

// Tested reports whether anything is known of the view's noise.
func (v View) Tested() bool { return v.test != nil }

// Worse reports whether the shift is above limit, and beyond both the noise and the machine.
func (v View) Worse(limit float64, critical Critical) bool {
	return v.Shift > limit && v.Bound > limit && (v.test == nil || v.test.Exceeds(limit, critical(v.df)))
}

// Better reports whether the shift is below -limit, and beyond the noise.
func (v View) Better(limit float64, critical Critical) bool {
	return v.Shift < -limit && (v.test == nil || -v.Shift > critical(v.df)*v.test.Error())
}

// Interval is the range of shifts that a tested view cannot rule out.
func (v View) Interval(critical Critical) (low, high float64) {
	errors := critical(v.df)
	return v.test.Lower(errors), v.Shift + errors*v.test.Error()
}

// deviation is the noise of one run in this view.
func (v View) deviation() float64 {
	if v.test == nil {
		return 0
	}
	return math.Sqrt(v.test.Variance())
}

// Detectable is the smallest shift that the view would find worse than limit four times in five. runs
// is the number of runs per side, or 0 for the actual number.
func (v View) Detectable(limit float64, runs int, critical Critical) float64 {
	const fourInFive = 0.84 // standard errors
	if v.test == nil {
		return limit
	}
	stdError, df := v.test.Error(), v.df
	if runs > 0 {
		stdError, df = v.deviation()*math.Sqrt(2/float64(runs)), max(1, df-v.test.DF+float64(2*runs-2))
	}
	return max(limit, critical(df)*stdError) + fourInFive*stdError
}
