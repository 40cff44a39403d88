package calibrate

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Splits is how a config judged the unchanged runs against each other, with one number of runs a side.
type Splits struct {
	RunsASide int `json:"runs_a_side"`
	Tried     int `json:"tried"`
	Failed    int `json:"failed"`
	Warned    int `json:"warned"`
	Red       int `json:"red"` // those that would have exited 1
}

// Culprit is a row, or a kind of finding, that turned splits red.
type Culprit struct {
	Name string `json:"name"`
	Red  int    `json:"red"`
}

// split is two sets of runs, by index, that have none in common.
type split struct{ baseline, current []int }

// The splits of one size that are tried. Large traces get fewer, so that it takes seconds.
const (
	mostSplits   = 100
	fewestSplits = 10
	sampleBudget = 100e6 // samples compared, over the splits of one size
)

// splitSizes lists the numbers of runs a side that n runs can be split into.
func splitSizes(n int) []int {
	sizes := slices.DeleteFunc(slices.Clone(runsASide), func(size int) bool { return 2*size > n })
	if half := n / 2; half > slices.Max(sizes) && half < slices.Max(runsASide) {
		sizes = append(sizes, half)
	}
	return sizes
}

// drawSplits returns different splits of n runs, as many as there are up to limit, and the same
// ones every time. Each is also a split the other way round, as only one way can be slower.
func drawSplits(n, size, limit int) []split {
	possible := 1.0
	for i := range size {
		possible *= float64((n-2*i)*(n-2*i-1)) / float64((i+1)*(i+1))
	}
	random, seen := rand.New(rand.NewPCG(1, uint64(size))), map[string]bool{}
	var splits []split
	for float64(len(splits)) < min(possible-0.5, float64(limit)) {
		order := random.Perm(n)
		a, b := slices.Sorted(slices.Values(order[:size])), slices.Sorted(slices.Values(order[size:2*size]))
		if !seen[fmt.Sprint(a, b)] {
			seen[fmt.Sprint(a, b)], seen[fmt.Sprint(b, a)] = true, true
			splits = append(splits, split{a, b}, split{b, a})
		}
	}
	return splits
}

func affordableSplits(run *trace.Run, size int) int {
	samples := 0
	for _, row := range run.Rows {
		samples += 50 + len(row.Value.Samples) + len(row.Cycles.Samples) // a row costs something even with none
	}
	return min(mostSplits, max(fewestSplits, sampleBudget/(2*size*samples)))
}

func pick(runs []*trace.Run, indices []int) []*trace.Run {
	picked := make([]*trace.Run, len(indices))
	for i, index := range indices {
		picked[i] = runs[index]
	}
	return picked
}

// trySplits judges the runs against each other, and lists what turned them red, most often first.
func trySplits(runs []*trace.Run, options Options) ([]Splits, []Culprit, error) {
	var all []Splits
	blame := map[string]int{}
	for _, size := range splitSizes(len(runs)) {
		count := Splits{RunsASide: size}
		for _, s := range drawSplits(len(runs), size, affordableSplits(runs[0], size)) {
			res, err := compare.Compare(pick(runs, s.baseline), pick(runs, s.current), options.Policy)
			if err != nil {
				return nil, nil, err
			}
			count.add(res.Verdict, options)
			for name := range culprits(res, options) {
				blame[name]++
			}
		}
		all = append(all, count)
	}
	var worst []Culprit
	for _, name := range slices.Sorted(maps.Keys(blame)) {
		worst = append(worst, Culprit{name, blame[name]})
	}
	slices.SortStableFunc(worst, func(a, b Culprit) int { return cmp.Compare(b.Red, a.Red) })
	return all, worst, nil
}

func (s *Splits) add(verdict result.Verdict, options Options) {
	s.Tried++
	switch verdict {
	case result.Failed:
		s.Failed++
	case result.Warned:
		s.Warned++
	}
	if s.Red = s.Failed; options.WarnIsRed {
		s.Red += s.Warned
	}
}

func culprits(res *result.Result, options Options) map[string]bool {
	isRed := func(level result.Level) bool {
		return level == result.Fail || level == result.Warn && options.WarnIsRed
	}
	names := map[string]bool{}
	for _, row := range res.Rows {
		if isRed(row.Level) && row.Kind != trace.Type { // a type only sums its operators
			names[row.ID] = true
		}
	}
	for _, finding := range res.Findings {
		if isRed(finding.Level) {
			names["finding:"+string(finding.Kind)] = true
		}
	}
	return names
}

// Halves is the later half of the runs judged against the earlier half. Shuffled splits hide a
// machine that drifts, which a stored baseline would suffer from.
type Halves struct {
	Verdict     result.Verdict `json:"verdict"`
	TotalChange *float64       `json:"total_change,omitempty"`
}

func tryHalves(runs []*trace.Run, policy compare.Policy) (Halves, error) {
	res, err := compare.Compare(runs[:len(runs)/2], runs[len(runs)/2:], policy)
	if err != nil {
		return Halves{}, err
	}
	halves := Halves{Verdict: res.Verdict}
	if total := res.Total(); total != nil {
		halves.TotalChange = total.Change
	}
	return halves, nil
}
