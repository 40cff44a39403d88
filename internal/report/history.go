package report

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxEvents is how many of a machine's events the text and the markdown list.
const maxEvents = 200

// HistoryText writes a history's steps and creep for a terminal.
func HistoryText(w io.Writer, h *result.History, terminal Terminal) error {
	return writeText(w, historyOutline(h), terminal, rowLimits{main: maxEvents})
}

// HistoryMarkdown writes a history's steps and creep as markdown.
func HistoryMarkdown(out io.Writer, h *result.History) error {
	w, doc := &markdownWriter{}, historyOutline(h)
	w.heading(3, doc.tone, doc.title)
	w.blocks(doc.blocks, maxEvents)
	_, err := io.WriteString(out, strings.TrimRight(w.String(), "\n")+"\n")
	return err
}

func historyOutline(h *result.History) document {
	var doc document
	var steps, creeps int
	for _, m := range h.Machines {
		first, last := m.Commits[0], m.Commits[len(m.Commits)-1]
		doc.blocks = append(doc.blocks, paragraph{text: concat(boldf("Machine"), plainf(" "), code(m.Name, maxNameLength),
			plainf(": %s, ", number.Count(len(m.Commits), "commit")), commitRange(first.ID, last.ID), plainf("%s.", inBrackets(dateOf(last))))})
		totals := slice.Where(m.Series, func(s *result.Series) bool { return s.Kind == trace.Total && len(s.Values) > 1 })
		for _, s := range totals[:min(len(totals), maxCasesInTable)] {
			doc.blocks = append(doc.blocks, paragraph{text: join(" ", ifElse(s.Case == "", plainf("Whole model"), code(s.Case, maxTitleLength)), trendOf(s.Values, s.Unit))})
		}
		doc.blocks = append(doc.blocks, list{len(m.Events), func(i int) entry { return entry{text: eventLine(m, m.Events[i])} }})
		crept := len(slice.Where(m.Events, func(e result.Event) bool { return e.Creep }))
		steps, creeps = steps+len(m.Events)-crept, creeps+crept
	}
	found := ifElse(steps == 0, "no step", number.Count(steps, "step"))
	doc.title = plainf("History: %s and %s of more than %s", found, ifElse(creeps == 0, "no creep", number.Count(creeps, "creep")), number.Setting(h.Threshold))
	if len(h.Warnings) > 0 {
		doc.blocks = append(doc.blocks, markdownOnly{headingf("About the input:"), sentenceList(toneNeutral, h.Warnings)})
	}
	return doc
}

// eventLine names the commit, or for creep the range, and says what happened there.
func eventLine(m *result.MachineHistory, e result.Event) Phrase {
	from, to := m.Commits[e.From], m.Commits[e.To]
	if e.Creep {
		return concat(plainf("Creep "), commitRange(from.ID, to.ID), plainf(": "), EventSentence(e))
	}
	where := join(" ", commitName(to.ID), ifElse(to.Subject == "", nil, code(to.Subject, maxDetailLength)))
	return concat(where, plainf(" (%safter ", ifElse(to.Time.IsZero(), "", dateOf(to)+", ")), commitName(from.ID),
		plainf("%s): ", ifElse(to.Unmeasured == 0, "", " and "+number.Count(to.Unmeasured, "unmeasured commit"))), EventSentence(e))
}

func commitName(id string) Phrase { return code(result.ShortCommit(id), maxDetailLength) }

func commitRange(from, to string) Phrase {
	if from == to {
		return commitName(to)
	}
	return concat(plainf("from "), commitName(from), plainf(" to "), commitName(to))
}

func dateOf(c result.Commit) string {
	return ifElse(c.Time.IsZero(), "", c.Time.UTC().Format(time.DateOnly))
}

// historySummary says which commits a result's baseline comes from.
func (g *groupedResult) historySummary() Phrase {
	h := g.History
	if h == nil || len(h.Commits) == 0 {
		return nil
	}
	return concat(plainf("Compared with %s of the machine ", number.Count(len(h.Commits), "commit")), code(h.Machine, maxNameLength),
		plainf(", "), commitRange(h.Commits[0], h.Commits[len(h.Commits)-1]), plainf("."))
}

// trend draws the total over the latest commits of the history, followed by the current build.
func (g *groupedResult) trend() paragraph {
	total := g.mainTotal()
	if total == nil || len(total.Trend) < 2 || total.Current == nil {
		return paragraph{}
	}
	unit, now := shortUnit(total.Unit), *cmp.Or(total.Current.Median, &total.Current.Mean)
	past := total.Trend[max(0, len(total.Trend)-maxBars):]
	bars := []rune(sparkline(append(slices.Clone(past), now)))
	return paragraph{text: concat(plainf("Trend of the %s over %s: ", ifElse(total == g.device, trace.DeviceTotal, "total"), number.Count(len(past), "commit")),
		Phrase{{string(bars[:len(past)]), Code}}, plainf(" %s, and now ", number.Pair(past[0], "→", past[len(past)-1], unit)),
		Phrase{{string(bars[len(past):]), Code}}, plainf(" %s (medians).", number.Amount(now, unit)))}
}

// maxBars is the width of a trend. Where there are more commits, a bar is the median of several.
const maxBars = 40

func trendOf(values []float64, unit string) Phrase {
	bars := make([]float64, min(len(values), maxBars))
	for i := range bars {
		bars[i] = stat.Median(values[i*len(values)/len(bars) : (i+1)*len(values)/len(bars)])
	}
	return concat(Phrase{{sparkline(bars), Code}}, plainf(" %s", number.Pair(bars[0], "→", bars[len(bars)-1], shortUnit(unit))))
}

// sparkline draws a bar for each value. Its scale spans at least a fifth of the smallest, so that a steady series
// looks flat.
func sparkline(values []float64) string {
	const leastSpan = 0.2
	bars, low := []rune("▁▂▃▄▅▆▇█"), slices.Min(values)
	span := max(slices.Max(values)-low, leastSpan*low, math.SmallestNonzeroFloat64)
	return string(slice.Map(values, func(v float64) rune {
		return bars[min(max(int(math.Round((v-low)/span*float64(len(bars)-1))), 0), len(bars)-1)]
	}))
}
