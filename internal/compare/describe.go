package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Inspect summarises the warm runs of one side.
func Inspect(runs []*trace.Run) *Inspection {
	out := &Inspection{SchemaVersion: SchemaVersion, Side: *describeSide(runs), Warnings: inputWarnings(runs)}
	var labels []*Label
	var stats []*Stats
	for _, column := range trace.Columns(runs) {
		row := &InspectedRow{Label: labelOf(column), Stats: Stats{Column: column}}
		out.Rows, labels, stats = append(out.Rows, row), append(labels, &row.Label), append(stats, &row.Stats)
	}
	inParallel(stats, func(s *Stats) { *s = *describe(s.Column, s.Column.Value.Empty()) })
	if !out.Independent {
		setShares(labels, stats)
	}
	slices.SortStableFunc(out.Rows, func(a, b *InspectedRow) int { return cmp.Compare(kindRank(a.Kind), kindRank(b.Kind)) })
	return out
}

func kindRank(kind trace.Kind) int {
	return slices.Index([]trace.Kind{trace.Total, trace.Operator, trace.Kernel, trace.Type, trace.Metric}, kind)
}

func describeSide(runs []*trace.Run) *Side {
	side := &Side{Runs: len(runs), Traces: runs, Facts: map[string]string{}}
	var formats []string
	facts := map[string][]string{}
	for _, run := range runs {
		formats = append(formats, run.Format)
		side.Inferences += run.Inferences
		side.Warmup += run.Warmup
		side.Independent = side.Independent || run.Independent
		side.Partitions = max(side.Partitions, run.Partitions)
		for key, value := range run.Facts {
			facts[key] = append(facts[key], value)
		}
	}
	side.Format = strings.Join(distinct(formats), ", ")
	for key := range maps.Keys(facts) {
		side.Facts[key] = strings.Join(distinct(facts[key]), ", ")
	}
	return side
}

func distinct(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}

// inputWarnings lists each warning once, with the first file that gave it.
func inputWarnings(runs []*trace.Run) []string {
	warnings, seen := []string{}, map[string]bool{}
	for _, run := range runs {
		for _, warning := range run.Warnings {
			if seen[warning] {
				continue
			}
			seen[warning] = true
			if run.Source != "" {
				warning = run.Source + ": " + warning
			}
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func labelOf(c *trace.Column) Label {
	_, unit := c.Shown()
	return Label{
		ID: c.ID, Kind: c.Kind, Name: c.Name, Type: c.Type, Provider: c.Provider, Partition: c.Partition,
		Shape: c.Shape, Precision: c.Precision, Attrs: c.Attrs, Unit: unit, Better: c.Better, Host: c.Host, Of: c.Of,
	}
}

// setShares relates each operator, kernel and type of a model to the summed time of its kind.
func setShares(labels []*Label, stats []*Stats) {
	type group struct {
		kind trace.Kind
		unit string
	}
	sums := map[group]float64{}
	for i, label := range labels {
		if label.Kind == trace.Operator || label.Kind == trace.Kernel {
			sums[group{label.Kind, label.Unit}] += stats[i].Mean
		}
	}
	for i, label := range labels {
		if sum := sums[group{partKind(label.Kind), label.Unit}]; sum > 0 && label.Kind != trace.Total {
			stats[i].Share = new(stats[i].Mean / sum)
		}
	}
}

func seriesOf(row *trace.Row, cycles bool) trace.Series {
	switch {
	case row == nil:
		return trace.Series{}
	case cycles:
		return row.Cycles
	}
	return row.Value
}

// partsOf lists a column's series, one for each run.
func partsOf(c *trace.Column, cycles bool) []trace.Series {
	parts := make([]trace.Series, len(c.Runs))
	for i, row := range c.Runs {
		parts[i] = seriesOf(row, cycles)
	}
	return parts
}

// pool summarises series taken together; ok is false if all are empty.
func pool(parts []trace.Series) (sum trace.Summary, ok bool) {
	summaries := make([]trace.Summary, 0, len(parts))
	for _, part := range parts {
		if !part.Empty() {
			summaries = append(summaries, part.Describe())
		}
	}
	return trace.Pool(summaries), len(summaries) > 0
}

// pooled summarises a column over all its runs; ok is false if none has that series.
func pooled(c *trace.Column, cycles bool) (sum trace.Summary, ok bool) {
	return pool(partsOf(c, cycles))
}

func describe(c *trace.Column, cycles bool) *Stats {
	stats := cmp.Or(Describe(partsOf(c, cycles)), &Stats{})
	stats.Calls, stats.Column = c.Calls, c
	if inCycles, ok := pooled(c, true); ok {
		stats.MeanCycles = &inCycles.Mean
	}
	return stats
}

// Describe gives the figures of series taken together, or nil if all are empty.
func Describe(parts []trace.Series) *Stats {
	sum, ok := pool(parts)
	if !ok {
		return nil
	}
	stats := &Stats{Mean: sum.Mean, StdDev: sum.StdDev, Min: sum.Min, Max: sum.Max, Median: sum.Median, N: sum.N}
	samples := make([]float64, 0, min(sum.N, len(parts)*trace.MaxSamples))
	for _, part := range parts {
		samples = append(samples, part.Samples...)
	}
	slices.Sort(samples)
	if len(samples) > 0 {
		stats.Median = new(stat.Quantile(samples, 0.5))
	}
	// A percentile is given once at least one sample lies beyond it.
	if len(samples) >= 20 {
		stats.P95 = new(stat.Quantile(samples, 0.95))
	}
	if len(samples) >= 100 {
		stats.P99 = new(stat.Quantile(samples, 0.99))
	}
	return stats
}

// Code marks a name from a trace within a sentence. Backticks in the name become apostrophes, and
// a long name loses its middle, so that a renderer can split any sentence at its backticks.
func Code(name string) string {
	const head, tail = 40, 60
	if runes := []rune(name); len(runes) > head+tail+1 {
		name = string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
	}
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}
