package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// table compares both sides of some rows, of which there is at least one.
func (d *digest) table(rows []*result.Row) table {
	allTime := !slices.ContainsFunc(rows, func(row *result.Row) bool { return !isTime(row.Unit) })
	columns := []string{"Change", pick(allTime, "Time added", "Difference"), "Baseline", "Current"}
	// Where it holds for all the operators and for nothing else, the table says so once.
	saidOnce := !slices.ContainsFunc(rows, func(row *result.Row) bool {
		return row.Change != nil && judgedInCycles(row) != (row.Kind == trace.Operator || row.Kind == trace.Type)
	})
	// So it is with what the figures are, where they are not simply the means.
	var bases []string
	for _, row := range rows {
		bases = append(bases, basis(row))
	}
	sharedBasis := len(slices.Compact(bases)) == 1
	t := d.tableOf(rows, columns, func(row *result.Row, m measure, e *entry) {
		change := cell{figure: changeOf(row), sub: intervalOf(row), strong: row.Level.Counts()}
		var added cell
		// A metric or a benchmark that one side lacks adds to nothing.
		adds := row.Kind != trace.Metric && row.Kind != trace.Total && !d.independent()
		if row.Delta != nil && (adds || row.Baseline != nil && row.Current != nil) {
			added = cell{figure: m.delta(row.Added()), bar: d.weight(row)}
		}
		e.note = join(" · ", note(row, e.note), basisNote(row, sharedBasis), pick(judgedInCycles(row) && !saidOnce, words("judged in cycles"), nil))
		e.detail = join(" · ", typeOf(&row.Label), pick(row.Spread == result.Noisier || row.SpreadChange == nil, nil, words("%s", spreadOf(row))))
		sides := m.sides(row)
		e.cells = []cell{change, added, sides[0], sides[1]}
	})
	if saidOnce && slices.ContainsFunc(rows, judgedInCycles) {
		t.foot = "An operator's change is judged in cycles. "
	}
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return judgedInCycles(row) && needsBasis(row) }) {
		t.foot += "Cycles are shown as time at the baseline's clock. "
	}
	// An earlier release saved no judged figures.
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Change != nil && row.Judged == nil }) {
		t.foot += "Change resists spikes and noise, so it can differ from the means beside it. "
	}
	if i := slices.IndexFunc(rows, needsBasis); i >= 0 && sharedBasis {
		t.foot += "Each figure is the " + basis(rows[i]) + "."
	}
	return t
}

func basisNote(row *result.Row, saidOnce bool) phrase {
	if saidOnce || !needsBasis(row) {
		return nil
	}
	return words("%s", basis(row))
}

// weight is the time that a flagged operator added, against the most that any did.
func (d *digest) weight(row *result.Row) float64 {
	if d.mostAdded == nil || row.Kind != trace.Operator || !row.Level.Counts() || row.Unit != d.mostAdded.Unit || row.Added() <= 0 {
		return 0
	}
	return row.Added() / d.mostAdded.Added()
}

// tableOf names the rows and chooses their scale; fill adds the figures.
func (d *digest) tableOf(rows []*result.Row, columns []string, fill func(*result.Row, measure, *entry)) table {
	what := d.nounFor(rows)
	return table{
		header: append([]string{capital(pick(what == "row" || what == "total", "name", what))}, columns...),
		count:  len(rows),
		first: func(n, nameWidth int) []entry {
			labels, shared := make([]*result.Label, n), scales{}
			for i, row := range rows[:n] {
				labels[i] = &row.Label
				shared.add(row.Unit, typical(row))
			}
			entries := make([]entry, n)
			for i, name := range shortLabels(labels, nameWidth) {
				row := rows[i]
				entries[i] = entry{tone: rowTone(row), text: name, note: identity(&row.Label, what == "row")}
				fill(row, shared.of(row.Unit, typical(row)).near(typical(row)), &entries[i])
			}
			return entries
		},
		omitted: func(n int) string { return d.sumUp(rows[n:]) },
	}
}

// capital is for our own words, which start with an ASCII letter.
func capital(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

func rowTone(row *result.Row) tone {
	if row.Level == "" && row.Status == result.Improved {
		return good
	}
	return toneOf(row.Level)
}

// note is the small print under a row's name.
func note(row *result.Row, identity phrase) phrase {
	parts := slices.Concat([]phrase{identity}, remarks(row))
	if row.Status == result.Ignored && row.Better != trace.Neither && Why(row) != "" {
		parts = append(parts, sentence(elide(Why(row), longestName)))
	}
	return join(" · ", parts...)
}

// identity says what a row is, where its name and its table's header do not.
func identity(label *result.Label, amongOtherKinds bool) phrase {
	switch {
	case label.Kind == trace.Total:
		return words("whole model")
	case label.Host:
		return words("host-side call")
	case label.Kind == trace.Type && amongOtherKinds:
		return words("operator type")
	case label.Kind == trace.Kernel && amongOtherKinds:
		return words("kernel")
	case label.Of != "" && !strings.Contains(label.Name, label.Of):
		return concat(words("of "), code(label.Of, longestDetail))
	}
	return nil
}

// typeOf is an operator's type, unless its name has it.
func typeOf(label *result.Label) phrase {
	return pick(strings.Contains(label.Name, label.Type), nil, words("%s", elide(label.Type, longestDetail)))
}

// sumUp says what some rows are, how many of them fail, and what they come to together.
func (d *digest) sumUp(rows []*result.Row) string {
	what := d.nounFor(rows)
	failures, sum, summable := 0, 0.0, what == "operator" || what == "kernel"
	for _, row := range rows {
		if row.Level == result.Fail {
			failures++
		}
		sum += row.Added()
		summable = summable && row.Unit == rows[0].Unit
	}
	var facts []string
	if failures > 0 {
		facts = append(facts, grouped(failures)+" failing")
	}
	if summable {
		facts = append(facts, signedAmount(sum, rows[0].Unit)+" in all")
	}
	return count(len(rows), what) + inBrackets(strings.Join(facts, ", "))
}

// tails shows how the mean, the spread and the slowest inferences of the rows that matter moved.
func (d *digest) tails() block {
	rows := slice.Where(slices.Concat(d.whole, d.flagged), func(row *result.Row) bool {
		return row.Baseline != nil && row.Current != nil && (row.SpreadChange != nil || row.Baseline.P95 != nil && row.Current.P95 != nil)
	})
	if len(rows) == 0 {
		return nil
	}
	noisier := func(row *result.Row) bool { return row.Spread == result.Noisier }
	rows = slices.Concat(slice.Where(rows, noisier), slices.DeleteFunc(rows, noisier))
	tails := d.tableOf(rows, []string{"Spread", "Mean", "Median", "p95", "p99"}, func(row *result.Row, m measure, e *entry) {
		pair := func(before, after *float64) cell {
			if before == nil || after == nil {
				return cell{}
			}
			return cell{figure: m.bare(*before) + " → " + m.bare(*after), unit: m.name}
		}
		var spread cell
		if row.SpreadChange != nil {
			spread = cell{figure: times(*row.SpreadChange), strong: row.Spread == result.Noisier}
		}
		b, c := row.Baseline, row.Current
		e.cells = []cell{spread, pair(&b.Mean, &c.Mean), pair(b.Median, c.Median), pair(b.P95, c.P95), pair(b.P99, c.P99)}
	})
	tails.omitted = func(n int) string { return count(len(rows)-n, "row") }
	return shownIf(slices.ContainsFunc(rows, noisier), fold{title: "Spread and tail latency", blocks: []block{tails, paragraph{text: pick(d.accountAgrees(), nil, d.account())}}})
}
