package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// NextSteps returns what to do about a result, as sentences with names between backticks.
func NextSteps(res *result.Result) []string {
	var steps []Phrase
	for _, advice := range res.Advice {
		steps = append(steps, fullSentence(advice))
	}
	if lead := groupRows(res).updateIntro(); lead != "" {
		steps = append(steps, concat(plainf("%s ", lead), code(res.UpdateCommand, maxSentenceLength)))
	}
	return marked(steps)
}

// Reliability returns how far a verdict can be trusted, as sentences with names between backticks.
func Reliability(res *result.Result) []string {
	d := groupRows(res)
	return marked(append([]Phrase{d.sensitivity()}, d.caveats()...))
}

// marked is the reverse of sentence, for the phrases that are not empty.
func marked(phrases []Phrase) []string {
	var texts []string
	for _, p := range phrases {
		text := ""
		for _, s := range p {
			text += ifElse(s.Style == Code, "`"+s.Text+"`", s.Text)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// updateIntro introduces the command that updates the baseline; it is empty where that is no help.
func (d *groupedResult) updateIntro() string {
	switch {
	case d.UpdateCommand == "":
	case d.Accepted:
		return "To make this the new baseline:"
	case d.Skipped != "":
		return "To save these runs as the baseline:"
	case d.Verdict == result.Failed && !d.OnlyBudgetsFail():
		return "If the change is intended, update the baseline:"
	case d.Error != nil && !strings.Contains(d.Error.Cure, d.UpdateCommand):
		return "To start afresh with these runs as the baseline:"
	}
	return ""
}

func (d *groupedResult) caveats() []Phrase {
	var caveats []Phrase
	if d.Evidence != nil {
		for _, caveat := range d.Evidence.Caveats[:min(len(d.Evidence.Caveats), maxMainRows)] {
			caveats = append(caveats, fullSentence(caveat))
		}
	}
	return caveats
}

// sensitivity says the smallest change that the comparison could have seen.
func (d *groupedResult) sensitivity() Phrase {
	e := d.Evidence
	if e == nil {
		return nil
	}
	// Beside a slowdown that is in doubt, a smaller one that "would have been caught" misleads.
	clean := d.Verdict == result.Passed && (d.total == nil || d.total.Status != result.Unsure)
	var seen []string
	if e.Detectable != nil && clean {
		seen = append(seen, fmt.Sprintf("%s%% in a typical %s", roughly(*e.Detectable), noun(trace.Operator, d.areBenchmarks())))
	}
	if e.DetectableTotal != nil && clean {
		seen = append(seen, roughly(*e.DetectableTotal)+"% in the whole model")
	}
	var text Phrase
	if len(seen) > 0 {
		text = plainf("The smallest slowdown that this comparison would have caught is about %s.", strings.Join(seen, " and "))
	}
	saidAlready := slices.ContainsFunc(d.Advice, func(advice string) bool { return strings.Contains(advice, "more run") })
	if e.MoreRuns > 0 && !saidAlready {
		text = join(" ", text, plainf("%s should settle the unsure rows.", moreRuns(e.MoreRuns)))
	}
	return text
}

func roughly(fraction float64) string { return fixed(100*fraction, min(1, decimals(100*fraction, 2))) }
