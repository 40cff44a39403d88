package stat

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Estimate is a difference between two groups with what is known of its error.
// Its squared standard error is Variance times Weight.
type Estimate struct {
	Value    float64
	Variance float64 // of one observation
	Weight   float64
	DF       float64 // degrees of freedom of Variance; +Inf where it is taken as known
}

// Error is the standard error.
func (e Estimate) Error() float64 { return math.Sqrt(e.Variance * e.Weight) }

// TrimmedDF is what remains of the degrees of freedom when only one end is trimmed. The theory is
// for large groups; without this, five values a side reject a third too often.
const TrimmedDF = 0.85

// Trimmed estimates b less a from the means of each group without its highest share, with the
// pooled winsorized variance of Yuen and Dixon's trimmed t-test. A share of 0 gives Student's.
func Trimmed(a, b []float64, share float64) Estimate {
	meanA, squaresA, keptA := trim(a, 0, int(share*float64(len(a))))
	meanB, squaresB, keptB := trim(b, 0, int(share*float64(len(b))))
	df := keptA + keptB - 2
	e := Estimate{Value: meanB - meanA, Variance: (squaresA + squaresB) / df, Weight: 1/keptA + 1/keptB, DF: df}
	if int(keptA+keptB) < len(a)+len(b) {
		e.DF *= TrimmedDF
	}
	return e
}

// TrimmedVariance is the variance that Trimmed takes from one group, which must keep two values.
func TrimmedVariance(values []float64, share float64) float64 {
	_, squares, kept := trim(values, 0, int(share*float64(len(values))))
	return squares / (kept - 1)
}

// Paired estimates b less a from the differences of the pairs, without a share at each end
// (Tukey and McLaughlin's trimmed t-test).
func Paired(a, b []float64, share float64) Estimate {
	cut := int(share * float64(len(a)))
	mean, squares, kept := trim(differences(a, b), cut, cut)
	return Estimate{Value: mean, Variance: squares / (kept - 1), Weight: 1 / kept, DF: kept - 1}
}

// trim returns the trimmed mean, the winsorized sum of squares and the number of values kept.
func trim(values []float64, low, high int) (mean, squares, kept float64) {
	sorted := Sorted(values)
	inner := sorted[low : len(sorted)-high]
	mean, _ = moments(inner)
	for i := range sorted {
		sorted[i] = min(max(sorted[i], inner[0]), inner[len(inner)-1])
	}
	_, squares = moments(sorted)
	return mean, squares, float64(len(inner))
}

func differences(a, b []float64) []float64 {
	out := make([]float64, len(a))
	for i := range out {
		out[i] = b[i] - a[i]
	}
	return out
}

// Adjusted estimates b less a at equal values of a covariate x: an analysis of covariance, with
// one slope that is fitted within the groups. Where x never varies there is nothing to fit.
func Adjusted(a, b, xa, xb []float64) Estimate {
	ga, gb := regress(a, xa), regress(b, xb)
	both := regression{y: gb.y - ga.y, x: gb.x - ga.x, yy: ga.yy + gb.yy, xy: ga.xy + gb.xy, xx: ga.xx + gb.xx}
	return both.atZero(1/float64(len(a))+1/float64(len(b)), float64(len(a)+len(b)-2))
}

// PairedAdjusted is Adjusted for pairs: the difference of a pair whose covariates are equal.
func PairedAdjusted(a, b, xa, xb []float64) Estimate {
	n := float64(len(a))
	return regress(differences(a, b), differences(xa, xb)).atZero(1/n, n-1)
}

// regression holds the means of y and x, and the sums of squares and products about them.
type regression struct{ y, x, yy, xy, xx float64 }

func regress(y, x []float64) (r regression) {
	r.y, r.yy = moments(y)
	r.x, r.xx = moments(x)
	for i := range y {
		r.xy += (y[i] - r.y) * (x[i] - r.x)
	}
	return r
}

// atZero follows the fitted line to x = 0.
func (r regression) atZero(weight, df float64) Estimate {
	const rounding = 1e-18
	if r.xx < rounding {
		return Estimate{Value: r.y, Variance: r.yy / df, Weight: weight, DF: df}
	}
	slope := r.xy / r.xx
	return Estimate{Value: r.y - slope*r.x, Variance: max(0, r.yy-slope*r.xy) / (df - 1), Weight: weight + r.x*r.x/r.xx, DF: df - 1}
}

// Prior is what many like rows say about the variance of one more.
type Prior struct{ Variance, DF float64 }

// FitPrior is Smyth's empirical Bayes fit (limma) to positive variances of df degrees of freedom
// each. The more the variances differ beyond chance, the fewer degrees of freedom the prior has;
// it never has more than there are variances.
func FitPrior(variances []float64, df float64) Prior {
	logs := make([]float64, len(variances))
	for i, v := range variances {
		logs[i] = math.Log(v)
	}
	mean, squares := moments(logs)
	n := float64(len(logs))
	beyondChance := squares/(n-1) - trigamma(df/2)
	low, high := 0.0, n
	for range 40 {
		if middle := (low + high) / 2; trigamma(middle/2) > beyondChance {
			low = middle
		} else {
			high = middle
		}
	}
	bias := func(df float64) float64 { return mathext.Digamma(df/2) - math.Log(df/2) }
	return Prior{Variance: math.Exp(mean - bias(df) + bias(high)), DF: high}
}

func trigamma(x float64) float64 { return mathext.Zeta(2, x) }

// Moderate adds a prior's knowledge to the estimate. It never lowers the variance: a row that
// looks noisier than the others usually is.
func (e Estimate) Moderate(prior Prior) Estimate {
	e.Variance = max(e.Variance, (e.DF*e.Variance+prior.DF*prior.Variance)/(e.DF+prior.DF))
	e.DF += prior.DF
	return e
}
