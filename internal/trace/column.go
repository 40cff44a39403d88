package trace

import (
	"slices"
	"strconv"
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
		if series := row.Series(cycles); !series.Empty() { // Describe would take five more passes
			summaries = append(summaries, Summary{Mean: series.Mean(), N: series.Count()})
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
