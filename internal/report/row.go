package report

import (
	"fmt"
	"math"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// RowSummary says in one line of plain text what happened to a row.
func RowSummary(row *result.Row) string {
	var evidence phrase
	if interval := intervalOf(row); interval != "" {
		evidence = words("interval %s", interval)
	}
	evidence = join(", ", evidence, pick(judgedInCycles(row), words("judged in cycles"), nil))
	return join("; ", concat(subject(row), words(" %s", predicate(row))), evidence, words("%s", means(row)), join(", ", remarks(row)...)).String()
}

// subject names a row within a sentence.
func subject(row *result.Row) phrase {
	name := concat(code(row.Name, longestTitle), words("%s", repeat(&row.Label)))
	switch row.Kind {
	case trace.Total:
		return concat(words("the whole model ("), name, words(")"))
	case trace.Type:
		return concat(words("operator type "), name)
	case trace.Kernel:
		return concat(words("kernel "), name)
	default:
		return name
	}
}

// predicate says the main thing that happened to a row: "is 31.0% slower (+61.3 µs)".
func predicate(row *result.Row) string {
	moved := row.Status == result.Regressed || row.Status == result.Unsure
	switch {
	case row.OverBudget && row.Status != result.Regressed && row.Budget != nil:
		return "misses its budget of " + budgetOf(row) + budgeted(row)
	case row.Status == result.Added:
		return "is new" + inBrackets(deltaOf(row))
	case row.Status == result.Removed:
		return "was removed" + inBrackets(deltaOf(row))
	case row.Spread == result.Noisier && !moved:
		return "is noisier" + inBrackets(spreadOf(row))
	case row.Change == nil && moved && row.Baseline != nil && row.Baseline.Mean == 0:
		return "rose from zero" + inBrackets(deltaOf(row))
	case row.Change == nil && moved:
		return "got worse" + inBrackets(deltaOf(row))
	case row.Change == nil:
		return "has no change to judge"
	}
	return movement(row)
}

// meansDisagree reports whether a row's means tell another story than its Change, as spikes or a
// changed clock can make them. A reader who checks one against the other needs to be told why.
func meansDisagree(row *result.Row) bool {
	if row.Change == nil || row.Baseline == nil || row.Baseline.Mean <= 0 {
		return false
	}
	judged := directed(row, *row.Change)
	return math.Abs(delta(row)/row.Baseline.Mean-judged) > max(0.02, math.Abs(judged)/5)
}

// movement words a row's Change and Delta.
func movement(row *result.Row) string {
	switch {
	case delta(row)*directed(row, *row.Change) <= 0:
		// With opposite signs the two would read as a contradiction; the table has both.
		return trend(row)
	case meansDisagree(row):
		return trend(row) + inBrackets("mean "+deltaOf(row))
	}
	return trend(row) + inBrackets(deltaOf(row))
}

// trend words a row's Change: a time is slower or faster, and anything else rises or falls.
func trend(row *result.Row) string {
	change, doubt := directed(row, *row.Change), row.Status == result.Unsure
	size := percent(math.Abs(change))
	switch {
	case size == percent(0) && !doubt:
		return "is unchanged"
	case row.Status == result.OK:
		// Neither slower nor faster: a change of this size may be noise.
		return "moved by " + signedPercent(change)
	case isTime(row.Unit) && row.Better == trace.Lower:
		return pick(doubt, "may be ", "is ") + size + pick(change > 0, " slower", " faster")
	case doubt:
		return "may have " + pick(change > 0, "risen ", "fallen ") + size
	}
	return pick(change > 0, "rose ", "fell ") + size
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func inBrackets(text string) string { return pick(text == "", "", " ("+text+")") }

// directed turns a change in which above 0 is worse into one in which above 0 is more.
func directed(row *result.Row, change float64) float64 {
	return pick(row.Better == trace.Higher, -change, change)
}

// changeOf is the figure that was judged, or a word where there is none.
func changeOf(row *result.Row) string {
	switch {
	case row.Change != nil:
		return signedPercent(directed(row, *row.Change))
	case row.Status == result.Added:
		return "new"
	case row.Status == result.Removed:
		return "removed"
	case row.Baseline != nil && row.Current != nil && row.Baseline.Mean == 0 && row.Current.Mean != 0:
		return "from 0"
	}
	return ""
}

func intervalOf(row *result.Row) string {
	if row.Interval == nil {
		return ""
	}
	a, b := directed(row, row.Interval[0]), directed(row, row.Interval[1])
	return signed(points(min(a, b))) + " to " + signedPercent(max(a, b))
}

func deltaOf(row *result.Row) string {
	if row.Delta == nil {
		return ""
	}
	return signedAmount(*row.Delta, row.Unit)
}

func spreadOf(row *result.Row) string {
	if row.SpreadChange == nil {
		return ""
	}
	return "spread " + times(*row.SpreadChange)
}

func times(ratio float64) string {
	return "×" + fixed(ratio, pick(ratio < 0.1, 2, pick(ratio < 10, 1, 0)))
}

func budgetOf(row *result.Row) string {
	return amount(row.Budget.Limit, pick(row.Budget.Unit == "", row.Unit, row.Budget.Unit))
}

// budgeted is the current mean in the budget's unit.
func budgeted(row *result.Row) string {
	switch {
	case row.Current == nil:
		return ""
	case row.Budget.Unit == trace.Cycles && row.Current.MeanCycles != nil:
		return " (now " + amount(*row.Current.MeanCycles, trace.Cycles) + ")"
	}
	return " (now " + amount(row.Current.Mean, row.Unit) + ")"
}

// judgedInCycles reports whether a row's Change comes from other figures than those shown.
func judgedInCycles(row *result.Row) bool {
	return row.JudgedIn == trace.Cycles && row.Unit != trace.Cycles
}

// typical is the size of a row's figures, for choosing how to write them.
func typical(row *result.Row) float64 {
	size := 0.0
	for _, stats := range []*result.Stats{row.Baseline, row.Current} {
		if stats != nil {
			size = max(size, math.Abs(stats.Mean))
		}
	}
	return size
}

// means is "197.9 ± 1.6 µs (n=27) → 259.2 ± 2.0 µs (n=27)".
func means(row *result.Row) string {
	m := scaleFor(row.Unit, typical(row)).near(typical(row))
	side := func(stats *result.Stats) string {
		if stats == nil {
			return "absent"
		}
		c := m.describe(stats)
		return c.main() + inBrackets(c.sub)
	}
	return side(row.Baseline) + " → " + side(row.Current)
}

// remarks lists what else there is to know about a row, in a few words each.
func remarks(row *result.Row) []phrase {
	var out []phrase
	add := func(when bool, text string) {
		if when {
			out = append(out, words("%s", text))
		}
	}
	// A flagged row has regressed unless another reason is given.
	add(row.Status == result.Regressed && (row.Level == result.Warn || row.OverBudget || row.Spread == result.Noisier), "regressed")
	add(row.Level == result.Note && (row.Host || row.Kind == trace.Total), "not gated")
	add(row.Status == result.Ignored && row.Better != trace.Neither, "ignored")
	add(row.Status == result.Unsure, "unsure"+pick(row.MoreRuns > 0 && counts(row.Level), ": needs "+moreRuns(row.MoreRuns), ""))
	add(row.Spread == result.Noisier, "noisier"+pick(row.SpreadChange == nil, "", ": "+spreadOf(row)))
	if row.Budget != nil {
		add(true, fmt.Sprintf("%s its budget of %s", pick(row.OverBudget, "misses", "meets"), budgetOf(row)))
	}
	add(row.Better == trace.Higher, "higher is better")
	add(row.Better == trace.Neither, "not judged")
	if row.Was != "" {
		out = append(out, concat(words("was "), code(row.Was, longestDetail)))
	}
	return out
}

func moreRuns(n int) string { return count(n, "more run") + " a side" }
