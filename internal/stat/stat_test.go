package stat

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected values in this file were computed with SciPy, NumPy and Python's statistics module.

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-7*math.Abs(want) }

func TestDifferences(t *testing.T) {
	a, b := []float64{10.1, 9.8, 10.4, 15.0, 10.0}, []float64{11.9, 12.3, 12.0, 12.6, 18.5}
	shuffled := []float64{12.3, 11.9, 18.5, 12.6, 12.0}
	for _, c := range []struct {
		name                string
		got                 *Difference
		value, stdError, df float64
	}{
		{"Student", Unpaired(a, b, Prior{}), 2.4, 1.6069225245792034, 8},
		{"paired", Paired(a, shuffled, Prior{}), 2.4, 1.670628624201082, 4},
		{"one a side", Unpaired(a[:1], b[:1], Prior{Guess: 2}), 1.8, 2, 0},
		{"a floor", Unpaired(a, b, Prior{Floor: 10}), 2.4, 2, 8},
	} {
		if !near(c.got.Value, c.value) || !near(c.got.Error(), c.stdError) || c.got.DF != c.df {
			t.Errorf("%s: %v ± %v with %v degrees of freedom", c.name, c.got.Value, c.got.Error(), c.got.DF)
		}
	}
}

func TestARaisedValueNeverWeakensADifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 2000 {
		a, b := normals(random, 2+trial%9, 0), normals(random, 2+trial%9, 3)
		for _, test := range []func(a, b []float64, prior Prior) *Difference{Unpaired, Paired} {
			was := test(a, b, Prior{Guess: 1}).Lower(3)
			b[random.IntN(len(b))] += 20 * random.Float64()
			if now := test(a, b, Prior{Guess: 1}).Lower(3); was > 0 && now < was-1e-6 {
				t.Fatalf("trial %d: the lower end fell from %v to %v", trial, was, now)
			}
		}
	}
}

func normals(random *rand.Rand, n int, mean float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = mean + random.NormFloat64()
	}
	return values
}

func TestFigures(t *testing.T) {
	sorted := []float64{1, 2, 4, 8, 16, 32, 64, 128, 256, 1000}
	for name, c := range map[string][2]float64{
		"t, 1 degree":            {criticalT(1, 0.05), 6.313751514675044},
		"t, 4 degrees":           {criticalT(4, 0.0025), 5.597568367075459},
		"t, far out":             {criticalT(7.5, 1e-6), 13.052169759815303},
		"t, huge df":             {criticalT(1e6, 0.01), 2.3263516031208056},
		"t, tiny":                {criticalT(10, 0.4999), 0.0002569978066048638},
		"t, past the middle":     {criticalT(10, 0.9), 0},
		"normal":                 {criticalT(math.Inf(1), 0.001), 3.090232306167813},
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
		if got := criticals.T(6, alpha); got < criticalT(6, alpha) || got > criticalT(6, alpha/1.5) {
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
	for name, got := range map[string]float64{"median": MedianDeviation(values), "steps": StepDeviation(values), "IQR": IQRDeviation(Quantile(sorted, 0.25), Quantile(sorted, 0.75))} {
		if math.Abs(got-2) > 0.2 {
			t.Errorf("%s: %v, want about 2", name, got)
		}
	}
}

// Trying every cap is trying many tests, so the level is not that of Student's test by construction.
func TestTheCappedTestHoldsItsLevel(t *testing.T) {
	const trials, alpha = 40_000, 0.005
	random := rand.New(rand.NewPCG(1, 1))
	for name, test := range map[string]func(a, b []float64, prior Prior) *Difference{"unpaired": Unpaired, "paired": Paired} {
		for _, n := range []int{3, 5, 10} {
			alarms, criticals := 0, Criticals{}
			for range trials {
				if d := test(normals(random, n, 0), normals(random, n, 0), Prior{Guess: 1}); d.Exceeds(0, criticals.T(d.DF, alpha)) {
					alarms++
				}
			}
			if rate := float64(alarms) / trials; rate > 1.2*alpha {
				t.Errorf("%s, %d a side: %v at alpha %v", name, n, rate, alpha)
			}
		}
	}
}

func TestSortedAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, draw := range []func() float64{
		random.NormFloat64,
		func() float64 { return 7 },
		func() float64 { return float64(random.IntN(5)) },
		func() float64 { return 100 + random.Float64()*math.Pow(10, float64(random.IntN(40)-20)) },
		func() float64 { return []float64{math.Inf(-1), -1e300, 5e-324, 1, math.Inf(1)}[random.IntN(5)] },
	} {
		for _, n := range []int{0, 1, 127, 128, 1000, 5000} {
			values := make([]float64, n)
			for i := range values {
				values[i] = draw()
			}
			original := slices.Clone(values)
			if got := Sorted(values); !slices.Equal(got, slices.Sorted(slices.Values(original))) || !slices.Equal(values, original) {
				t.Errorf("%d values such as %v are sorted wrongly, or were changed", n, draw())
			}
		}
	}
}
