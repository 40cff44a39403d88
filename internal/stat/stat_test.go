package stat

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The expected values in this file were computed with SciPy and NumPy.

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-7*math.Abs(want) }

func TestEstimates(t *testing.T) {
	a, b := []float64{10.1, 9.8, 10.4, 15.0, 10.0}, []float64{11.9, 12.3, 12.0, 12.6, 18.5}
	xa, xb := []float64{1.0, 0.9, 1.2, 3.1, 1.1}, []float64{0.9, 1.2, 1.0, 1.3, 3.6}
	flat := make([]float64, 5)
	for _, c := range []struct {
		name                string
		got                 Estimate
		value, stdError, df float64
	}{
		{"Student", Trimmed(a, b, 0), 2.4, 1.6069225245792034, 8},
		{"trimmed", Trimmed(a, b, 0.4), 2.1, 0.19148542155126758, 4 * TrimmedDF},
		{"paired", Paired(a, b, 0), 2.4, 1.7501428513124293, 4},
		{"paired and trimmed", Paired(a, b, 0.2), 1.9666666666666668, 0.3785938897200183, 2},
		{"adjusted", Adjusted(a, b, xa, xb), 2.055723684210557, 0.09877821203221848, 7},
		{"adjusted for a constant", Adjusted(a, b, flat, flat), 2.4, 1.6069225245792034, 8},
		{"paired and adjusted", PairedAdjusted(a, b, xa, xb), 2.0454469156525388, 0.09172512336527876, 3},
	} {
		if !near(c.got.Value, c.value) || !near(c.got.Error(), c.stdError) || c.got.DF != c.df {
			t.Errorf("%s: %v ± %v with %v degrees of freedom", c.name, c.got.Value, c.got.Error(), c.got.DF)
		}
	}
}

func TestFigures(t *testing.T) {
	sorted := []float64{1, 2, 4, 8, 16, 32, 64, 128, 256, 1000}
	prior := FitPrior([]float64{1, 2, 0.5, 8, 0.2, 1.5, 3, 0.9, 20, 0.1}, 6)
	for name, c := range map[string][2]float64{
		"t, 1 degree":            {CriticalT(1, 0.05), 6.313751514675044},
		"t, 4 degrees":           {CriticalT(4, 0.0025), 5.597568367075459},
		"t, far out":             {CriticalT(7.5, 1e-6), 13.052169759815303},
		"t, huge df":             {CriticalT(1e6, 0.01), 2.3263516031208056},
		"t, tiny":                {CriticalT(10, 0.4999), 0.0002569978066048638},
		"t, past the middle":     {CriticalT(10, 0.9), 0},
		"normal":                 {CriticalT(math.Inf(1), 0.001), 3.090232306167813},
		"F":                      {TailF(4, 18.9, 18.9), 0.002068169602552492},
		"F, unequal":             {TailF(1.5, 3, 40), 0.2292372559315307},
		"prior variance":         {prior.Variance, 0.7608894150137792},
		"prior degrees":          {prior.DF, 1.673207501084919},
		"quartile":               {Quantile(sorted, 0.25), 5},
		"fair quartile":          {FairQuantile(sorted, 0.25), 3.5},
		"fair quantile, clamped": {FairQuantile(sorted, 0.01), 1},
		"95th percentile":        {Quantile(sorted, 0.95), 665.2},
		"trimmed deviation":      {TrimmedDeviation(sorted), 88.5336901168944},
		"the same of five":       {TrimmedDeviation(sorted[:5]), 3.095695936834452},
	} {
		if !near(c[0], c[1]) {
			t.Errorf("%s: %v, want %v", name, c[0], c[1])
		}
	}
}

func TestRememberedCriticalValuesErrOnTheSafeSide(t *testing.T) {
	criticals := Criticals{}
	for alpha := 1e-7; alpha < 0.4; alpha *= 1.3 {
		if got := criticals.T(6, alpha); got < CriticalT(6, alpha) || got > CriticalT(6, alpha/1.5) {
			t.Errorf("alpha %v: %v", alpha, got)
		}
	}
}

func TestRobustDeviationsOfNormalSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 1000)
	for i := range values {
		values[i] = 2 * random.NormFloat64()
	}
	sorted := Sorted(values)
	for name, got := range map[string]float64{"Qn": Qn(values), "steps": StepDeviation(values), "IQR": IQRDeviation(Quantile(sorted, 0.25), Quantile(sorted, 0.75))} {
		if math.Abs(got-2) > 0.2 {
			t.Errorf("%s: %v, want about 2", name, got)
		}
	}
}

// Trimming one end of five values is far from the asymptotic case that the test is derived for.
func TestTheTrimmedTestHoldsItsLevel(t *testing.T) {
	const trials, alpha = 100_000, 0.005
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{5, 10} {
		a, b := make([]float64, n), make([]float64, n)
		critical, alarms := CriticalT(Trimmed(a, b, 0.4).DF, alpha), 0
		for range trials {
			for i := range a {
				a[i], b[i] = random.NormFloat64(), random.NormFloat64()
			}
			if e := Trimmed(a, b, 0.4); e.Value > critical*e.Error() {
				alarms++
			}
		}
		if rate := float64(alarms) / trials; rate > 1.1*alpha {
			t.Errorf("%d a side: %v at alpha %v", n, rate, alpha)
		}
	}
}
