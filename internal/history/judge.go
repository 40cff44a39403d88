package history

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// measured is the runs of one commit.
type measured struct {
	commit string
	runs   []*trace.Run
}

func runsOf(commits []measured) []*trace.Run {
	return slices.Concat(slice.Map(commits, func(m measured) []*trace.Run { return m.runs })...)
}

// youngLevel is the number of commits below which a new level on a busy machine may be a slow spell.
const youngLevel = 4

// Compare judges the current runs against the baseline. fails says whether a result fails the build. Which commits
// are used depends on the history alone, so a slower build never gets a milder verdict.
func (b *Baseline) Compare(current []*trace.Run, policy compare.Policy, fails func(*result.Result) bool) (res *result.Result, err error) {
	policy.Past = b.past
	judge := func(commits []measured, policy compare.Policy) (*result.Result, error) {
		res, err := compare.Compare(slices.Concat(b.absent, runsOf(commits)), current, policy)
		if err == nil {
			res.History = &result.HistorySource{Machine: b.machine, Commits: slice.Map(commits, func(m measured) string { return m.commit }), Behind: b.behind}
			res.Notices = append(res.Notices, b.notices(res)...)
		}
		return res, err
	}
	level, before := b.level, b.before
	if res, err = judge(level, policy); errors.Is(err, compare.ErrNothingInCommon) && level[0].runs[0].Format == importedFormat && !current[0].Independent {
		return nil, &diag.Error{
			File:  level[len(level)-1].runs[0].Source,
			Cause: "the history ends with imported values, and they are not this model's operators",
			Cure:  "add a commit's traces with optrace-gate history add",
			Err:   ErrEmpty,
		}
	} else if err != nil {
		return nil, err
	}
	// A comparison sees more than the series do, such as spread and percentiles. If the newest commit would itself
	// have failed, it is a merged step, and the level begins there.
	if newest := len(level) - 1; res.Verdict != result.Passed && newest > 0 && fails(step(level[:newest], level[newest:], policy)) {
		level, before = level[newest:], level[:newest]
		if res, err = judge(level, policy); err != nil {
			return nil, err
		}
	}
	// A young level on a busy machine may be a slow spell, and would hide a slower operator. So the rows that it did
	// not change are also held to the level before.
	if res.Verdict != result.Failed && b.busy && len(level) < youngLevel && len(before) >= youngLevel && res.Total() != nil {
		if change := step(before, level, policy); change.Error == nil {
			policy.Rules = slices.Concat(policy.Rules, onlyNoting(change))
			if second, err := judge(before, policy); err == nil && slices.ContainsFunc(second.Rows, failsAsPart) {
				second.Notices = append(second.Notices, "The history's newest commits may have been measured in a slow spell of the machine. "+
					"The build passed against them, so the rows that they did not change were compared with the commits before.")
				return second, nil
			}
		}
	}
	return res, nil
}

func failsAsPart(row *result.Row) bool { return row.Kind.IsPart() && row.Level == result.Fail }

// onlyNoting returns rules under which the totals, and the rows that a step may have made worse, are only noted.
func onlyNoting(step *result.Result) []compare.Rule {
	rules := []compare.Rule{{Kind: trace.Total, Level: result.Note}}
	const spell = 1.3 // from this factor on the total, a row's figures mostly show the machine, and only its status counts
	total := step.Total()
	inSpell := total != nil && total.Baseline != nil && total.Current != nil && total.Current.Mean > spell*total.Baseline.Mean
	for _, row := range step.Rows {
		rose := !inSpell && row.Change != nil && row.Threshold != nil && *row.Change > *row.Threshold/2
		if rose || row.Kind == trace.Metric || row.Status == result.Regressed || row.Status == result.Unsure {
			rules = append(rules, compare.Rule{Kind: row.Kind, Names: []*regexp.Regexp{regexp.MustCompile("^" + regexp.QuoteMeta(row.Name) + "$")}, Level: result.Note})
		}
	}
	return rules
}

// step returns the verdict that some commits would have had against those before them, for what they changed.
func step(before, after []measured, policy compare.Policy) *result.Result {
	findings := map[result.FindingKind]result.Level{}
	maps.Copy(findings, policy.Findings)
	findings[result.Creep], policy.Findings = result.Off, findings
	res, err := compare.Compare(runsOf(before), runsOf(after), policy.WithoutBudgets())
	if err != nil {
		return result.Unjudgeable(err)
	}
	return res
}

// The limits beyond which a history is said to be stale, or far behind.
const (
	staleDays = 30
	farBehind = 5
)

// notices says in which ways the history is too old for the result.
func (b *Baseline) notices(res *result.Result) (notices []string) {
	newest, commits := result.Code(result.ShortCommit(b.level[len(b.level)-1].commit)), number.Count(b.behind, "commit")
	if b.behindIsLeast {
		commits = "at least " + commits
	}
	switch {
	case b.behind >= farBehind:
		notices = append(notices, fmt.Sprintf("The history is %s behind %s: it ends at %s. A change in those commits would show here too.", commits, b.tip, newest))
	case b.behind > 0 && b.tip == theBase && res.Verdict == result.Failed:
		notices = append(notices, fmt.Sprintf("The history is %s behind the base, which may hold the cause. Run this again once the base is measured.", commits))
	}
	if b.days > staleDays {
		notices = append(notices, fmt.Sprintf("The history is stale: its newest commit, %s, is %s old, and the machine may have changed since. Check the job that adds to it.",
			newest, number.Count(b.days, "day")))
	}
	return notices
}
