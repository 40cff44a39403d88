package html

import (
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// verdictCard is the top of the page, which can be read without scripts. All of its text is untrusted.
type verdictCard struct {
	Tone        string // the verdict, or "inspect"
	Title       string
	Headline    string
	Result      *result.Result // nil for an inspection
	Flagged     []flaggedRow   // the first rows that fail or warn
	MoreFlagged int            // how many more there are
	Steps       []report.Phrase
	Reliability report.Phrase
	Warnings    []string
}

// flaggedRow is a row that fails or warns.
type flaggedRow struct {
	Index               int // in the page's rows
	Level               result.Level
	Statement, Evidence report.Phrase
}

const maxFlaggedRows = 5

func comparisonCard(r *result.Result) verdictCard {
	card := verdictCard{Tone: string(r.Verdict), Result: r, Steps: report.NextSteps(r), Reliability: report.Reliability(r), Warnings: r.Warnings}
	card.Title, card.Headline = report.Headline(r)
	for _, level := range []result.Level{result.Fail, result.Warn} {
		for i, row := range r.Rows {
			switch {
			case row.Level != level:
			case len(card.Flagged) < maxFlaggedRows:
				card.Flagged = append(card.Flagged, flaggedRow{i, level, report.RowStatement(row), report.RowEvidence(row)})
			default:
				card.MoreFlagged++
			}
		}
	}
	return card
}

func inspectionCard(in *result.Inspection) verdictCard {
	return verdictCard{Tone: "inspect", Title: "Profile", Headline: in.Format + ", not compared with anything", Warnings: in.Warnings}
}
