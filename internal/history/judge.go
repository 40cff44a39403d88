package history

import (
	"fmt"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Compare judges the current runs against the baseline. fails says whether a result fails the build.
//
// A comparison sees more than the series do, such as spread and percentiles. If the newest commit itself would
// have failed, it is a merged step, and the level begins there.
func (b *Baseline) Compare(current []*trace.Run, policy compare.Policy, fails func(*result.Result) bool) (*result.Result, error) {
	policy.Past = b.Past
	res, err := compare.Compare(slices.Concat(b.Absent, slices.Concat(b.Commits...)), current, policy)
	if newest := len(b.Commits) - 1; err == nil && res.Verdict != result.Passed && newest > 0 {
		quiet := policy.WithoutBudgets()
		quiet.Findings = map[result.FindingKind]result.Level{}
		maps.Copy(quiet.Findings, policy.Findings)
		quiet.Findings[result.Creep] = result.Off
		if merged, err := compare.Compare(slices.Concat(b.Commits[:newest]...), b.Commits[newest], quiet); err == nil && fails(merged) {
			b.Commits, b.Source.Commits = b.Commits[newest:], b.Source.Commits[newest:]
			return b.Compare(current, policy, fails)
		}
	}
	if err == nil && b.isBase && b.Source.Behind > 0 && b.Source.Behind < farBehind && res.Verdict == result.Failed {
		res.Notices = append(res.Notices, fmt.Sprintf("The history lacks the base's last %s, which may be the cause instead. Run this again once the base is measured.",
			number.Count(b.Source.Behind, "commit")))
	}
	return res, err
}
