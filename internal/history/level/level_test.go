package level

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// synthetic returns a series of the given levels with noise.
func synthetic(n int, level, noise func(i int) float64) Series {
	s := Series{Logs: make([]float64, n), At: make([]int32, n)}
	for i := range n {
		s.Logs[i], s.At[i] = level(i)+noise(i), int32(i)
	}
	return s
}

func normal(random *rand.Rand, deviation float64) func(int) float64 {
	return func(int) float64 { return deviation * random.NormFloat64() }
}

// stairs is a level that rises by 0.25 at each of the points, or falls at a negative one.
func stairs(at ...int) func(int) float64 {
	return func(i int) (level float64) {
		for _, point := range at {
			if i >= max(point, -point) {
				level += math.Copysign(0.25, float64(point))
			}
		}
		return level
	}
}

func stepsOf(fit Fit) (at []int) {
	for i := 1; i < len(fit); i++ {
		if fit[i].Sudden && math.Abs(fit[i].First-fit[i-1].Last()) > math.Log(1.1) {
			at = append(at, fit[i].Start)
		}
	}
	return at
}

func TestFindsSteps(t *testing.T) {
	for name, c := range map[string]struct {
		n     int
		level func(int) float64
		want  []int
	}{
		"none":                   {30, stairs(), nil},
		"one point":              {1, stairs(), nil},
		"in the middle":          {30, stairs(15), []int{15}},
		"downwards":              {30, stairs(-9), []int{9}},
		"in ten points":          {10, stairs(6), []int{6}},
		"on the newest point":    {12, stairs(11), []int{11}},
		"on successive points":   {30, stairs(20, 21), []int{20, 21}},
		"reverted later":         {40, stairs(10, -25), []int{10, 25}},
		"a spike is none":        {30, stairs(12, -13), nil},
		"on the second point":    {30, stairs(-1), []int{1}},
		"beside a spike":         {30, stairs(12, -13, 15), []int{15}},
		"a ramp is none":         {40, func(i int) float64 { return 0.02 * float64(i) }, nil},
		"on top of a ramp":       {40, func(i int) float64 { return 0.01*float64(i) + stairs(22)(i) }, []int{22}},
		"far into a long series": {5000, stairs(700, -4321), []int{700, 4321}},
	} {
		series := synthetic(c.n, c.level, normal(rand.New(rand.NewPCG(1, 1)), 0.01))
		if got := stepsOf(Find([]Series{series}, 0.01)[0]); !slices.Equal(got, c.want) {
			t.Errorf("%s: steps at %v, want %v", name, got, c.want)
		}
	}
}

func TestFollowsARampAfterALevel(t *testing.T) {
	series := synthetic(40, func(i int) float64 { return 0.01 * float64(max(0, i-20)) }, normal(rand.New(rand.NewPCG(1, 1)), 0.004))
	fit := Find([]Series{series}, 0.01)[0]
	if len(fit) != 2 || fit[0].Slope != 0 || math.Abs(fit[1].Slope-0.01) > 0.001 || math.Abs(fit[1].Last()-fit[0].First-0.19) > 0.01 {
		t.Errorf("the fit is %+v", fit)
	}
}

// The figures in docs/reference/history.md come from -v.
func TestUnchangedHistoriesSeldomStep(t *testing.T) {
	const commits, operators, trials = 30, 500, 100
	for name, noise := range map[string]func(random *rand.Rand, operator int) float64{
		"2%":  func(r *rand.Rand, _ int) float64 { return 0.02 * r.NormFloat64() },
		"10%": func(r *rand.Rand, _ int) float64 { return 0.1 * r.NormFloat64() },
		"0.5 to 15%": func(r *rand.Rand, i int) float64 {
			return (0.005 + 0.145*math.Pow(float64(i)/operators, 4)) * r.NormFloat64()
		},
		"spikes": func(r *rand.Rand, _ int) float64 {
			if r.Float64() < 0.03 {
				return 0.2 + 0.6*r.Float64()
			}
			return 0.02 * r.NormFloat64()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, wrong := rand.New(rand.NewPCG(1, 1)), 0
			for range trials {
				all := make([]Series, operators)
				for i := range all {
					all[i] = synthetic(commits, stairs(), func(int) float64 { return noise(random, i) })
				}
				if slices.ContainsFunc(Find(all, 0.01), func(fit Fit) bool { return len(stepsOf(fit)) > 0 }) {
					wrong++
				}
			}
			if t.Logf("%d of %d histories have a false step", wrong, trials); wrong > trials/20 {
				t.Error("that is more than 1 in 20")
			}
		})
	}
}
