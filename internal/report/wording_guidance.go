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
	var steps []phrase
	for _, advice := range res.Advice {
		steps = append(steps, fullSentence(advice))
	}
	if lead := digestOf(res).updateLead(); lead != "" {
		steps = append(steps, concat(words("%s ", lead), code(res.UpdateCommand, longestSentence)))
	}
	return marked(steps)
}

// Qualifications returns how far a verdict can be trusted, as sentences with names between backticks.
func Qualifications(res *result.Result) []string {
	d := digestOf(res)
	return marked(append([]phrase{d.sensitivity()}, d.caveats()...))
}

// marked is the reverse of sentence, for the phrases that are not empty.
func marked(phrases []phrase) []string {
	var texts []string
	for _, p := range phrases {
		text := ""
		for _, s := range p {
			text += pick(s.style == literal, "`"+s.text+"`", s.text)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// updateLead introduces the command that updates the baseline; it is empty where that is no help.
func (d *digest) updateLead() string {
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

func (d *digest) caveats() []phrase {
	var caveats []phrase
	if d.Evidence != nil {
		for _, caveat := range d.Evidence.Caveats[:min(len(d.Evidence.Caveats), openRows)] {
			caveats = append(caveats, fullSentence(caveat))
		}
	}
	return caveats
}

// sensitivity says the smallest change that the comparison could have seen.
func (d *digest) sensitivity() phrase {
	e := d.Evidence
	if e == nil {
		return nil
	}
	// Beside a slowdown that is in doubt, a smaller one that "would have been caught" misleads.
	clean := d.Verdict == result.Passed && (d.total == nil || d.total.Status != result.Unsure)
	var seen []string
	if e.Detectable != nil && clean {
		seen = append(seen, fmt.Sprintf("%s%% in a typical %s", roughly(*e.Detectable), noun(trace.Operator, d.independent())))
	}
	if e.DetectableTotal != nil && clean {
		seen = append(seen, roughly(*e.DetectableTotal)+"% in the whole model")
	}
	var text phrase
	if len(seen) > 0 {
		text = words("The smallest slowdown that this comparison would have caught is about %s.", strings.Join(seen, " and "))
	}
	saidAlready := slices.ContainsFunc(d.Advice, func(advice string) bool { return strings.Contains(advice, "more run") })
	if e.MoreRuns > 0 && !saidAlready {
		text = join(" ", text, words("%s should settle the unsure rows.", moreRuns(e.MoreRuns)))
	}
	return text
}

func roughly(fraction float64) string { return fixed(100*fraction, min(1, decimals(100*fraction, 2))) }
