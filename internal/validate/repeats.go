package validate

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Repeats returns an error unless the runs can be repeats of one measurement. They need the same
// basis and units, and their common rows must make up nine tenths of each run's time. Independent
// benchmarks may be split over files, so they need no rows in common.
func Repeats(runs []*trace.Run) error {
	for _, run := range runs[min(1, len(runs)):] {
		if why := difference(runs[0], run); why != "" {
			return &diag.Error{
				File:  run.Source,
				Cause: fmt.Sprintf("this is not a run of the same model as %s: %s", runs[0].Source, why),
				Cure:  "give each side the runs of one build of one model, profiled the same way",
			}
		}
	}
	return nil
}

func difference(a, b *trace.Run) string {
	switch {
	case a.Independent != b.Independent:
		return "one holds separate benchmarks and the other a model"
	case a.Basis != b.Basis:
		return "they were profiled in different ways"
	case a.Independent:
		return ""
	}
	var all, shared [2]float64
	common := false
	for _, column := range trace.Columns([]*trace.Run{a, b}) {
		both := column.Runs[0] != nil && column.Runs[1] != nil
		common = common || both
		var units [2]string
		for i, row := range column.Runs {
			if row == nil {
				continue
			}
			var series trace.Series
			if series, units[i] = row.Shown(); row.Scope != trace.Operator {
				continue
			}
			mean := series.Mean()
			if all[i] += mean; both {
				shared[i] += mean
			}
		}
		if both && units[0] != units[1] {
			return fmt.Sprintf("%s is in %s in one and in %s in the other", diag.Quote(column.Name), diag.Quote(units[0]), diag.Quote(units[1]))
		}
	}
	if !common {
		return "they have no row in common"
	}
	for i := range all {
		if shared[i] < 0.9*all[i] {
			return fmt.Sprintf("their common operators make up only %s of one run's time", number.RoughPercent(shared[i]/all[i]))
		}
	}
	return ""
}
