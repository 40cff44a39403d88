package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// folds hold all that is not needed to act on the verdict.
func (d *digest) folds() []block {
	return []block{
		d.reasons(),
		d.tails(),
		d.foldOf("Worse, but not gated", d.noted),
		d.foldOf("Improved", d.improved),
		d.foldOf("New", d.added),
		d.foldOf("Removed", d.removed),
		reference{d.foldOf("By type", d.steady[trace.Type])},
		// With nothing to blame a terminal shows the start of this, so that a pass has figures too.
		shownIf(len(d.flagged) == 0, d.theRest()),
		reference{d.foldOf("Ignored", d.ignored)},
		d.setup(),
	}
}

// shownIf makes a block a reference unless it matters.
func shownIf(matters bool, b block) block { return pick[block](matters, b, reference{b}) }

func (d *digest) foldOf(title string, rows []*compare.Row) block {
	if len(rows) == 0 {
		return nil
	}
	return fold{title: title + ": " + count(len(rows), d.nounFor(rows)), blocks: []block{d.table(rows)}}
}

// theRest has a table for each kind of the rows to which nothing happened.
func (d *digest) theRest() block {
	var contents []string
	var tables []block
	for _, kind := range kinds {
		if rows := d.steady[kind]; len(rows) > 0 && kind != trace.Type {
			contents = append(contents, count(len(rows), d.nounFor(rows)))
			tables = append(tables, shownIf(len(tables) == 0, d.table(rows)))
		}
	}
	if len(tables) == 0 {
		return nil
	}
	return fold{title: "No regression: " + strings.Join(contents, ", "), blocks: tables}
}

// reasons gives the whole name of each row that fails or warns, and why it does.
func (d *digest) reasons() block {
	rows := where(slices.Concat(d.whole, d.flagged), func(row *compare.Row) bool { return counts(row.Level) })
	if len(rows) == 0 {
		return nil
	}
	reasons := list{len(rows), func(i int) entry {
		row := rows[i]
		name := concat(code(row.Name, longestName), words("%s", repeat(&row.Label)))
		return entry{tone: toneOf(row.Level), text: join(": ", name, pick(row.Why == "", nil, fullSentence(row.Why)))}
	}}
	return reference{fold{title: "Why each row fails or warns", blocks: []block{reasons}}}
}
