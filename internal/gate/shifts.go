package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sameModel accepts runs that are a version of the stored model. Of the user's policy it keeps only
// what pairs rows: rules and --totals-only would let any model replace the stored one.
func sameModel(own compare.Policy) baseline.Judge {
	policy := compare.DefaultPolicy()
	policy.Rename, policy.OneWorkload = own.Rename, own.OneWorkload
	return func(stored, added []*trace.Run) error {
		res, err := compare.Compare(stored, added, policy)
		if err == nil && !isVersion(res) {
			return baseline.OtherModelError(added[0], "it shares under half of its time with "+stored[0].Source)
		}
		return err
	}
}

// isVersion reports whether the current side is a version of the baseline's model: a known kind of rewrite, or one in which
// the operators that both have take half of a side's time. A comparison asks for less, since it loses nothing.
func isVersion(res *result.Result) bool {
	var shared, all [2]float64
	for _, row := range res.Rows {
		for side, stats := range []*result.Stats{row.Baseline, row.Current} {
			if stats == nil || row.Kind != trace.Operator || stats.Share == nil {
				continue
			}
			if all[side] += *stats.Share; row.Status != result.Added && row.Status != result.Removed {
				shared[side] += *stats.Share
			}
		}
	}
	return 2*shared[0] >= all[0] || 2*shared[1] >= all[1] || slices.ContainsFunc(res.Findings, func(f result.Finding) bool { return f.Kind == result.Rewritten })
}

// findShifts compares the runs that --append adds with the stored ones, and describes each change
// that is more than noise.
func findShifts(stored, added []*trace.Run, policy compare.Policy) ([]string, error) {
	if len(stored) == 0 || len(added) == 0 {
		return nil, nil
	}
	res, err := compare.Compare(repeatedBy(added, stored), added, policy.WithoutBudgets())
	switch {
	case errors.Is(err, compare.ErrNothingInCommon):
		return nil, baseline.OtherModelError(added[0], "it has nothing in common with "+stored[0].Source)
	case err != nil:
		return nil, err
	}
	return describeShifts(res), nil
}

// repeatedBy returns the stored runs of the cases that were added. A comparison would refuse the others
// as not measured.
func repeatedBy(added, stored []*trace.Run) []*trace.Run {
	if cases.AnyUnsplit(slices.Concat(stored, added)) {
		return stored
	}
	var repeated []*trace.Run
	for _, pair := range cases.Pairs(stored, added) {
		if pair.Unpaired == cases.Paired {
			repeated = append(repeated, pair.Sides[0]...)
		}
	}
	return repeated
}

// describeShifts lists what would have failed the gate, and what got better by as much.
func describeShifts(res *result.Result) []string {
	var shifts []string
	for _, row := range res.Rows {
		worse := row.Status == result.Regressed && row.Level == result.Fail && row.ExplainedBy == ""
		better := row.Status == result.Improved && row.Kind != trace.Block && row.Current.Column.Gating == trace.Gated
		if !worse && !better {
			continue
		}
		way := map[result.Status]string{result.Regressed: "worse", result.Improved: "better"}[row.Status]
		if row.Change != nil {
			way = number.RoughPercent(*row.Change) + " " + way
		}
		shifts = append(shifts, inCase(row.Case, fmt.Sprintf("%s %s is %s", row.Kind, result.Code(row.Name), way)))
	}
	for _, finding := range res.Findings {
		if finding.Level == result.Fail {
			shifts = append(shifts, inCase(finding.Case, finding.Message))
		}
	}
	return shifts
}

func inCase(name, text string) string {
	if name == "" {
		return text
	}
	return "in " + result.Code(name) + ", " + text
}

// warnOfShifts says how the appended runs differ from the stored ones by more than noise.
func warnOfShifts(con *console.Console, shifts []string) {
	const maxListed = 5
	if len(shifts) == 0 {
		return
	}
	con.Logf("warning: the new runs differ from the stored ones by more than noise: %s", clip.List(shifts, "; ", maxListed))
	con.Logf("a baseline with runs from before and after a change treats it as noise; if the change is permanent, save the baseline without --append")
}
