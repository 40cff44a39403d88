package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// table compares both sides of some rows, of which there is at least one.
func (d *groupedResult) table(rows []*result.Row) table {
	allTime := !slices.ContainsFunc(rows, func(row *result.Row) bool { return !isTime(row.Unit) })
	columns := []string{"Change", ifElse(allTime, "Time added", "Difference"), "Baseline", "Current"}
	// Where it holds for all the operators and for nothing else, the table says so once.
	saidOnce := !slices.ContainsFunc(rows, func(row *result.Row) bool {
		return row.Change != nil && judgedInCycles(row) != (row.Kind == trace.Operator || row.Kind == trace.Type)
	})
	// So it is with what the figures are, where they are not simply the means.
	var bases []string
	for _, row := range rows {
		bases = append(bases, statisticName(row))
	}
	sharedBasis := len(slices.Compact(bases)) == 1
	t := d.tableOf(rows, columns, func(row *result.Row, m figureFormat, e *entry) {
		change := cell{figure: changeOf(row), sub: intervalOf(row), bold: row.Level.Counts()}
		var added cell
		// A metric or a benchmark that one side lacks adds to nothing.
		adds := row.Kind != trace.Metric && row.Kind != trace.Total && !d.areBenchmarks()
		if row.Delta != nil && (adds || row.Baseline != nil && row.Current != nil) {
			added = cell{figure: m.delta(row.Added()), bar: d.barLength(row)}
		}
		e.note = join(" · ", rowNote(row, e.note), statisticNote(row, sharedBasis), ifElse(judgedInCycles(row) && !saidOnce, plainf("judged in cycles"), nil))
		e.detail = join(" · ", typeOf(&row.Label), ifElse(row.Spread == result.Noisier || row.SpreadChange == nil, nil, plainf("%s", spreadOf(row))))
		sides := m.sideCells(row)
		e.cells = []cell{change, added, sides[0], sides[1]}
	})
	if saidOnce && slices.ContainsFunc(rows, judgedInCycles) {
		t.footnote = "An operator's change is judged in cycles. "
	}
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return judgedInCycles(row) && needsStatisticName(row) }) {
		t.footnote += "Cycles are shown as time at the baseline's clock. "
	}
	// An earlier release saved no judged figures.
	if slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Change != nil && row.Judged == nil }) {
		t.footnote += "Change resists spikes and noise, so it can differ from the means beside it. "
	}
	if i := slices.IndexFunc(rows, needsStatisticName); i >= 0 && sharedBasis {
		t.footnote += "Each figure is the " + statisticName(rows[i]) + "."
	}
	return t
}

func statisticNote(row *result.Row, saidOnce bool) Phrase {
	if saidOnce || !needsStatisticName(row) {
		return nil
	}
	return plainf("%s", statisticName(row))
}

// barLength is the time that a flagged operator added, against the most that any did.
func (d *groupedResult) barLength(row *result.Row) float64 {
	if d.mostAdded == nil || row.Kind != trace.Operator || !row.Level.Counts() || row.Unit != d.mostAdded.Unit || row.Added() <= 0 {
		return 0
	}
	return row.Added() / d.mostAdded.Added()
}

// tableOf names the rows and chooses their scale; fill adds the figures.
func (d *groupedResult) tableOf(rows []*result.Row, columns []string, fill func(*result.Row, figureFormat, *entry)) table {
	what := d.nounFor(rows)
	return table{
		header: append([]string{capitalise(ifElse(what == "row" || what == "total", "name", what))}, columns...),
		count:  len(rows),
		firstRows: func(n, nameWidth int) []entry {
			labels, shared := make([]*result.Label, n), tableScales{}
			for i, row := range rows[:n] {
				labels[i] = &row.Label
				shared.add(row.Unit, magnitude(row))
			}
			entries := make([]entry, n)
			for i, name := range shortLabels(labels, nameWidth) {
				row := rows[i]
				entries[i] = entry{tone: rowTone(row), text: name, note: kindNote(&row.Label, what == "row")}
				fill(row, shared.of(row.Unit, magnitude(row)).formatFor(magnitude(row)), &entries[i])
			}
			return entries
		},
		omitted: func(n int) string { return d.describeOmitted(rows[n:]) },
	}
}

// capitalise is for our own words, which start with an ASCII letter.
func capitalise(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

func rowTone(row *result.Row) tone {
	if row.Level == "" && row.Status == result.Improved {
		return toneGood
	}
	return toneOf(row.Level)
}

// rowNote is the small print under a row's name.
func rowNote(row *result.Row, identity Phrase) Phrase {
	parts := slices.Concat([]Phrase{identity}, remarks(row))
	if row.Status == result.Ignored && row.Better != trace.Neither && Why(row) != "" {
		parts = append(parts, sentence(elide(Why(row), maxNameLength)))
	}
	return join(" · ", parts...)
}

// kindNote says what a row is, where its name and its table's header do not.
func kindNote(label *result.Label, amongOtherKinds bool) Phrase {
	switch {
	case label.Kind == trace.Total:
		return plainf("whole model")
	case label.Host:
		return plainf("host-side call")
	case label.Kind == trace.Type && amongOtherKinds:
		return plainf("operator type")
	case label.Kind == trace.Kernel && amongOtherKinds:
		return plainf("kernel")
	case label.Of != "" && !strings.Contains(label.Name, label.Of):
		return concat(plainf("of "), code(label.Of, maxDetailLength))
	}
	return nil
}

// typeOf is an operator's type, unless its name has it.
func typeOf(label *result.Label) Phrase {
	return ifElse(strings.Contains(label.Name, label.Type), nil, plainf("%s", elide(label.Type, maxDetailLength)))
}

// describeOmitted says what some rows are, how many of them fail, and what they come to together.
func (d *groupedResult) describeOmitted(rows []*result.Row) string {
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

// spreadFold shows how the mean, the spread and the slowest inferences of the rows that matter moved.
func (d *groupedResult) spreadFold() block {
	rows := slice.Where(slices.Concat(d.totals, d.flagged), func(row *result.Row) bool {
		return row.Baseline != nil && row.Current != nil && (row.SpreadChange != nil || row.Baseline.P95 != nil && row.Current.P95 != nil)
	})
	if len(rows) == 0 {
		return nil
	}
	noisier := func(row *result.Row) bool { return row.Spread == result.Noisier }
	rows = slices.Concat(slice.Where(rows, noisier), slices.DeleteFunc(rows, noisier))
	tails := d.tableOf(rows, []string{"Spread", "Mean", "Median", "p95", "p99"}, func(row *result.Row, m figureFormat, e *entry) {
		pair := func(before, after *float64) cell {
			if before == nil || after == nil {
				return cell{}
			}
			return cell{figure: m.figure(*before) + " → " + m.figure(*after), unit: m.name}
		}
		var spread cell
		if row.SpreadChange != nil {
			spread = cell{figure: ratioText(*row.SpreadChange), bold: row.Spread == result.Noisier}
		}
		b, c := row.Baseline, row.Current
		e.cells = []cell{spread, pair(&b.Mean, &c.Mean), pair(b.Median, c.Median), pair(b.P95, c.P95), pair(b.P99, c.P99)}
	})
	tails.omitted = func(n int) string { return count(len(rows)-n, "row") }
	return inTerminalIf(slices.ContainsFunc(rows, noisier), fold{title: "Spread and tail latency", blocks: []block{tails, paragraph{text: ifElse(d.breakdownAgrees(), nil, d.timeBreakdown())}}})
}
