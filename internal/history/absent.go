package history

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// absentRuns finds earlier runs for the current models and benchmarks that the level lacks, as when their job failed on
// the newest commit. They would otherwise pass as new ones, at any speed.
func absentRuns(tracks []*track, records []*record, level, current []*trace.Run) (found []*trace.Run) {
	var commits []int // those at which a model or a benchmark was last measured
	for _, t := range tracks {
		if commits = append(commits, t.last); t.series[0].Kind != trace.Total {
			commits = append(commits, slice.Map(t.series, func(s *series) int { return int(s.At[len(s.At)-1]) })...)
		}
	}
	for _, commit := range slices.Backward(slice.Distinct(commits)) {
		if commit == len(records)-1 || commit < len(records)-recentCommits {
			continue
		}
		if earlier, err := records[commit].runsFor(current); err == nil {
			found = append(found, absentModels(earlier, slices.Concat(level, found), current)...)
			found = append(found, absentBenchmarks(earlier, slices.Concat(level, found), current)...)
		}
	}
	return found
}

// absentModels returns the earlier runs of the current models that are not among the known ones.
func absentModels(earlier, known, current []*trace.Run) (found []*trace.Run) {
	if cases.AnyUnsplit(slices.Concat(earlier, known, current)) {
		return nil
	}
	isNew := map[string]bool{} // by the file of a current run
	for _, pair := range cases.Pairs(known, current) {
		if pair.Sides[0] == nil && pair.Unpaired == cases.OtherModel {
			isNew[pair.Sides[1][0].Source] = true
		}
	}
	for _, pair := range cases.Pairs(earlier, current) {
		if pair.Unpaired == cases.Paired && isNew[pair.Sides[1][0].Source] {
			found = append(found, pair.Sides[0]...)
		}
	}
	return found
}

// absentBenchmarks returns the earlier runs with only those benchmarks that are current, and not among the known ones.
func absentBenchmarks(earlier, known, current []*trace.Run) (found []*trace.Run) {
	isKnown, isCurrent := benchmarksOf(known), benchmarksOf(current)
	for _, run := range slice.Where(earlier, func(run *trace.Run) bool { return run.Independent && len(isKnown) > 0 }) {
		only := *run
		if only.Rows = slice.Where(run.Rows, func(row *trace.Row) bool { return isCurrent[row.Identity()] && !isKnown[row.Identity()] }); len(only.Rows) > 0 {
			found = append(found, &only)
		}
	}
	return found
}

func benchmarksOf(runs []*trace.Run) map[string]bool {
	has := map[string]bool{}
	for _, run := range slice.Where(runs, func(run *trace.Run) bool { return run.Independent }) {
		for _, row := range run.Rows {
			has[row.Identity()] = true
		}
	}
	return has
}
