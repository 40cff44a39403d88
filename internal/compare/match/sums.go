package match

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// SummedTotal names the total of a trace that has none of its own.
const SummedTotal = "sum of operators"

// sumColumns adds columns up, inference by inference, under the given label. It returns nil if
// they share no unit.
func sumColumns(label trace.Row, parts []*trace.Column) *trace.Column {
	if len(parts) == 0 {
		return nil
	}
	sum := &trace.Column{ID: string(label.Kind) + ":" + label.Name, Runs: make([]*trace.Row, len(parts[0].Runs))}
	for run := range sum.Runs {
		row := label
		row.Value, row.Cycles = sumSeries(parts, run, false), sumSeries(parts, run, true)
		if !row.Value.Empty() {
			row.Unit = parts[0].Unit
			row.Derived = slices.ContainsFunc(parts, func(c *trace.Column) bool { return c.Derived })
		} else if row.Cycles.Empty() {
			continue
		}
		sum.Row, sum.Runs[run] = &row, &row
	}
	if sum.Row == nil {
		return nil
	}
	return sum
}

// sumSeries is empty unless all parts in the run have the series. Parts whose samples do not line
// up give only a mean.
func sumSeries(parts []*trace.Column, run int, cycles bool) trace.Series {
	var all []trace.Series
	for _, part := range parts {
		if row := part.Runs[run]; row != nil {
			all = append(all, row.Series(cycles))
		}
	}
	if len(all) == 0 || slices.ContainsFunc(all, trace.Series.Empty) {
		return trace.Series{}
	}
	if len(all) == 1 {
		return all[0]
	}
	n := len(all[0].Samples)
	var sum trace.Series
	if n > 0 && !slices.ContainsFunc(all, func(s trace.Series) bool { return len(s.Samples) != n }) {
		sum.Samples = make([]float64, n)
		for _, series := range all {
			for i, v := range series.Samples {
				sum.Samples[i] += v
			}
		}
		if all[0].Summary == nil {
			return sum
		}
	}
	// The kept samples give the spread, and the parts' summaries the exact mean.
	summary := sum.Describe()
	summary.Mean, summary.N = 0, all[0].Describe().N
	for _, series := range all {
		summary.Mean += series.Describe().Mean
	}
	sum.Summary = &summary
	return sum
}

func isTotal(c *trace.Column) bool { return c.Kind == trace.Total }

// totalIsSum reports whether a side's total, which it must have, is no more than its operators.
func totalIsSum(columns []*trace.Column) bool {
	total, rest := columns[slices.IndexFunc(columns, isTotal)], 0.0
	cycles := total.Value.Empty()
	for _, operator := range ofKind(columns, trace.Operator) {
		rest += operator.Mean(cycles)
	}
	return math.Abs(rest-total.Mean(cycles)) < 1e-6*rest
}

// withTotals gives both sides a total of one meaning. Where one has only its summed operators, the
// like of that is the other's summed operators, so a measured total then gives way, unless both
// sides have a total and asTheyAre is set.
func withTotals(sides [2][]*trace.Column, asTheyAre bool) [2][]*trace.Column {
	both := slices.ContainsFunc(sides[before], isTotal) && slices.ContainsFunc(sides[after], isTotal)
	if both && (asTheyAre || totalIsSum(sides[before]) == totalIsSum(sides[after])) {
		return sides
	}
	var summed [2][]*trace.Column
	for side, columns := range sides {
		total := sumColumns(trace.Row{Kind: trace.Total, Name: SummedTotal}, ofKind(columns, trace.Operator))
		if total == nil {
			return sides
		}
		summed[side] = append([]*trace.Column{total}, slices.DeleteFunc(slices.Clone(columns), isTotal)...)
	}
	return summed
}

func ofKind(columns []*trace.Column, kind trace.Kind) []*trace.Column {
	return slice.Where(columns, func(c *trace.Column) bool { return c.Kind == kind })
}

// Types sums the operators of each type, for those that include accepts. A type is shown with all
// its operators, and judged on those that both sides have: new and removed ones are weighed apart,
// across types.
func (s Sides) Types(pairs []*Pair, include func(*Pair) bool) []*Pair {
	type group struct {
		shown, judged [2][]*trace.Column
		members       []*Pair
	}
	groups := map[string]*group{}
	for _, p := range pairs {
		// A trace that gains or loses its types must not move operators between types.
		name := p.Latest().Type
		if p.Matched() {
			name = cmp.Or(name, p.Columns[before].Type)
		}
		if p.Kind() != trace.Operator || name == "" || !include(p) {
			continue
		}
		if groups[name] == nil {
			groups[name] = &group{}
		}
		g := groups[name]
		for side, column := range p.Columns {
			if column != nil {
				g.shown[side] = append(g.shown[side], column)
			}
			if p.Matched() {
				g.judged[side] = append(g.judged[side], p.Judged[side])
			}
		}
		if p.Matched() {
			g.members = append(g.members, p)
		}
	}
	var types []*Pair
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		g, label := groups[name], trace.Row{Kind: trace.Type, Name: name, Type: name}
		p := &Pair{Members: g.members}
		for side := range p.Columns {
			p.Columns[side] = sumColumns(label, g.shown[side])
			if p.Judged[side] = p.Columns[side]; !slices.Equal(g.shown[side], g.judged[side]) {
				p.Judged[side] = sumColumns(label, g.judged[side])
			}
		}
		if p.Latest() != nil {
			p.Cycles, p.Obstacle = p.chooseUnit(s.SameBasis())
			types = append(types, p)
		}
	}
	return types
}
