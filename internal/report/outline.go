package report

import (
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// maxMainRows is how many flagged rows stand in the open. More would push the advice off the screen.
const maxMainRows = 10

// outline arranges a result: first what happened and what to do, then the evidence, then the rest.
func (d *groupedResult) outline() document {
	return document{d.tone(), d.headline(), slices.Concat(
		d.opening(), d.mainTable(), []block{d.findings(false)}, d.nextSteps(), d.reliability(), d.folds(), d.smallPrint(),
	)}
}

func (d *groupedResult) opening() []block {
	blocks := []block{paragraph{text: join(" ", d.totalSentence(), d.statusCounts())}}
	if d.Error != nil {
		blocks = append(blocks, errorBlocks(d.Error)...)
	}
	if d.Skipped != "" {
		blocks = append(blocks, paragraph{text: fullSentence(d.Skipped)})
	}
	blocks = append(blocks, sentenceList(toneNote, d.Notices), d.findings(true))
	if first, _ := d.advice(); first != "" {
		blocks = append(blocks, labelled("What to do", first))
	}
	return blocks
}

// advice returns the piece that opens the report, unless an error's cure does, and the rest.
func (d *groupedResult) advice() (first string, rest []string) {
	if len(d.Advice) == 0 || d.Error != nil && d.Error.Cure != "" {
		return "", d.Advice
	}
	return d.Advice[0], d.Advice[1:]
}

func labelled(label, text string) paragraph {
	return paragraph{text: concat(boldf("%s:", label), plainf(" "), fullSentence(text))}
}

func errorBlocks(err *diag.Error) []block {
	blocks := []block{paragraph{text: plainf("Nothing was compared, so this says nothing about performance.")}}
	if place := err.Place(); place != "" {
		blocks = append(blocks, paragraph{text: concat(boldf("Where:"), plainf(" "), code(place, maxNameLength))})
	}
	// The headline has a short cause whole. A long one is several mistakes, or a command's output.
	if lines := strings.Split(strings.TrimSpace(err.Cause), "\n"); len(lines) > 1 {
		blocks = append(blocks, sentenceList(toneNeutral, lines))
	} else if elide(err.Cause, 2*maxTitleLength) != err.Cause {
		blocks = append(blocks, labelled("Cause", err.Cause))
	}
	if err.Cure != "" {
		// No full stop is added: a cure often ends in a command to copy.
		blocks = append(blocks, paragraph{text: concat(boldf("What to do:"), plainf(" "), sentence(err.Cure))})
	}
	return blocks
}

// findings lists either those that bear on the verdict or those that do not.
func (d *groupedResult) findings(counting bool) list {
	chosen := slice.Where(d.Findings, func(f result.Finding) bool { return f.Level.Counts() == counting })
	return list{len(chosen), func(i int) entry {
		return entry{tone: toneOf(chosen[i].Level), text: fullSentence(chosen[i].Message)}
	}}
}

// mainTable is the one table in the open: the whole model, and under it the rows to blame.
func (d *groupedResult) mainTable() []block {
	open := slices.Concat(d.totals, d.flagged[:min(maxMainRows, len(d.flagged))], d.contributing, d.unfolded)
	if len(open) == 0 {
		return nil
	}
	blocks := []block{d.table(open)}
	if rest := d.flagged[min(maxMainRows, len(d.flagged)):]; len(rest) > 0 {
		title := count(len(rest), "more "+d.nounFor(rest)) + " with a failure or a warning"
		blocks = append(blocks, fold{title: title, blocks: []block{d.table(rest)}, urgent: true})
	}
	return append(blocks, paragraph{text: ifElse(d.breakdownAgrees(), d.timeBreakdown(), nil)})
}

// breakdownAgrees reports whether the means, which the account splits, tell the same story as the
// total's judged figures. If not, the account belongs in a fold.
func (d *groupedResult) breakdownAgrees() bool {
	return d.total == nil || d.total.Delta == nil || math.Abs(*d.total.Delta-d.total.Added()) <= 0.1*math.Abs(*d.total.Delta)
}

// timeBreakdown shows how the rows' added time makes up the total's change.
func (d *groupedResult) timeBreakdown() Phrase {
	a := d.Account
	if a == nil || len(d.flagged)+len(d.improved)+len(d.added)+len(d.removed) == 0 && (d.total == nil || d.total.Status == result.OK) {
		return nil
	}
	largest := max(a.Total, -a.Total, a.Matched, -a.Matched, a.Added, -a.Removed, a.Remainder, -a.Remainder)
	m := scaleFor(a.Unit, largest).formatFor(largest)
	parts := []string{m.delta(a.Matched) + " in operators on both sides"}
	if a.Added != 0 {
		parts = append(parts, m.delta(a.Added)+" in new ones")
	}
	if a.Removed != 0 {
		parts = append(parts, m.delta(a.Removed)+" in removed ones")
	}
	return plainf("The whole model's mean moved by %s: %s and %s outside any operator.", m.delta(a.Total), strings.Join(parts, ", "), m.delta(a.Remainder))
}

func (d *groupedResult) nextSteps() []block {
	var blocks []block
	if _, rest := d.advice(); len(rest) > 0 {
		blocks = append(blocks, paragraph{text: boldf("Also:")}, list{len(rest), func(i int) entry { return entry{text: fullSentence(rest[i])} }})
	}
	if lead := d.updateIntro(); lead != "" {
		blocks = append(blocks, paragraph{text: plainf("%s", lead)}, command(d.UpdateCommand))
	}
	return blocks
}

// reliability say how far the verdict can be trusted.
func (d *groupedResult) reliability() []block {
	var blocks []block
	if len(d.Warnings) > 0 {
		blocks = append(blocks, paragraph{text: boldf("About the input:")}, sentenceList(toneNeutral, d.Warnings))
	}
	return append(blocks, paragraph{text: d.sensitivity()})
}

// smallPrint says what was measured, and what such data cannot show.
func (d *groupedResult) smallPrint() []block {
	parts := slices.Concat([]Phrase{d.dataSummary()}, d.caveats())
	return []block{paragraph{text: join(" ", parts...), aside: true}}
}
