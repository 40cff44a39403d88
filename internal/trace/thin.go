package trace

import "math/rand/v2"

// MaxSamples is how many inferences of a run are kept for judging. More would not improve a percentile
// much, and means, standard deviations and extremes still cover all inferences.
const MaxSamples = 1000

// Thin keeps the samples of at most limit inferences of a warm run. They are spread over the whole run,
// and are the same for every row. A series that loses samples gets the exact Summary of all of them.
// The result depends only on the run and the limit.
func (r *Run) Thin(limit int) {
	picks := map[int][]int{}
	pick := func(n int) []int {
		if picks[n] == nil {
			picks[n] = SpreadOver(n, limit)
		}
		return picks[n]
	}
	for _, row := range r.Rows {
		n := max(len(row.Value.Samples), len(row.Cycles.Samples))
		if n <= limit {
			continue
		}
		for _, series := range [2]*Series{&row.Value, &row.Cycles} {
			if len(series.Samples) > limit {
				*series = Series{Samples: at(series.Samples, pick(len(series.Samples))), Summary: new(series.Describe())}
			}
		}
		row.Starts = at(row.Starts, pick(n))
	}
	if r.Kept != nil && picks[len(r.Kept)] != nil {
		r.Kept = at(r.Kept, picks[len(r.Kept)])
	} else if r.Kept == nil {
		r.Kept = picks[r.Inferences]
	}
}

// SpreadOver picks one index from each of limit equal parts of n, or all n indices if n is at most
// limit. A fixed stride could always miss, or always hit, an operator that is slow on every fourth
// inference.
func SpreadOver(n, limit int) []int {
	limit = min(n, limit)
	random := rand.NewPCG(1, 1)
	picks := make([]int, limit)
	for i := range picks {
		from, to := i*n/limit, (i+1)*n/limit
		picks[i] = from + int(random.Uint64()%uint64(to-from))
	}
	return picks
}

// at returns the values at the ascending indices, as far as there are values.
func at[T any](values []T, indices []int) []T {
	if len(values) == 0 {
		return nil
	}
	out := make([]T, 0, min(len(values), len(indices)))
	for _, i := range indices {
		if i < len(values) {
			out = append(out, values[i])
		}
	}
	return out
}
