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

// listCases lists the names of some cases, and one file of each.
func listCases(pairs []cases.Pair, side int) (names, files string) {
	const maxListed = 5
	return clip.List(slice.Map(pairs, func(p cases.Pair) string { return diag.Quote(p.Name) }), ", ", maxListed),
		clip.List(slices.Compact(slice.Map(pairs, func(p cases.Pair) string { return p.Sides[side][0].Source })), ", ", maxListed)
}

// checkCases refuses several cases if a model was not measured, if the current side mixes two builds,
// or if the rules leave nothing to judge.
func checkCases(pairs []cases.Pair, comparisons []*comparison) error {
	var missing, added []cases.Pair
	judged := false
	for i, pair := range pairs {
		switch {
		case comparisons[i].isExempt() || pair.Unpaired == cases.OtherShape:
		case pair.Unpaired == cases.Paired:
			judged = true
		case pair.Unpaired == cases.OtherBuild:
			return &diag.Error{
				File:  slices.Concat(pair.Sides[:]...)[0].Source,
				Cause: fmt.Sprintf("this is not a run of the same model as %s, although it is named like one: their graphs differ", pair.Twin),
				Cure:  "give each side the runs of one build, and each model a file name of its own",
			}
		case pair.Sides[after] == nil:
			missing = append(missing, pair)
		default:
			added = append(added, pair)
		}
	}
	switch {
	case len(missing) > 0:
		names, files := listCases(missing, before)
		cause := fmt.Sprintf("the current side did not measure %s, which the baseline has in %s", names, files)
		if len(added) > 0 {
			names, files = listCases(added, after)
			cause += fmt.Sprintf("; nothing in the baseline matches its %s in %s", names, files)
		}
		return &diag.Error{Cause: cause, Cure: "profile the same models on both sides, or save a new baseline if one was removed on purpose", Err: ErrNothingInCommon}
	case !judged:
		return noRowLeftError()
	}
	return nil
}
