package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// folds returns the collapsible sections, which hold everything that is not needed to act on the
// verdict.
func (g *groupedResult) folds() []block {
	return []block{
		g.symptomsFold(),
		markdownOnly{g.foldOf("Counted in the rows above", g.explained)},
		g.reasonsFold(),
		g.spreadFold(),
		markdownOnly{g.foldOf("Grew with the input", g.withInput)},
		markdownOnly{g.foldOf("Grew in the rewrite", g.rewritten)},
		g.foldOf("Worse, but not gated", g.notGated),
		markdownOnly{g.foldOf("Within the noise", g.unsure)},
		g.foldOf("Improved", g.improved),
		g.foldOf("New", g.added),
		g.foldOf("Removed", g.removed),
		markdownOnly(shortened([]block{g.foldOf("By block", g.blocks)}, maxBlockRows)),
		markdownOnly{g.foldOf("By type", g.types)},
		// If no row is flagged, a terminal shows the first of these, so that a pass has figures too.
		inTerminalIf(len(g.flagged) == 0, g.foldOf("No regression", g.unchanged)),
		markdownOnly{g.foldOf("Ignored", g.ignored)},
	}
}

// maxBlockRows is how many blocks their fold shows. They repeat the operators' time.
const maxBlockRows = 10

// shortened limits the folds among some blocks to a number of rows each.
func shortened(blocks []block, maxRows int) []block {
	return slice.Map(blocks, func(b block) block {
		switch b := b.(type) {
		case fold:
			b.maxRows = maxRows
			return b
		case markdownOnly:
			return markdownOnly(shortened(b, maxRows))
		}
		return b
	})
}

// symptomsFold lists the findings that the cause sums up.
func (g *groupedResult) symptomsFold() block {
	symptoms := slice.Where(g.listed, g.isSymptom)
	if len(symptoms) == 0 {
		return nil
	}
	return markdownOnly{fold{title: "What follows from the cause", contents: number.Count(len(symptoms), "finding"), blocks: []block{findingList(symptoms)}}}
}

// inTerminalIf returns a block that markdown always shows, and a terminal only on a condition.
func inTerminalIf(condition bool, b block) block { return ifElse[block](condition, b, markdownOnly{b}) }

// foldOf returns a fold with a table for each kind among the rows, or nil if there are none. If the
// result has a total, its metrics are secondary, and a terminal leaves them out.
func (g *groupedResult) foldOf(title string, rows []*result.Row) block {
	var contents []string
	var tables []block
	anyPrimary := false
	for _, kind := range trace.Scopes {
		ofKind := slice.Where(rows, func(row *result.Row) bool { return row.Kind == kind })
		if len(ofKind) == 0 {
			continue
		}
		primary := kind != trace.Metric || g.total == nil
		anyPrimary = anyPrimary || primary
		contents = append(contents, number.Count(len(ofKind), g.nounFor(ofKind)))
		tables = append(tables, inTerminalIf(primary, g.table(ofKind)))
	}
	if len(tables) == 0 {
		return nil
	}
	return inTerminalIf(anyPrimary, fold{title: title, contents: strings.Join(contents, ", "), blocks: tables})
}

// reasonsFold gives the full name of each row that fails or warns, and the reason.
func (g *groupedResult) reasonsFold() block {
	rows := slice.Where(slices.Concat(g.totals, g.flagged), func(row *result.Row) bool { return row.Level.Counts() })
	if len(rows) == 0 {
		return nil
	}
	reasons := list{len(rows), func(i int) entry {
		row := rows[i]
		name := concat(code(row.Name, maxNameLength), plainf("%s", repeatSuffix(&row.Label)))
		return entry{tone: toneOf(row.Level), text: join(": ", name, ifElse(Why(row) == "", nil, sentence(Why(row))))}
	}}
	return markdownOnly{fold{title: "Why each row fails or warns", blocks: []block{reasons}}}
}

// spreadFold shows how the spread, the mean and the percentiles moved, for the totals and the
// flagged rows.
func (g *groupedResult) spreadFold() block {
	rows := slice.Where(slices.Concat(g.totals, g.flagged), func(row *result.Row) bool {
		return row.Baseline != nil && row.Current != nil && (row.SpreadChange != nil || row.Baseline.P95 != nil && row.Current.P95 != nil)
	})
	if len(rows) == 0 {
		return nil
	}
	noisier := func(row *result.Row) bool { return row.Spread == result.Noisier }
	rows = slices.Concat(slice.Where(rows, noisier), slices.DeleteFunc(rows, noisier))
	t := g.tableOf(rows, []string{"Spread", "Mean", "Median", "p95", "p99"}, func(row *result.Row, format figureFormat, e *entry) {
		pair := func(before, after *float64) cell {
			if before == nil || after == nil {
				return cell{}
			}
			return cell{figure: format.figure(*before) + " → " + format.figure(*after), unit: format.Name}
		}
		var spread cell
		if row.SpreadChange != nil {
			spread = cell{figure: ratioText(*row.SpreadChange), bold: row.Spread == result.Noisier}
		}
		b, c := row.Baseline, row.Current
		e.cells = []cell{spread, pair(&b.Mean, &c.Mean), pair(b.Median, c.Median), pair(b.P95, c.P95), pair(b.P99, c.P99)}
	})
	t.omitted = func(n int) string { return number.Count(len(rows)-n, "row") }
	return inTerminalIf(slices.ContainsFunc(rows, noisier), fold{title: "Spread and tail latency", blocks: []block{t, paragraph{text: ifElse(g.breakdownAgrees(), nil, g.timeBreakdown())}}})
}
