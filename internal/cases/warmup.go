package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// isWarmup reports whether a group ran only within the session's first n inferences. A prefill still
// counts if the session has no later one.
func (g group) isWarmup(n int, all []group) bool {
	isLater := func(g group) bool { return slices.Max(g.inferences) >= n }
	laterPrefill := func(other group) bool { return other.phase == trace.Prefill && isLater(other) }
	return !isLater(g) && (g.phase != trace.Prefill || slices.ContainsFunc(all, laterPrefill))
}

// warmup returns how many of a group's inferences to drop if the user asks for n. A number that is over
// half of the group was meant for the whole session, so then only those among its first n go. The last
// inference always stays.
func (g group) warmup(n int) int {
	if 2*n <= len(g.inferences) {
		return n
	}
	early, _ := slices.BinarySearch(g.inferences, n)
	return min(early, len(g.inferences)-1)
}

// DropWarmup drops the first n inferences of a raw run or, with trace.AutoWarmup, its slow start. It
// looks for that only as far as the inputs do not shrink, so that the steps after a long prompt are not
// mistaken for one.
func DropWarmup(run *trace.Run, n int) error {
	if n != trace.AutoWarmup || run.Inputs == nil || len(run.Cases) > 0 {
		return run.DropWarmup(n)
	}
	sizes, totals, end := run.InputSizes(run.Case.Input), run.InferenceTotals(), 1
	for end < len(sizes) && sizes[end] >= sizes[end-1] {
		end++
	}
	first := min(1, trace.SlowStart(totals))
	err := run.DropWarmup(max(first, trace.SlowStart(totals[:end])))
	run.WarmupFound = true
	return err
}
