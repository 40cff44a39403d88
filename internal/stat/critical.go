package stat

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// criticalT returns the value that Student's t exceeds with probability alpha, or 0 if alpha is 0.5 or
// more.
func criticalT(df, alpha float64) float64 {
	if alpha >= 0.5 {
		return 0
	}
	if math.IsInf(df, 1) {
		return -mathext.NormalQuantile(alpha)
	}
	x := mathext.InvRegIncBeta(df/2, 0.5, 2*alpha)
	return math.Sqrt(df * (1 - x) / x)
}

// Criticals remembers values of criticalT, which is too slow to call for each of 100,000 rows.
type Criticals map[[2]float64]float64

// T is criticalT with df rounded down to a whole number and alpha to two significant bits. Both
// err on the safe side.
func (c Criticals) T(df, alpha float64) float64 {
	fraction, exponent := math.Frexp(alpha)
	key := [2]float64{math.Floor(df), math.Ldexp(math.Floor(fraction*4)/4, exponent)}
	t, known := c[key]
	if !known {
		t = criticalT(key[0], key[1])
		c[key] = t
	}
	return t
}
