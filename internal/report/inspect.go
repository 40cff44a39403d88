package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// outlineInspection arranges one side: what it is, the total, and then each kind, slowest first.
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
		rows, what := byKind[kind], noun(kind, in.Independent)
		if len(rows) == 0 {
			continue
		}
		title := count(len(rows), what)
		if kind != trace.Total && kind != trace.Metric {
			slices.SortStableFunc(rows, func(a, b *result.InspectedRow) int { return cmp.Compare(b.Mean, a.Mean) })
			title += ifElse(len(rows) > 1, ", slowest first", "")
		}
		if kind != trace.Total {
			doc.blocks = append(doc.blocks, paragraph{text: boldf("%s", title)})
		}
		doc.blocks = append(doc.blocks, inspectionTable(rows, what))
	}
	return doc
}

func inspectionTable(rows []*result.InspectedRow, what string) table {
	varies := slices.ContainsFunc(rows, func(row *result.InspectedRow) bool { return row.StdDev != nil })
	return table{
		header: []string{capitalise(what), ifElse(varies, "Mean ± SD", "Mean"), "Share", "Min", "Max", "p95"},
		count:  len(rows),
		firstRows: func(n, nameWidth int) []entry {
			labels, shared := make([]*result.Label, n), tableScales{}
			for i, row := range rows[:n] {
				labels[i] = &row.Label
				shared.add(row.Unit, row.Mean)
			}
			entries := make([]entry, n)
			for i, name := range shortLabels(labels, nameWidth) {
				row := rows[i]
				m := shared.of(row.Unit, row.Mean).formatFor(row.Mean)
				entries[i] = entry{text: name, note: join(" · ", kindNote(&row.Label, false), typeOf(&row.Label)), cells: []cell{
					m.statsCell(&row.Stats), optionalCell(row.Share, sharePercent),
					optionalCell(ifElse(row.N == 1, nil, row.Min), m.figure), optionalCell(ifElse(row.N == 1, nil, row.Max), m.figure), optionalCell(row.P95, m.figure),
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
			return count(len(rows)-n, what) + ifElse(sum > 0, " ("+sharePercent(sum)+" of the time)", "")
		},
	}
}

func optionalCell(value *float64, write func(float64) string) cell {
	if value == nil {
		return cell{}
	}
	return cell{figure: write(*value)}
}
