package stat

import "math"

// Prior is what is known of an observation's variance besides the observations themselves.
type Prior struct {
	Guess float64 // counts as one more observation, and never lowers the variance
	Floor float64 // the variance is at least this
}

// Difference is a t-test of whether a second group's mean is above the first's.
//
// The usual test is not monotone: raising one value of the second group raises the variance too,
// and can turn a significant difference into one that is not. This one also tries the second group
// with its values capped at any height, and keeps the strongest evidence.
type Difference struct {
	Value float64 // the second mean less the first
	DF    float64 // degrees of freedom of the observations

	values  []float64 // the second group less the first mean, sorted
	squares float64   // of the first group about its mean
	weight  float64   // the squared standard error, as a multiple of one observation's variance
	prior   Prior
}

// Unpaired compares two groups with a pooled variance, as Student's test does.
func Unpaired(a, b []float64, prior Prior) *Difference {
	mean, squares := Mean(a), Variance(a)*float64(len(a)-1)
	values := Sorted(b)
	for i := range values {
		values[i] -= mean
	}
	weight := 1/float64(len(a)) + 1/float64(len(b))
	return &Difference{Mean(values), float64(len(a) + len(b) - 2), values, squares, weight, prior}
}

// Paired compares two groups by the differences of their pairs. The highest and the lowest eighth
// of those are winsorized, as in Tukey and McLaughlin's test, so that one odd pair cannot hide the rest.
func Paired(a, b []float64, prior Prior) *Difference {
	n, cut := len(a), len(a)/8
	values := make([]float64, n)
	for i := range values {
		values[i] = b[i] - a[i]
	}
	values = Sorted(values)
	for i := range cut {
		values[i], values[n-1-i] = values[cut], values[n-1-cut]
	}
	kept := float64(n - 2*cut)
	return &Difference{Mean(values), kept - 1, values, 0, 1 / kept, prior}
}

// Variance is that of one observation.
func (d *Difference) Variance() float64 {
	_, variance := d.capped(math.Inf(1))
	return variance
}

// Error is the standard error of Value.
func (d *Difference) Error() float64 { return math.Sqrt(d.Variance() * d.weight) }

// Exceeds reports whether the difference is above limit, and also above 0 by the given number of
// standard errors.
func (d *Difference) Exceeds(limit, errors float64) bool {
	return d.Value > limit && d.strongest(limit, errors) > 0
}

// Lower is the lower confidence bound of the difference, at the given number of standard errors.
func (d *Difference) Lower(errors float64) float64 { return d.strongest(0, errors) }

// strongest returns the largest margin, over all caps, by which the difference exceeds both limit and
// its standard errors. The margin has a single peak as the cap rises, so a ternary search finds it.
func (d *Difference) strongest(limit, errors float64) float64 {
	clearance := func(ceiling float64) float64 {
		mean, variance := d.capped(ceiling)
		return mean - max(limit, errors*math.Sqrt(variance*d.weight))
	}
	low, high := d.values[0], d.values[len(d.values)-1]
	uncapped := clearance(high)
	for high-low > 1e-9 {
		if third := (high - low) / 3; clearance(low+third) < clearance(high-third) {
			low += third
		} else {
			high -= third
		}
	}
	return max(uncapped, clearance(low))
}

// capped returns the difference and an observation's variance with no value above ceiling.
func (d *Difference) capped(ceiling float64) (mean, variance float64) {
	for _, v := range d.values {
		mean += min(v, ceiling)
	}
	mean /= float64(len(d.values))
	squares := d.squares
	for _, v := range d.values {
		squares += (min(v, ceiling) - mean) * (min(v, ceiling) - mean)
	}
	return mean, max(squares/max(1, d.DF), (squares+d.prior.Guess)/(d.DF+1), d.prior.Floor)
}
