package html

import (
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// caseCard is a case's line in the chooser, and what the page says while the case is chosen.
type caseCard struct {
	Name    string
	Verdict result.Verdict // empty in an inspection
	Figure  string         // the total's change, or why it has none; in an inspection, its mean

	Title, Headline string
	OnlySide        string // "baseline" or "current" if the other side did not run the case
	explanation
}

func comparedCaseCards(r *result.Result) []caseCard {
	cards := make([]caseCard, len(r.Cases))
	for i, part := range r.ByCase() {
		card := caseCard{Name: r.Cases[i].Name, Verdict: part.Verdict, explanation: explain(part)}
		card.Title, card.Headline = report.Headline(part)
		switch total := part.Total(); {
		case part.Baseline == nil:
			card.Figure, card.OnlySide = "new", "current"
		case part.Current == nil:
			card.Figure, card.OnlySide = "not run", "baseline"
		case total != nil && total.Change != nil:
			card.Figure = number.SignedPercent(*total.Change)
		}
		cards[i] = card
	}
	return cards
}

func inspectedCaseCards(in *result.Inspection) []caseCard {
	totals := map[string]string{}
	for _, row := range in.Rows {
		if row.Kind == trace.Total {
			totals[row.Case] = number.Amount(row.Mean, row.Unit)
		}
	}
	cards := make([]caseCard, len(in.Cases))
	for i, c := range in.Cases {
		cards[i] = caseCard{Name: c.Name, Figure: totals[c.Name]}
	}
	return cards
}
