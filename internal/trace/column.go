package trace

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// Column is one row followed through all the runs of a side.
type Column struct {
	*Row        // the row in the latest run that has it
	Runs []*Row // one for each run; nil where a run lacks the row
}

// EachRun lists the column's Cycles or Values, one for each run.
func (c *Column) EachRun(cycles bool) []Series {
	all := make([]Series, len(c.Runs))
	for i, row := range c.Runs {
		all[i] = row.Series(cycles)
	}
	return all
}

// Has reports whether any run has the column's Cycles, or its Value.
func (c *Column) Has(cycles bool) bool {
	return slices.ContainsFunc(c.Runs, func(row *Row) bool { return !row.Series(cycles).Empty() })
}

// Mean is the mean of the column's Cycles or Values over all runs, or 0 if it has none.
func (c *Column) Mean(cycles bool) float64 {
	summaries := make([]Summary, 0, len(c.Runs))
	for _, row := range c.Runs {
		if series := row.Series(cycles); series.Summary != nil {
			summaries = append(summaries, *series.Summary)
		} else if !series.Empty() { // the other figures would take five more passes
			summaries = append(summaries, Summary{Mean: series.Mean(), N: len(series.Samples)})
		}
	}
	return Pool(summaries).Mean
}

// Columns lines up the rows of runs of one model, in order of first appearance.
// Rows of one kind and identity pair by order, and all totals are one column.
func Columns(runs []*Run) []*Column {
	type key struct {
		scope Scope
		name  string
	}
	// repeats is the columns of one key. met counts those that the run with this index has used.
	type repeats struct {
		columns  []*Column
		run, met int
	}
	if len(runs) == 0 {
		return nil
	}
	columns := make([]*Column, 0, len(runs[0].Rows))
	index := make(map[key]*repeats, len(runs[0].Rows))
	for i, run := range runs {
		for _, row := range run.Rows {
			k := key{row.Scope, row.Identity()}
			if row.Scope == Total {
				k.name = ""
			}
			same := index[k]
			if same == nil {
				same = &repeats{}
				index[k] = same
			}
			if same.run != i {
				same.run, same.met = i, 0
			}
			if same.met == len(same.columns) {
				column := &Column{Runs: make([]*Row, len(runs))}
				same.columns, columns = append(same.columns, column), append(columns, column)
			}
			column := same.columns[same.met]
			column.Row, column.Runs[i] = row, row
			same.met++
		}
	}
	return columns
}

// IDs hands out unique row ids: "operator:/stem/Conv", then "operator:/stem/Conv#2".
type IDs map[string]int

// Next returns "kind:name", with "#2", "#3" and so on after a repeat.
func (used IDs) Next(scope Scope, name string) string {
	base := string(scope) + ":" + name
	id := base
	for used[id] > 0 {
		used[base]++
		id = base + "#" + strconv.Itoa(used[base])
	}
	used[id] = 1
	return id
}

// Alike returns an error unless the runs can be repeats of one measurement. They need the same case,
// basis and units, and their common rows must make up nine tenths of each run's time. Independent
// benchmarks may be split over files, so they need no rows in common.
func Alike(runs []*Run) error {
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

func difference(a, b *Run) string {
	switch {
	case a.Independent != b.Independent:
		return "one holds separate benchmarks and the other a model"
	case a.Case != b.Case:
		return fmt.Sprintf("one measured %s and the other %s", diag.Quote(a.Case.String()), diag.Quote(b.Case.String()))
	case a.Basis != b.Basis:
		return "they were profiled in different ways"
	case a.Independent:
		return ""
	}
	var all, shared [2]float64
	common := false
	for _, column := range Columns([]*Run{a, b}) {
		both := column.Runs[0] != nil && column.Runs[1] != nil
		common = common || both
		var units [2]string
		for i, row := range column.Runs {
			if row == nil {
				continue
			}
			var series Series
			if series, units[i] = row.Shown(); row.Scope != Operator {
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
			return fmt.Sprintf("their common operators make up only %.0f%% of one run's time", 100*shared[i]/all[i])
		}
	}
	return ""
}
