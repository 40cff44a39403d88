package html

import (
	"github.com/optrace-gate/optrace-gate/internal/compare"
)

// heading is the part of the page that is read without scripts. Its text is untrusted sentences.
type heading struct {
	Tone     string // the verdict, or "inspect"
	Title    string
	Headline string
	Result   *compare.Result // nil for an inspection
	Culprits []culprit
	Others   int // rows that fail or warn, beyond Culprits
	Warnings []string
}

// culprit is a row that fails or warns.
type culprit struct {
	*compare.Row
	Index   int // in the page's rows
	Summary string
}

const maxCulprits = 5

var titles = map[compare.Verdict]string{
	compare.Passed:   "Passed",
	compare.Warned:   "Warning",
	compare.Failed:   "Failed",
	compare.Unjudged: "Could not judge",
}

func comparisonHeading(r *compare.Result) heading {
	h := heading{Tone: string(r.Verdict), Title: titles[r.Verdict], Result: r, Warnings: r.Warnings}
	for i, row := range r.Rows {
		switch {
		case row.Level.Rank() < compare.Warn.Rank():
		case len(h.Culprits) < maxCulprits:
			h.Culprits = append(h.Culprits, culprit{Row: row, Index: i, Summary: row.Why})
		default:
			h.Others++
		}
	}
	return h
}

func inspectionHeading(in *compare.Inspection) heading {
	return heading{Tone: "inspect", Title: "Profile", Headline: in.Format, Warnings: in.Warnings}
}
