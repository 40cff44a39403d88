package html

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// verdictCard is the part of the page that is read without scripts. All of its text is untrusted.
type verdictCard struct {
	Tone     string // the verdict, or "inspect"
	Title    string
	Headline string
	Result   *result.Result // nil for an inspection
	Culprits []flaggedRow
	Others   int      // rows that fail or warn, beyond Culprits
	Steps    []string // what to do
	Limits   []string // how far the verdict can be trusted
	Warnings []string
}

// flaggedRow is a row that fails or warns, with its summary split around its name.
type flaggedRow struct {
	Index               int // in the page's rows
	Level               result.Level
	Before, Name, After string
	Evidence            string
}

const maxFlaggedRows = 5

func comparisonCard(r *result.Result) verdictCard {
	h := verdictCard{Tone: string(r.Verdict), Result: r, Steps: report.NextSteps(r), Limits: report.Reliability(r), Warnings: r.Warnings}
	h.Title, h.Headline, _ = strings.Cut(report.Headline(r), ": ")
	for _, level := range []result.Level{result.Fail, result.Warn} {
		for i, row := range r.Rows {
			switch {
			case row.Level != level:
			case len(h.Culprits) < maxFlaggedRows:
				h.Culprits = append(h.Culprits, newCulprit(i, row))
			default:
				h.Others++
			}
		}
	}
	return h
}

func newCulprit(index int, row *result.Row) flaggedRow {
	c := flaggedRow{Index: index, Level: row.Level, Before: report.RowSummary(row)}
	// A name that the summary shortened is not found, and the line stays plain text.
	for _, around := range [][2]string{{" ", " "}, {"(", ")"}} {
		if before, after, found := strings.Cut(" "+c.Before, around[0]+row.Name+around[1]); found {
			c.Before, c.Name = before+around[0], row.Name
			c.After, c.Evidence, _ = strings.Cut(around[1]+after, "; ")
			break
		}
	}
	return c
}

func inspectionCard(in *result.Inspection) verdictCard {
	return verdictCard{Tone: "inspect", Title: "Profile", Headline: in.Format + ", not compared with anything", Warnings: in.Warnings}
}
