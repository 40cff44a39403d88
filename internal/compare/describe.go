package compare

import (
	"cmp"
	"maps"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func describeSide(runs []*trace.Run) *result.Side {
	side := &result.Side{Runs: len(runs), Traces: runs, Facts: map[string]string{}}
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
	side.Format = strings.Join(slice.Distinct(formats), ", ")
	for key := range maps.Keys(facts) {
		side.Facts[key] = strings.Join(slice.Distinct(facts[key]), ", ")
	}
	return side
}

// describeSessions describes a side with several cases. It counts each session as one run.
func describeSessions(sessions []*trace.Run) *result.Side {
	side := describeSide(trace.PartsOf(sessions))
	side.Runs = len(sessions)
	return side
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

func labelOf(c *trace.Column) result.Label {
	_, unit := c.Shown()
	return result.Label{
		Kind: c.Scope, Name: c.Name, Type: c.Type, Provider: c.Provider, Partition: c.Partition,
		Shape: c.Shape, Precision: c.Precision, Attrs: c.Attributes(), Unit: unit, Better: c.Better, Host: c.Is(trace.HostCall), Of: c.Of,
	}
}

// setShares gives each operator, kernel and type its share of the summed time of all operators, or of
// all kernels.
func setShares(labels []*result.Label, stats []*result.Stats) {
	type group struct {
		kind trace.Scope
		unit string
	}
	sums := map[group]float64{}
	for i, label := range labels {
		if label.Kind == trace.Operator || label.Kind == trace.Kernel {
			sums[group{label.Kind, label.Unit}] += stats[i].Mean
		}
	}
	for i, label := range labels {
		if sum := sums[group{partScope(label.Kind), label.Unit}]; sum > 0 && label.Kind != trace.Total {
			stats[i].Share = new(stats[i].Mean / sum)
		}
	}
}

func describe(c *trace.Column, cycles bool) *result.Stats {
	stats := cmp.Or(result.Describe(c.EachRun(cycles)), &result.Stats{})
	stats.Calls, stats.Column = c.Calls, c
	if c.Has(true) {
		stats.MeanCycles = new(c.Mean(true))
	}
	return stats
}
