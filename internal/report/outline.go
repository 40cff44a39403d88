package report

import (
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// maxMainRows is how many flagged rows the main table shows. More would push the advice off the
// screen.
const maxMainRows = 10

// outline arranges a result: first what happened and what to do, then the evidence, then the rest.
func (g *groupedResult) outline() document {
	if len(g.cases) > 0 {
		return document{g.tone(), g.headline(), g.casesOutline()}
	}
	// A headline with the whole model's figures is followed by the cause, and not by those figures again.
	early, late := g.summary(), paragraph{}
	if g.leadsWithFigures() {
		early, late = late, early
	}
	return document{g.tone(), g.headline(), slices.Concat(
		g.causeBlocks(), []block{g.whereOnDevice(), early}, g.opening(), g.mainTable(), []block{late, g.trend(), g.findings(false)},
		g.nextSteps(), g.reliability(), g.folds(), []block{g.settingsFold()}, g.footer(),
	)}
}

// summary says how the whole model changed, and counts its operators.
func (g *groupedResult) summary() paragraph {
	if g.device != nil {
		return paragraph{text: g.deviceSummary()}
	}
	return paragraph{text: join(" ", g.totalSentence(), g.statusCounts())}
}

// causeBlocks gives the cause and its symptoms, unless there is none or an earlier case has the same.
func (g *groupedResult) causeBlocks() []block {
	if !slices.ContainsFunc(g.listed, g.isCause) {
		return nil
	}
	label, text := boldf("Cause:"), sentence(g.cause.Message)
	if g.passed() && !g.aboutTotal() { // it had no effect
		label = ifElse(g.name == "", boldf("What changed:"), concat(boldf("What changed in"), plainf(" "), g.caseName(), plainf(":")))
	}
	return []block{paragraph{text: join(" ", label, text, ifElse(g.cause.Symptoms == "", nil, sentence(g.cause.Symptoms)))}}
}

// opening lists what else affects the verdict, and gives the most useful piece of advice.
func (g *groupedResult) opening() []block {
	var blocks []block
	if g.Error != nil {
		blocks = append(blocks, errorBlocks(g.Error)...)
	}
	if g.Skipped != "" {
		blocks = append(blocks, paragraph{text: sentence(g.Skipped)})
	}
	return append(blocks, sentenceList(toneNote, g.Notices), g.findings(true), g.firstAdvice(), g.grownSizes())
}

// grownSizes lists the sizes that fail or warn, apart from one that the headline names.
func (g *groupedResult) grownSizes() list {
	rows := slice.Where(g.flagged, func(row *result.Row) bool { return isSize(&row.Label) && row != g.topic.row })
	return list{len(rows), func(i int) entry {
		return entry{tone: toneOf(rows[i].Level), text: concat(RowStatement(rows[i]), plainf("."))}
	}}
}

func (g *groupedResult) firstAdvice() block {
	if first, _ := g.advice(); first != "" {
		return labelled("What to do", first)
	}
	return nil
}

// advice splits the advice into the piece that goes in the opening and the rest. An error's cure
// takes the place of the first piece.
func (g *groupedResult) advice() (first string, rest []string) {
	if len(g.Advice) == 0 || g.Error != nil && g.Error.Cure != "" {
		return "", g.Advice
	}
	return g.Advice[0], g.Advice[1:]
}

func labelled(label, text string) paragraph {
	return paragraph{text: concat(boldf("%s:", label), plainf(" "), sentence(text))}
}

// errorBlocks says where and why a comparison failed, and what to do.
func errorBlocks(err *diag.Error) []block {
	blocks := []block{paragraph{text: plainf("Nothing was compared, so this says nothing about performance.")}}
	if place := err.Place(); place != "" {
		blocks = append(blocks, paragraph{text: concat(boldf("Where:"), plainf(" "), code(place, maxNameLength))})
	}
	// The headline already gives a short cause in full. A cause of several lines is a list of
	// mistakes, or a command's output.
	if lines := strings.Split(strings.TrimSpace(err.Cause), "\n"); len(lines) > 1 {
		blocks = append(blocks, sentenceList(toneNeutral, lines))
	} else if elide(err.Cause, 2*maxTitleLength) != err.Cause {
		blocks = append(blocks, labelled("Cause", err.Cause))
	}
	if err.Cure != "" {
		blocks = append(blocks, labelled("What to do", err.Cure))
	}
	return blocks
}

// findings lists either the findings that affect the verdict or those that do not, apart from the
// cause and its symptoms. A changed bound goes with the first, and creep that did not decide the verdict with the second.
func (g *groupedResult) findings(affectVerdict bool) list {
	return findingList(slice.Where(g.listed, func(f result.Finding) bool {
		leads := f.Level.Counts() && (f.Kind != result.Creep || f.Level == g.level()) || f.Kind == result.OtherBound
		return leads == affectVerdict && !g.isCause(f) && !g.isSymptom(f)
	}))
}

func findingList(findings []result.Finding) list {
	return list{len(findings), func(i int) entry {
		return entry{tone: toneOf(findings[i].Level), text: sentence(findings[i].Message)}
	}}
}

// mainTable is the one table outside the folds: the whole model, and under it the rows that explain
// the verdict.
func (g *groupedResult) mainTable() []block {
	rows := slices.Concat(g.totals, g.flagged[:min(maxMainRows, len(g.flagged))], g.contributing, g.unfolded)
	if len(rows) == 0 {
		return nil
	}
	blocks := []block{g.table(rows)}
	if rest := g.flagged[min(maxMainRows, len(g.flagged)):]; len(rest) > 0 {
		title := number.Count(len(rest), "more "+g.nounFor(rest)) + " with a failure or a warning"
		blocks = append(blocks, fold{title: title, blocks: []block{g.table(rest)}, urgent: true})
	}
	return append(blocks, paragraph{text: ifElse(g.breakdownAgrees(), g.timeBreakdown(), nil)})
}

// breakdownAgrees reports whether the change of the total's mean, which timeBreakdown splits up, is
// within a tenth of the change that was judged. Otherwise the two would look contradictory, and the
// breakdown goes in a fold.
func (g *groupedResult) breakdownAgrees() bool {
	return g.total == nil || g.total.Delta == nil || math.Abs(*g.total.Delta-g.total.Added()) <= 0.1*math.Abs(*g.total.Delta)
}

// timeBreakdown splits the change of the total's mean by where the time was added. It is empty if
// nothing changed.
func (g *groupedResult) timeBreakdown() Phrase {
	a := g.Account
	if a == nil || len(g.flagged)+len(g.improved)+len(g.added)+len(g.removed) == 0 && (g.total == nil || g.total.Status == result.OK) {
		return nil
	}
	largest := max(a.Total, -a.Total, a.Matched, -a.Matched, a.Added, -a.Removed, a.Remainder, -a.Remainder)
	format := formatFor(scaleFor(a.Unit, largest), largest)
	parts := []string{format.delta(a.Matched) + " in operators on both sides"}
	if a.Added != 0 {
		parts = append(parts, format.delta(a.Added)+" in new ones")
	}
	if a.Removed != 0 {
		parts = append(parts, format.delta(a.Removed)+" in removed ones")
	}
	return plainf("The whole model's mean moved by %s: %s and %s outside any operator.", format.delta(a.Total), strings.Join(parts, ", "), format.delta(a.Remainder))
}

func (g *groupedResult) nextSteps() []block {
	var blocks []block
	if _, rest := g.advice(); len(rest) > 0 {
		blocks = append(blocks, headingf("Also:"), sentenceList(toneNeutral, rest))
	}
	if intro := updateIntro(g.Result); intro != "" {
		blocks = append(blocks, paragraph{plainf("%s", intro), leadIn}, command(g.UpdateCommand))
	}
	return blocks
}

// reliability gives the warnings about the input, and what the comparison could have detected.
func (g *groupedResult) reliability() []block {
	var blocks []block
	if len(g.Warnings) > 0 {
		blocks = append(blocks, headingf("About the input:"), sentenceList(toneNeutral, g.Warnings))
	}
	return append(blocks, paragraph{text: sensitivity(g.Result)})
}

// footer says what was measured, and what such data cannot show.
func (g *groupedResult) footer() []block {
	return []block{paragraph{join(" ", g.historySummary(), g.dataSummary(), caveats(g.Result)), smallPrint}}
}
