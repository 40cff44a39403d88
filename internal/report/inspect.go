package report

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// InspectText writes an inspection for a terminal.
func InspectText(w io.Writer, inspection *result.Inspection, terminal Terminal) error {
	return writeText(w, outlineInspection(inspection), terminal, rowLimits{main: 60})
}

// outlineInspection arranges one side: its format and set-up, the total, and a table for each other kind of row.
func outlineInspection(in *result.Inspection) document {
	var facts []Phrase
	all := factsOf(&in.Side)
	delete(all, "format")
	for _, key := range slices.Sorted(maps.Keys(all)) {
		facts = append(facts, concat(plainf("%s: ", elide(key, maxDetailLength)), factValue(all[key])))
	}
	doc := document{
		title:  plainf("%s: %s", in.Format, sampleCounts(&in.Side)),
		blocks: []block{paragraph{text: join("; ", facts...)}, sentenceList(toneWarning, in.Warnings)},
	}
	byKind := map[trace.Scope][]*result.InspectedRow{}
	for _, row := range in.Rows {
		kind := ifElse(row.Host && len(byKind[trace.Total]) > 0, trace.Total, row.Kind)
		byKind[kind] = append(byKind[kind], row)
	}
	for _, kind := range trace.Scopes {
		rows, rowNoun := byKind[kind], noun(kind, in.Independent)
		if len(rows) == 0 {
			continue
		}
		title := number.Count(len(rows), rowNoun)
		if kind != trace.Total && kind != trace.Metric {
			slices.SortStableFunc(rows, func(a, b *result.InspectedRow) int { return cmp.Compare(b.Mean, a.Mean) })
			title += ifElse(len(rows) > 1, ", slowest first", "")
		}
		if kind != trace.Total {
			doc.blocks = append(doc.blocks, headingf("%s", title))
		}
		doc.blocks = append(doc.blocks, inspectionTable(rows, rowNoun))
	}
	return doc
}

func inspectionTable(rows []*result.InspectedRow, rowNoun string) table {
	varies := slices.ContainsFunc(rows, func(row *result.InspectedRow) bool { return row.StdDev != nil })
	return table{
		header: []string{capitalise(rowNoun), ifElse(varies, "Mean ± SD", "Mean"), "Share", "Min", "Max", "p95"},
		count:  len(rows),
		firstRows: func(n, nameWidth int) []entry {
			labels, shared := make([]*result.Label, n), tableScales{}
			for i, row := range rows[:n] {
				labels[i] = &row.Label
				shared.add(&row.Label, row.Mean)
			}
			entries := make([]entry, n)
			for i, name := range shortLabels(labels, nameWidth) {
				row := rows[i]
				format := formatFor(shared.of(&row.Label, row.Mean), row.Mean)
				entries[i] = entry{text: name, note: join(" · ", kindNote(&row.Label, false), typeOf(&row.Label)), cells: []cell{
					format.statsCell(&row.Stats), optionalCell(row.Share, number.SharePercent),
					optionalCell(ifElse(row.N == 1, nil, row.Min), format.figure), optionalCell(ifElse(row.N == 1, nil, row.Max), format.figure), optionalCell(row.P95, format.figure),
				}}
			}
			return entries
		},
		omitted: func(n int) string {
			sum := 0.0
			for _, row := range rows[n:] {
				if row.Share != nil {
					sum += *row.Share
				}
			}
			return number.Count(len(rows)-n, rowNoun) + ifElse(sum > 0, " ("+number.SharePercent(sum)+" of the time)", "")
		},
	}
}
