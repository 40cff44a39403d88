package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// table compares both sides of some rows, of which there is at least one.
func (d *digest) table(rows []*compare.Row) table {
	allTime := !slices.ContainsFunc(rows, func(row *compare.Row) bool { return !isTime(row.Unit) })
	return d.tableOf(rows, []string{"Change", pick(allTime, "Time added", "Difference"), "Baseline", "Current"},
		func(row *compare.Row, m measure) (phrase, []cell) {
			change := cell{changeOf(row), intervalOf(row), counts(row.Level)}
			var added cell
			if row.Delta != nil {
				added.main = m.delta(*row.Delta)
			}
			return d.note(row), []cell{change, added, sideCell(row.Baseline, m), sideCell(row.Current, m)}
		})
}

func (d *digest) tableOf(rows []*compare.Row, columns []string, fill func(*compare.Row, measure) (phrase, []cell)) table {
	what := d.nounFor(rows)
	return table{
		header: append([]string{capital(pick(what == "row" || what == "total", "name", what))}, columns...),
		count:  len(rows),
		first: func(n, nameWidth int) []entry {
			labels, shared := make([]*compare.Label, n), scales{}
			for i, row := range rows[:n] {
				labels[i] = &row.Label
				shared.add(row.Unit, typical(row))
			}
			entries := make([]entry, n)
			for i, name := range shortLabels(labels, nameWidth) {
				row := rows[i]
				entries[i] = entry{tone: rowTone(row), text: name}
				entries[i].note, entries[i].cells = fill(row, shared.of(row.Unit, typical(row)).near(typical(row)))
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

func rowTone(row *compare.Row) tone {
	if row.Level == "" && row.Status == compare.Improved {
		return good
	}
	return toneOf(row.Level)
}

func sideCell(stats *compare.Stats, m measure) cell {
	if stats == nil {
		return cell{}
	}
	return cell{main: m.spread(stats), sub: countOf(stats)}
}

// note is the small print under a row's name.
func (d *digest) note(row *compare.Row) phrase {
	parts := slices.Concat([]phrase{identity(&row.Label)}, remarks(row))
	if row.Status == compare.Ignored && row.Why != "" {
		parts = append(parts, sentence(elide(row.Why, longestName)))
	}
	return join(" · ", append(parts, judgedIn(row))...)
}

// identity says what a row is, where its name does not.
func identity(label *compare.Label) phrase {
	switch {
	case label.Kind == trace.Total:
		return words("whole model")
	case label.Host:
		return words("whole host-side call")
	case label.Kind == trace.Type:
		return words("all operators of this type")
	case label.Kind == trace.Kernel:
		return words("kernel")
	case label.Of != "" && !strings.Contains(label.Name, label.Of):
		return concat(words("of "), code(label.Of, longestDetail))
	case label.Type != "" && !strings.Contains(label.Name, label.Type):
		return words("%s", elide(label.Type, longestDetail))
	}
	return nil
}

// sumUp says what some rows are, how many of them fail, and what they come to together.
func (d *digest) sumUp(rows []*compare.Row) string {
	what := d.nounFor(rows)
	failures, sum, summable := 0, 0.0, what == "operator" || what == "kernel"
	for _, row := range rows {
		if row.Level == compare.Fail {
			failures++
		}
		sum += delta(row)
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

// tails shows how the spread and the slowest inferences of the rows that matter moved.
func (d *digest) tails() fold {
	rows := slices.DeleteFunc(slices.Concat(d.whole, d.flagged), func(row *compare.Row) bool {
		return row.Baseline == nil || row.Current == nil || row.SpreadChange == nil && (row.Baseline.P95 == nil || row.Current.P95 == nil)
	})
	if len(rows) == 0 {
		return fold{}
	}
	tails := d.tableOf(rows, []string{"Spread", "Median", "p95", "p99"}, func(row *compare.Row, m measure) (phrase, []cell) {
		pair := func(before, after *float64) cell {
			if before == nil || after == nil {
				return cell{}
			}
			return cell{main: m.bare(*before) + " → " + m.value(*after)}
		}
		var spread cell
		if row.SpreadChange != nil {
			spread = cell{main: times(*row.SpreadChange), strong: row.Spread == compare.Noisier}
		}
		b, c := row.Baseline, row.Current
		return nil, []cell{spread, pair(b.Median, c.Median), pair(b.P95, c.P95), pair(b.P99, c.P99)}
	})
	noisier := slices.ContainsFunc(rows, func(row *compare.Row) bool { return row.Spread == compare.Noisier })
	return fold{title: "Spread and tail latency", blocks: []block{tails}, reference: !noisier}
}
