// Package compare judges the current runs against the baseline's.
package compare

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Compare judges two sides of warm runs, and changes neither. An error means that they could not be judged.
func Compare(baseline, current []*trace.Run, policy Policy) (*Result, error) {
	result := emptyResult(Passed)
	result.Baseline, result.Current, result.Settings = describeSide(baseline), describeSide(current), &policy
	result.Warnings = inputWarnings(slices.Concat(baseline, current))
	before := map[string]*InspectedRow{}
	for _, row := range Inspect(baseline).Rows {
		before[row.ID] = row
	}
	for _, now := range Inspect(current).Rows {
		row := &Row{Label: now.Label, Status: Added, Current: &now.Stats, Delta: new(now.Mean)}
		if old := before[now.ID]; old != nil {
			row.Status, row.Baseline, row.Delta = OK, &old.Stats, new(now.Mean-old.Mean)
			if old.Mean > 0 {
				row.Change = new(now.Mean/old.Mean - 1)
			}
			if row.Kind != trace.Metric && now.Mean > old.Mean*(1+policy.Threshold) {
				row.Status, row.Level, result.Verdict = Regressed, Fail, Failed
			}
		}
		result.Rows = append(result.Rows, row)
	}
	slices.SortStableFunc(result.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(min(1, kindRank(a.Kind)), min(1, kindRank(b.Kind))), cmp.Compare(b.Level.Rank(), a.Level.Rank()), cmp.Compare(*b.Delta, *a.Delta))
	})
	return result, nil
}
