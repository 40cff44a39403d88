package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Compare judges two sides of warm runs, and changes neither. An error means that they could not be judged.
func Compare(baseline, current []*trace.Run, policy Policy) (*result.Result, error) {
	pairs, err := pairCases(baseline, current, policy)
	if err != nil {
		return nil, err
	}
	comparisons, err := analyzeCases(pairs, policy, len(baseline) == len(current))
	if err != nil {
		return nil, err
	}
	results := make([]*result.Result, len(pairs))
	for i, c := range comparisons {
		if pairs[i].Unpaired == cases.Paired {
			results[i] = c.judge()
		} else {
			results[i] = c.judgeUnpaired(pairs[i])
		}
	}
	res := results[0]
	if len(pairs) > 1 {
		res = mergeResults(pairs, results)
		res.Baseline, res.Current, res.Settings = describeSessions(baseline), describeSessions(current), &policy.Settings
	}
	res.Warnings = append(inputWarnings(slices.Concat(baseline, current)), slices.Concat(unusedWarnings(policy, comparisons), res.Warnings)...)
	if cases.AnyUnsplit(baseline) && !policy.OneWorkload {
		res.Warnings = append(res.Warnings, unsplitHint)
	}
	return res, nil
}

const unsplitHint = "the baseline was saved by an earlier release or with `--cases off`, so each side was judged as one workload; " +
	"save it again with `optrace-gate baseline` to judge phases, input shapes and memory"

func pairCases(baseline, current []*trace.Run, policy Policy) ([]cases.Pair, error) {
	if len(baseline) == 0 || len(current) == 0 {
		return nil, checkRuns(match.Sides{baseline, current}, policy)
	}
	if !policy.OneWorkload && !cases.AnyUnsplit(slices.Concat(baseline, current)) {
		return cases.Pairs(baseline, current), nil
	}
	pair := cases.OneWorkload(baseline, current)
	err := cmp.Or(validate.Repeats(pair.Sides[before]), validate.Repeats(pair.Sides[after]))
	if err != nil && !policy.OneWorkload {
		diag.AsError(err).Cure += ", or save the baseline again: one without cases cannot be compared with several models"
	}
	return []cases.Pair{pair}, err
}

// analyzeCases runs the stages on each case, and refuses the whole if any case cannot be judged.
// sameRuns says that both sides have as many sessions.
func analyzeCases(pairs []cases.Pair, policy Policy, sameRuns bool) ([]*comparison, error) {
	paired := slice.Where(pairs, func(p cases.Pair) bool { return p.Unpaired == cases.Paired })
	inRounds := func(p cases.Pair) bool { return len(p.Sides[before]) == len(p.Sides[after]) }
	someInRounds := sameRuns || slices.ContainsFunc(paired, inRounds)
	comparisons := make([]*comparison, len(pairs))
	var compared []*comparison
	if len(pairs) > 1 {
		policy.cases = len(paired)
	}
	for i, pair := range pairs {
		own := policy.ForCase(pair.Terms)
		own.past = policy.pastOf(pair, len(paired))
		// An input shape need not occur in every round.
		own.Paired = own.Paired && (inRounds(pair) || !someInRounds)
		var err error
		if pair.Unpaired == cases.Paired {
			comparisons[i], err = prepare(pair.Sides, own)
		} else {
			comparisons[i], err = analyzeUnpaired(pair.Sides, own)
		}
		if err == nil && pair.Unrelated && !policy.TotalsOnly {
			err = unrelatedError(pair)
		}
		if err != nil {
			return nil, inCase(pair.Name, err)
		}
		comparisons[i].coldSide, comparisons[i].onlyWarmup = pair.Cold, pair.Warmup
		if pair.Unpaired == cases.Paired {
			compared = append(compared, comparisons[i])
		}
	}
	estimateCases(compared)
	for i, c := range compared {
		if err := c.finishAnalysis(); err != nil {
			return nil, inCase(paired[i].Name, err)
		}
	}
	if len(pairs) == 1 {
		return comparisons, nil
	}
	return comparisons, checkCases(pairs, comparisons)
}

// inCase adds the name of a case to an error about it.
func inCase(name string, err error) error {
	if name == "" {
		return err
	}
	named := *diag.AsError(err)
	named.Cause = fmt.Sprintf("in the case %s, %s", diag.Quote(name), named.Cause)
	return &named
}
