package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// folds hold all that is not needed to act on the verdict.
func (d *digest) folds() []block {
	return []block{
		d.reasons(),
		d.tails(),
		d.foldOf("Worse, but not gated", d.noted),
		reference{d.foldOf("Within the noise", d.unsure)},
		d.foldOf("Improved", d.improved),
		d.foldOf("New", d.added),
		d.foldOf("Removed", d.removed),
		reference{d.foldOf("By type", d.types)},
		// With nothing to blame a terminal shows the start of this, so that a pass has figures too.
		shownIf(len(d.flagged) == 0, d.foldOf("No regression", d.steady)),
		reference{d.foldOf("Ignored", d.ignored)},
		d.setup(),
	}
}

// shownIf makes a block a reference unless it matters.
func shownIf(matters bool, b block) block { return pick[block](matters, b, reference{b}) }

// foldOf has a table for each kind among the rows. Beside a total, metrics are only a reference.
func (d *digest) foldOf(title string, rows []*result.Row) block {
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
		tables = append(tables, shownIf(main, d.table(alike)))
	}
	if len(tables) == 0 {
		return nil
	}
	return shownIf(matters, fold{title: title + ": " + strings.Join(contents, ", "), blocks: tables})
}

// reasons gives the whole name of each row that fails or warns, and why it does.
func (d *digest) reasons() block {
	rows := slice.Where(slices.Concat(d.whole, d.flagged), func(row *result.Row) bool { return row.Level.Counts() })
	if len(rows) == 0 {
		return nil
	}
	reasons := list{len(rows), func(i int) entry {
		row := rows[i]
		name := concat(code(row.Name, longestName), words("%s", repeat(&row.Label)))
		return entry{tone: toneOf(row.Level), text: join(": ", name, pick(Why(row) == "", nil, fullSentence(Why(row))))}
	}}
	return reference{fold{title: "Why each row fails or warns", blocks: []block{reasons}}}
}
