package calibrate

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// split is two disjoint sets of rounds, given by index.
type split struct{ baseline, current []int }

// How many splits of each size are tried. Large traces get fewer, so that calibrating takes seconds.
const (
	maxSplits    = 100
	minSplits    = 10
	sampleBudget = 100e6 // samples compared, over the splits of one size
)

// splitSizes lists the numbers of runs a side that n runs can be split into.
func splitSizes(n int) []int {
	sizes := slices.DeleteFunc(slices.Clone(runsPerSide), func(size int) bool { return 2*size > n })
	if half := n / 2; half > slices.Max(sizes) && half < slices.Max(runsPerSide) {
		sizes = append(sizes, half)
	}
	return sizes
}

// drawSplits returns up to limit distinct splits of n runs, with size runs per side. The choice is
// random but repeatable. Each split comes in both directions, as only one of them can look slower.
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

// affordableSplits returns how many splits of one size fit into sampleBudget.
func affordableSplits(runs round, size int) int {
	samples := 0
	for _, run := range runs {
		for _, part := range run.Parts() {
			for _, row := range part.Rows {
				samples += 50 + len(row.Value.Samples) + len(row.Cycles.Samples) // a row without samples has a cost too
			}
		}
	}
	return min(maxSplits, max(minSplits, sampleBudget/(2*size*samples)))
}

func pick(rounds []round, indices []int) []*trace.Run {
	return slices.Concat(slice.Map(indices, func(i int) round { return rounds[i] })...)
}

// trySplits compares the rounds with each other, all cases together. It also returns the causes of
// false alarms, the most frequent first.
func trySplits(rounds []round, options Options) ([]result.Splits, []result.AlarmCause, error) {
	var all []result.Splits
	alarms := map[string]int{}
	for _, size := range splitSizes(len(rounds)) {
		count := result.Splits{RunsPerSide: size}
		for _, s := range drawSplits(len(rounds), size, affordableSplits(rounds[0], size)) {
			res, err := compare.Compare(pick(rounds, s.baseline), pick(rounds, s.current), options.Policy)
			if err != nil {
				return nil, nil, splitError(err, size, len(rounds))
			}
			add(&count, res.Verdict, options)
			for name := range alarmCauses(res, options) {
				alarms[name]++
			}
		}
		all = append(all, count)
	}
	var ranked []result.AlarmCause
	for _, name := range slices.Sorted(maps.Keys(alarms)) {
		ranked = append(ranked, result.AlarmCause{Name: name, FalseAlarms: alarms[name]})
	}
	slices.SortStableFunc(ranked, func(a, b result.AlarmCause) int { return cmp.Compare(b.FalseAlarms, a.FalseAlarms) })
	return all, ranked, nil
}

// splitError explains why a split could not be compared. Measuring the noise has already compared all
// the runs together, so the split is too small: it may have too few samples for a rule's percentile.
func splitError(err error, size, runs int) error {
	explained := *diag.AsError(err)
	explained.Cause += fmt.Sprintf(", because calibrate also compares splits of %s a side (all %s together have enough)",
		number.Count(size, "run"), number.Count(runs, "run"))
	return &explained
}

func add(s *result.Splits, verdict result.Verdict, options Options) {
	s.Tried++
	switch verdict {
	case result.Failed:
		s.Failed++
	case result.Warned:
		s.Warned++
	}
	if s.FalseAlarms = s.Failed; options.FailOnWarn {
		s.FalseAlarms += s.Warned
	}
}

// alarmCauses returns the names of the rows and findings that make a result exit 1.
func alarmCauses(res *result.Result, options Options) map[string]bool {
	exits1 := func(level result.Level) bool {
		return level == result.Fail || level == result.Warn && options.FailOnWarn
	}
	names, sums := map[string]bool{}, map[string]bool{}
	for _, row := range res.Rows {
		if exits1(row.Level) && row.Kind.IsSum() {
			sums[row.ID] = true
		} else if exits1(row.Level) {
			names[row.ID] = true
		}
	}
	for _, finding := range res.Findings {
		if exits1(finding.Level) {
			names["finding:"+string(finding.Kind)+result.CaseSuffix(finding.Case)] = true
		}
	}
	if len(names) == 0 { // otherwise a block or a type only repeats its operators
		return sums
	}
	return names
}

func tryHalves(rounds []round, policy compare.Policy) (result.Halves, error) {
	half := len(rounds) / 2
	res, err := compare.Compare(slices.Concat(rounds[:half]...), slices.Concat(rounds[half:]...), policy)
	if err != nil {
		return result.Halves{}, err
	}
	halves := result.Halves{Verdict: res.Verdict}
	if total := res.Total(); total != nil {
		halves.TotalChange, halves.Case = total.Change, total.Case
	}
	return halves, nil
}
