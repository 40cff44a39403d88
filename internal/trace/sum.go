package trace

import "slices"

// Sum adds rows up, inference by inference, into a copy of label with the role Summed. The sum has
// a Value if all the parts have one, and likewise Cycles. It is nil if it would have neither.
func Sum(label Row, parts []*Row) *Row {
	sum := &label
	sum.Value, sum.Cycles = sumSeries(parts, false), sumSeries(parts, true)
	switch {
	case !sum.Value.Empty():
		sum.Measure, sum.Unit = parts[0].Measure, parts[0].Unit
		sum.Derived = slices.ContainsFunc(parts, func(part *Row) bool { return part.Derived })
	case !sum.Cycles.Empty():
		sum.Measure = ClockCycles
	default:
		return nil
	}
	sum.Role |= Summed
	return sum
}

// sumSeries gives only a mean where the parts' samples do not line up.
func sumSeries(parts []*Row, cycles bool) Series {
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part *Row) bool { return part.Series(cycles).Empty() }) {
		return Series{}
	}
	first := parts[0].Series(cycles)
	if len(parts) == 1 {
		return first
	}
	var sum Series
	if n := len(first.Samples); n > 0 && !slices.ContainsFunc(parts, func(part *Row) bool { return len(part.Series(cycles).Samples) != n }) {
		sum.Samples = make([]float64, n)
		for _, part := range parts {
			AddSamples(sum.Samples, part.Series(cycles).Samples)
		}
		if first.Summary == nil {
			return sum
		}
	}
	// The kept samples give the spread, and the parts' summaries give the exact mean.
	summary := sum.Describe()
	summary.Mean, summary.N = 0, first.Count()
	for _, part := range parts {
		summary.Mean += part.Series(cycles).Mean()
	}
	sum.Summary = &summary
	return sum
}

// AddSamples adds each value to the sum at its index, as far as both slices go.
func AddSamples(sums, values []float64) {
	for i := range min(len(sums), len(values)) {
		sums[i] += values[i]
	}
}
