package report

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// maxNamedCases is how many cases a sentence names, and how many lines the lead gives to other cases.
const maxNamedCases = 3

func (g *groupedResult) caseName() Phrase { return code(g.name, maxDetailLength) }

// caseNames is "`a`, `b` and `c`", or "`a` and 7 more cases".
func caseNames(cases []*groupedResult) Phrase {
	last := len(cases) - 1
	switch {
	case last == 0:
		return cases[0].caseName()
	case last >= maxNamedCases:
		return concat(cases[0].caseName(), plainf(" and %s", number.Count(last, "more case")))
	}
	return join(" and ", join(", ", slice.Map(cases[:last], (*groupedResult).caseName)...), cases[last].caseName())
}

// casesReason is the headline's reason for a result with several cases.
func (g *groupedResult) casesReason() Phrase {
	if same, _ := g.headlineCases(); len(same) > 0 {
		return describeCases(same)
	}
	if g.passed() {
		ignored := len(slice.Where(g.cases, (*groupedResult).isIgnored))
		return plainf("no regression found in %s%s", number.Count(len(g.cases)-ignored, "case"), ifElse(ignored == 0, "", inBrackets(number.Int(ignored)+" ignored")))
	}
	return g.describeTopic()
}

// headlineCases returns the cases that the headline names, and the rest.
func (g *groupedResult) headlineCases() (named, rest []*groupedResult) {
	if g.lead == nil || g.lead.passed() && !g.lead.aboutTotal() {
		return nil, g.cases
	}
	return alike(g.cases)
}

// describeCases says what happened in some cases that are alike.
func describeCases(cases []*groupedResult) Phrase {
	switch first := cases[0]; {
	case first.aboutTotal():
		return concat(first.caseName(), plainf(" %s", changeWithFigures(first.total)))
	case first.oneSided() && first.Baseline == nil:
		return concat(caseNames(cases), plainf(" %s no baseline", ifElse(len(cases) == 1, "has", "have")))
	case first.oneSided():
		return concat(caseNames(cases), plainf(" did not run"))
	default:
		return concat(plainf("in "), caseNames(cases), plainf(", "), first.describeTopic())
	}
}

// mainRowSentence names the row behind a slower case, unless a cause says more.
func (g *groupedResult) mainRowSentence() Phrase {
	row := g.mainRow()
	if row == nil || !g.aboutTotal() || g.cause != nil || isSize(&row.Label) {
		return nil
	}
	return concat(boldf("Where:"), plainf(" "), g.describeWorst(row), plainf("."))
}

// otherCases says what happened in the cases that the headline does not name: a line for each of the
// first that fail or warn, and then one for the rest.
func (g *groupedResult) otherCases() []block {
	named, rest := g.headlineCases()
	if len(named) == 0 && g.passed() {
		return nil
	}
	flagged, passed := slice.Where(rest, func(c *groupedResult) bool { return !c.passed() }), slice.Where(rest, (*groupedResult).passed)
	var lines []entry
	for len(flagged) > 0 && len(lines) < maxNamedCases {
		var same []*groupedResult
		same, flagged = alike(flagged)
		text := join(": ", describeCases(same).capitalised(), ifElse(same[0].aboutTotal(), same[0].explanation(), nil))
		lines = append(lines, entry{tone: same[0].tone(), text: concat(text, plainf("."))})
	}
	closing := describePassed(passed)
	if len(flagged) > 0 {
		closing = plainf("Of the other cases, %s.", outcomesOfCases(slices.Concat(flagged, passed)))
	}
	return []block{list{len(lines), func(i int) entry { return lines[i] }}, paragraph{text: closing}}
}

// describePassed is "`decode` is unchanged." or "The other 12 cases did not regress."
func describePassed(cases []*groupedResult) Phrase {
	if len(cases) == 0 {
		return nil
	}
	if len(cases) == 1 && cases[0].aboutTotal() {
		return concat(describeCases(cases), plainf("."))
	}
	who := ifElse(len(cases) > maxNamedCases, plainf("The other %s", number.Count(len(cases), "case")), caseNames(cases))
	if slices.ContainsFunc(cases, (*groupedResult).isIgnored) {
		return nil // the table says which
	}
	if slices.ContainsFunc(cases, (*groupedResult).oneSided) {
		return concat(who, plainf(" passed."))
	}
	if slices.ContainsFunc(cases, func(c *groupedResult) bool { return !c.looksUnchanged() }) {
		return concat(who, plainf(" did not regress."))
	}
	return concat(who, plainf(" %s unchanged.", ifElse(len(cases) == 1, "is", "are")))
}

// looksUnchanged reports whether a case that passed may be called unchanged: it has no cause, and
// its total moved by at most half of its threshold.
func (g *groupedResult) looksUnchanged() bool {
	total := g.total
	return g.cause == nil && total != nil && total.Status == result.OK && total.Change != nil && total.Threshold != nil &&
		math.Abs(*total.Change) <= *total.Threshold/2
}

// explanation says in a few words why a case's total changed. It is empty if nothing stands out.
func (g *groupedResult) explanation() Phrase {
	switch row, finding := g.mainRow(), g.mainFinding(); {
	case row != nil && !isSize(&row.Label):
		return g.statement(row)
	case g.cause != nil:
		return findingInBrief(g.cause)
	case finding != nil:
		return findingInBrief(finding)
	}
	return nil
}

// inBrief is the text beside a case's figures.
func (g *groupedResult) inBrief() Phrase {
	switch {
	case g.aboutTotal():
		word := ifElse(g.passed(), "improved", ifElse(g.total.Status == result.Unsure, "unsure", "regressed"))
		why := g.explanation()
		return ifElse(why == nil, plainf("%s", word), why)
	case g.isIgnored():
		return plainf("ignored by a rule")
	case g.oneSided():
		return plainf("not compared")
	case !g.passed():
		return g.describeTopic()
	case g.cause != nil:
		return findingInBrief(g.cause)
	}
	return plainf("no regression")
}
