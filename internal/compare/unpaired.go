package compare

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// This file deals with the cases that only one side has.

// analyzeUnpaired describes the rows of such a case, so that they are listed and their budgets hold.
func analyzeUnpaired(sides match.Sides, policy Policy) (*comparison, error) {
	absent := before
	if sides[after] == nil {
		absent = after
	}
	present := sides[1-absent][0]
	sides[absent] = []*trace.Run{{Format: present.Format, Basis: present.Basis, Independent: present.Independent}}
	c := newComparison(sides, policy)
	c.sideInfo[absent] = nil
	return c, c.checkRules()
}

func (c *comparison) judgeUnpaired(pair cases.Pair) *result.Result {
	outcomes, findings := c.decideRows(), []result.Finding{}
	if level := decideFinding(casesCheck, usual, c.policy); level != "" && !c.isExempt() {
		title, message := describeUnpaired(pair)
		findings = append(findings, result.Finding{Kind: casesCheck.kind, Level: level, Title: title, Message: message})
	}
	res := c.newResult(outcomes, findings)
	res.Advice = budgetAdvice(outcomes)
	return res
}

func describeUnpaired(pair cases.Pair) (title, message string) {
	name := result.Code(pair.Name)
	if pair.Sides[after] == nil {
		return "the current side did not run it", fmt.Sprintf("The current side did not run the baseline's input %s, so it was not judged. Run it again, or save a new baseline.", name)
	}
	return "it is new, and was not compared", fmt.Sprintf("The baseline lacks %s (%s), so it was not compared. Add it to the baseline to gate it.", name, result.Code(pair.Sides[after][0].Source))
}

// sourcesOf names the first file of some runs, and counts the rest.
func sourcesOf(runs []*trace.Run) string {
	return clip.List(slices.Compact(slice.Map(runs, func(run *trace.Run) string { return run.Source })), ", ", 1)
}

// checkCases refuses several cases if a model was not measured, if the current side mixes two builds,
// or if the rules leave nothing to judge.
func checkCases(pairs []cases.Pair, comparisons []*comparison) error {
	const maxListed = 5
	var missing, added []string
	judged := false
	for i, pair := range pairs {
		runs := slices.Concat(pair.Sides[:]...)
		described := fmt.Sprintf("%s (%s)", diag.Quote(pair.Name), sourcesOf(runs))
		switch {
		case comparisons[i].isExempt() || pair.Unpaired == cases.OtherShape:
		case pair.Unpaired == cases.Paired:
			judged = true
		case pair.Unpaired == cases.OtherBuild:
			return &diag.Error{
				File:  runs[0].Source,
				Cause: fmt.Sprintf("this is not a run of the same model as %s, although it is named like one: their graphs differ", pair.Twin),
				Cure:  "give each side the runs of one build, and each model a file name of its own",
			}
		case pair.Sides[after] == nil:
			missing = append(missing, described)
		default:
			added = append(added, described)
		}
	}
	switch {
	case len(missing) > 0:
		cause := "the current side did not measure the baseline's " + clip.List(missing, ", ", maxListed)
		if len(added) > 0 {
			cause += ", and nothing in the baseline matches its " + clip.List(added, ", ", maxListed)
		}
		return &diag.Error{Cause: cause, Cure: "profile the same models on both sides, or save a new baseline if one was removed on purpose", Err: ErrNothingInCommon}
	case !judged:
		return noRowLeftError()
	}
	return nil
}
