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
	// The worst case's cause and advice move to the top of the page, beside what belongs to no case.
	worst := &card.Cases[0].explanation
	card.explanation = explanation{Notices: r.Notices, Steps: report.NextSteps(r)}
	card.addFindings(slice.Where(r.Findings, func(f result.Finding) bool { return f.Case == "" }))
	if card.Cause == nil {
		card.Cause, card.Symptoms, worst.Cause, worst.Symptoms = worst.Cause, worst.Symptoms, nil, nil
	}
	worst.Steps = nil
	return card
}

// explain describes a result without cases.
func explain(r *result.Result) explanation {
	e := explanation{Notices: r.Notices, Steps: report.NextSteps(r), Reliability: report.Reliability(r)}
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
