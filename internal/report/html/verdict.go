package html

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// verdictCard is the top of the page, which can be read without scripts. All of its text is untrusted.
type verdictCard struct {
	Tone     string // the verdict, or "inspect"
	Title    string
	Headline string
	Result   *result.Result // nil for an inspection
	explanation
	Warnings []string
	Cases    []caseCard // only if there are several
}

// explanation is what follows a headline, for the whole result or for one case.
type explanation struct {
	Cause       *result.Finding
	CauseCase   string           // the cause's case, where the headline may not name it
	Passed      bool             // the cause did no harm
	Symptoms    []result.Finding // those that the cause sums up
	Flagged     []flaggedRow     // the first rows that fail or warn
	MoreFlagged int              // how many more there are
	Findings    []result.Finding // all the others
	Notices     []string
	Steps       []report.Phrase
	Reliability report.Phrase
}

// flaggedRow is a row that fails or warns.
type flaggedRow struct {
	Index               int // in the rows of its case
	Level               result.Level
	Statement, Evidence report.Phrase
}

const maxFlaggedRows = 5

func comparisonCard(r *result.Result) verdictCard {
	card := verdictCard{Tone: string(r.Verdict), Result: r, Warnings: r.Warnings, Cases: comparedCaseCards(r)}
	card.Title, card.Headline = report.Headline(r)
	if len(card.Cases) == 0 {
		card.explanation = explain(r)
		return card
	}
	// The top of the page has the worst case's advice, and what belongs to no case.
	card.explanation, card.Cases[0].Steps = explanation{Passed: r.Verdict == result.Passed, Notices: r.Notices, Steps: report.NextSteps(r)}, nil
	card.addFindings(slice.Where(r.Findings, func(f result.Finding) bool { return f.Case == "" }))
	if lead := leadingCause(r.Verdict, card.Cases); lead != nil && card.Cause == nil {
		card.Cause, card.Symptoms, lead.Cause, lead.Symptoms = lead.Cause, lead.Symptoms, nil, nil
		if card.Passed {
			card.CauseCase = lead.Name
		}
	}
	return card
}

// leadingCause returns the case whose cause goes to the top of the page: the worst one, if the verdict
// is its own, or in a pass the first that has a cause. It may be nil.
func leadingCause(verdict result.Verdict, cases []caseCard) *caseCard {
	i := slices.IndexFunc(cases, func(c caseCard) bool { return c.Cause != nil })
	if i < 0 || cases[i].Verdict != verdict || i > 0 && verdict != result.Passed {
		return nil
	}
	return &cases[i]
}

// explain describes a result without cases.
func explain(r *result.Result) explanation {
	e := explanation{Passed: r.Verdict == result.Passed, Notices: r.Notices, Steps: report.NextSteps(r), Reliability: report.Reliability(r)}
	e.addFindings(r.Findings)
	for _, level := range []result.Level{result.Fail, result.Warn} {
		for i, row := range r.Rows {
			switch {
			case row.Level != level:
			case len(e.Flagged) < maxFlaggedRows && row.ExplainedBy == "":
				e.Flagged = append(e.Flagged, flaggedRow{i, level, report.RowStatement(row), report.RowEvidence(row)})
			default:
				e.MoreFlagged++
			}
		}
	}
	return e
}

func (e *explanation) addFindings(findings []result.Finding) {
	if i := slices.IndexFunc(findings, func(f result.Finding) bool { return f.Cause }); i >= 0 {
		e.Cause = &findings[i]
	}
	for i, finding := range findings {
		switch {
		case e.Cause == &findings[i]:
		case e.Cause != nil && finding.Symptom:
			e.Symptoms = append(e.Symptoms, finding)
		default:
			e.Findings = append(e.Findings, finding)
		}
	}
}

func inspectionCard(in *result.Inspection) verdictCard {
	return verdictCard{Tone: "inspect", Title: "Profile", Headline: in.Format + ", not compared with anything", Warnings: in.Warnings, Cases: inspectedCaseCards(in)}
}
