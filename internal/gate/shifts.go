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

// sameModel accepts the runs that the main job would judge against each other. Of the user's policy it keeps only
// what pairs rows: rules and --totals-only would let any model replace the stored one.
func sameModel(own compare.Policy) baseline.Judge {
	policy := compare.DefaultPolicy()
	policy.Rename, policy.OneWorkload = own.Rename, own.OneWorkload
	return func(stored, added []*trace.Run) error {
		_, err := compare.Compare(stored, added, policy)
		return err
	}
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
