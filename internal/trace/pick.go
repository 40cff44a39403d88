package trace

import "slices"

// Copy returns a run with its own rows, which share their samples with the original's.
func (r *Run) Copy() *Run {
	run := *r
	run.Rows, run.Warnings = make([]*Row, len(r.Rows)), slices.Clone(r.Warnings)
	for i, row := range r.Rows {
		run.Rows[i] = new(*row)
	}
	return &run
}

// Pick returns a copy of the run with only the samples at the ascending indices. A row that was
// measured outside the inferences stays whole.
func (r *Run) Pick(indices []int) *Run {
	run, n := r.Copy(), len(r.InferenceTotals())
	run.Cases, run.Kept, run.Inferences, run.Inputs = nil, nil, len(indices), at(r.Inputs, indices)
	for _, row := range run.Rows {
		if row.Follows(n) {
			row.Keep(indices)
		}
	}
	return run
}

// Follows reports whether the row has a sample for each of a run's n inferences.
func (r *Row) Follows(n int) bool {
	series, _ := r.Shown()
	return !r.Once && len(series.Samples) == n
}

// Keep replaces the row's samples by new lists of those at the ascending indices.
func (r *Row) Keep(indices []int) {
	r.Value, r.Cycles = Series{Samples: at(r.Value.Samples, indices)}, Series{Samples: at(r.Cycles.Samples, indices)}
	r.Work = at(r.Work, indices)
	r.keepDetails(indices)
}

// keepDetails keeps what the row knows about each sample besides its value, for the ascending indices.
func (r *Row) keepDetails(indices []int) {
	r.Starts, r.StartsFrom = r.StartsAt(indices)
	r.Bars, r.Excluded = at(r.Bars, indices), at(r.Excluded, indices)
}
