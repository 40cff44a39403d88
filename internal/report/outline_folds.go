package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// folds hold all that is not needed to act on the verdict.
func (d *groupedResult) folds() []block {
	return []block{
		d.reasonsFold(),
		d.spreadFold(),
		d.foldOf("Worse, but not gated", d.notGated),
		markdownOnly{d.foldOf("Within the noise", d.unsure)},
		d.foldOf("Improved", d.improved),
		d.foldOf("New", d.added),
		d.foldOf("Removed", d.removed),
		markdownOnly{d.foldOf("By type", d.types)},
		// With nothing to blame a terminal shows the start of this, so that a pass has figures too.
		inTerminalIf(len(d.flagged) == 0, d.foldOf("No regression", d.unchanged)),
		markdownOnly{d.foldOf("Ignored", d.ignored)},
		d.settingsFold(),
	}
}

// inTerminalIf makes a block a reference unless it matters.
func inTerminalIf(matters bool, b block) block { return ifElse[block](matters, b, markdownOnly{b}) }

// foldOf has a table for each kind among the rows. Beside a total, metrics are only a reference.
func (d *groupedResult) foldOf(title string, rows []*result.Row) block {
	var contents []string
	var tables []block
	matters := false
	for _, kind := range trace.Scopes {
		alike := slice.Where(rows, func(row *result.Row) bool { return row.Kind == kind })
		if len(alike) == 0 {
			continue
		}
		main := kind != trace.Metric || d.total == nil
		matters = matters || main
		contents = append(contents, count(len(alike), d.nounFor(alike)))
		tables = append(tables, inTerminalIf(main, d.table(alike)))
	}
	if len(tables) == 0 {
		return nil
	}
	return inTerminalIf(matters, fold{title: title + ": " + strings.Join(contents, ", "), blocks: tables})
}

// reasonsFold gives the whole name of each row that fails or warns, and why it does.
func (d *groupedResult) reasonsFold() block {
	rows := slice.Where(slices.Concat(d.totals, d.flagged), func(row *result.Row) bool { return row.Level.Counts() })
	if len(rows) == 0 {
		return nil
	}
	reasons := list{len(rows), func(i int) entry {
		row := rows[i]
		name := concat(code(row.Name, maxNameLength), plainf("%s", repeatSuffix(&row.Label)))
		return entry{tone: toneOf(row.Level), text: join(": ", name, ifElse(Why(row) == "", nil, fullSentence(Why(row))))}
	}}
	return markdownOnly{fold{title: "Why each row fails or warns", blocks: []block{reasons}}}
}
