package trace

import "slices"

// StartsAt returns the start times that the row has for the samples at the ascending indices. They
// belong to consecutive indices, the first of which is indices[from].
func (r *Row) StartsAt(indices []int) (starts []float64, from int) {
	from, _ = slices.BinarySearch(indices, r.StartsFrom)
	end, _ := slices.BinarySearch(indices, r.StartsFrom+len(r.Starts))
	if from == end {
		return nil, 0
	}
	starts = make([]float64, end-from)
	for i, sample := range indices[from:end] {
		starts[i] = r.Starts[sample-r.StartsFrom]
	}
	return starts, from
}

// SamplesWithStarts returns the samples in which some row has a start time, ascending.
func (r *Run) SamplesWithStarts() []int {
	var from, count int
	for _, row := range r.Rows {
		if len(row.Starts) > count {
			from, count = row.StartsFrom, len(row.Starts)
		}
	}
	samples := make([]int, count)
	for i := range samples {
		samples[i] = from + i
	}
	return samples
}
