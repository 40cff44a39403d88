package result

import (
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A percentile is given once at least one sample lies beyond it.
const (
	SamplesForP95 = 20
	SamplesForP99 = 100
)

// Describe gives the figures of series taken together, or nil if all are empty.
func Describe(parts []trace.Series) *Stats {
	sum, ok := trace.PoolSeries(parts)
	if !ok {
		return nil
	}
	stats := &Stats{Mean: sum.Mean, StdDev: sum.StdDev, Min: sum.Min, Max: sum.Max, Median: sum.Median, N: sum.N}
	samples := stat.Sorted(trace.Samples(parts))
	if len(samples) > 0 {
		stats.Median = new(stat.Quantile(samples, 0.5))
	}
	if len(samples) >= SamplesForP95 {
		stats.P95 = new(stat.Quantile(samples, 0.95))
	}
	if len(samples) >= SamplesForP99 {
		stats.P99 = new(stat.Quantile(samples, 0.99))
	}
	return stats
}
