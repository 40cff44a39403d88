package report

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// How much of a report several cases may take.
const (
	maxCasesInTable   = 20 // more go in a fold
	maxFlaggedDetails = 10 // cases that fail or warn, and have a section besides the worst
	maxPassedDetails  = 5  // cases that passed, and have a fold
	maxRowsOfOthers   = 10 // in each fold of those sections
)

// casesOutline arranges a result with several cases: the lead, a table of the cases, and then the
// details of each, worst first.
func (g *groupedResult) casesOutline() []block {
	var lead, sizes, details, folds []block
	others := g.cases
	if c := g.lead; c != nil {
		lead = slices.Concat(c.causeBlocks(), []block{paragraph{text: c.mainRowSentence()}, c.whereOnDevice(), ifElse[block](c.device == nil || c.oneSided(), nil, c.summary()), c.findings(true)})
		sizes = []block{c.grownSizes()}
		switch {
		case c.passed():
		case c.oneSided():
			details, others = c.details(), others[1:]
		default:
			details, folds, others = []block{section{tone: c.tone(), title: c.caseName(), blocks: c.details()}}, c.folds(), others[1:]
		}
	}
	return slices.Concat(
		g.causeBlocks(), lead, []block{g.findings(true), sentenceList(toneNote, g.Notices), g.firstAdvice()}, sizes, g.otherCases(),
		g.casesTable(), []block{g.findings(false)}, details, g.nextSteps(), g.reliability(), folds,
		g.otherSections(others), []block{g.settingsFold()}, g.footer(),
	)
}

// details is the evidence for one case.
func (g *groupedResult) details() []block {
	if g.oneSided() {
		return []block{g.findings(false)}
	}
	return slices.Concat([]block{g.summary()}, g.mainTable(), []block{g.trend(), g.findings(false)})
}

// otherSections gives the details of the cases that the report does not open with. Those that passed
// are collapsed, and a terminal leaves them out.
func (g *groupedResult) otherSections(cases []*groupedResult) []block {
	advised := map[string]bool{}
	for _, text := range g.Advice {
		advised[text] = true
	}
	var flagged, passed []section
	for _, c := range cases {
		if c.passed() && len(passed) == maxPassedDetails || !c.passed() && len(flagged) == maxFlaggedDetails {
			continue
		}
		s := section{tone: c.tone(), title: c.caseName(), collapsed: c.passed()}
		if c != g.lead {
			s.blocks = append(c.causeBlocks(), c.findings(true))
		}
		if advice := slice.Where(c.Advice, func(text string) bool { return isFirst(advised, text) }); len(advice) > 0 {
			s.blocks = append(s.blocks, labelled("What to do", advice[0]), sentenceList(toneNeutral, advice[1:]))
		}
		s.blocks = append(s.blocks, c.details()...)
		folds := shortened(c.folds(), maxRowsOfOthers)
		if c.passed() {
			s.blocks = append(s.blocks, folds...)
			passed = append(passed, s)
		} else {
			s.blocks = append(s.blocks, markdownOnly{fold{title: "More on this case", blocks: folds}})
			flagged = append(flagged, s)
		}
	}
	return []block{caseSections{slices.Concat(flagged, passed), len(cases)}}
}

// casesTable has a line for each case.
func (g *groupedResult) casesTable() []block {
	n := min(len(g.cases), maxCasesInTable)
	blocks := []block{tableOfCases(g.cases[:n])}
	if rest := g.cases[n:]; len(rest) > 0 {
		title := number.Count(len(rest), "more case")
		blocks = append(blocks, fold{title: title, contents: outcomesOfCases(rest), blocks: []block{tableOfCases(rest)}, urgent: !rest[0].passed()})
	}
	return blocks
}

func tableOfCases(cases []*groupedResult) table {
	return table{
		header: []string{"Case", "Baseline → current", "Change"},
		result: "Result",
		count:  len(cases),
		firstRows: func(n, nameWidth int) []entry {
			entries := make([]entry, n)
			for i, name := range shorten(slice.Map(cases[:n], func(c *groupedResult) string { return c.name }), nameWidth) {
				c := cases[i]
				entries[i] = entry{tone: c.tone(), text: code(name, nameWidth), result: c.inBrief(), cells: make([]cell, 2)}
				if total := c.mainTotal(); total != nil {
					entries[i].cells = []cell{{figure: figuresInBrief(total)}, changeCell(total)}
					entries[i].note = ifElse(c.device == nil, nil, plainf("%s", ifElse(total == c.device, trace.DeviceTotal, c.totalName())))
				}
			}
			return entries
		},
		omitted: func(n int) string { return number.Count(len(cases)-n, "case") + inBrackets(outcomesOfCases(cases[n:])) },
	}
}

// figuresInBrief is "9.9 → 18.5 ms", or the one figure of a row that a side lacks.
func figuresInBrief(row *result.Row) string {
	if row.Baseline == nil || row.Current == nil {
		return number.Amount(magnitude(row), shortUnit(row.Unit))
	}
	return pairOf(row, "→")
}

func outcomesOfCases(cases []*groupedResult) string {
	return outcomes(slice.Map(cases, (*groupedResult).tone))
}
