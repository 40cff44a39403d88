package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/history"
	"github.com/optrace-gate/optrace-gate/internal/machine"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// usesHistory chooses between --history and another source of the baseline. A config may hold both, since `history add`
// reads it too. Then the one given as a flag wins, or else the other source.
func usesHistory(s *config.Settings) (bool, error) {
	var others []string
	if len(s.Baseline) > 0 {
		others = append(others, "baseline")
	}
	if s.BaselineCmd != "" {
		others = append(others, "baseline-cmd")
	}
	flag := slices.IndexFunc(others, func(name string) bool { return !s.FromConfig(name) })
	switch {
	case s.History == "" || len(others) > 0 && s.FromConfig("history"):
		return false, nil
	case flag >= 0:
		return false, &diag.Error{Cause: "--history and --" + others[flag] + " both give the baseline", Cure: "leave one out"}
	}
	s.Policy.Paired = false // the stored runs were not taken in these rounds
	return true, nil
}

// judgeByHistory compares the current runs with --history. On the default branch the Action then adds them. That commit
// is merged already, so its verdict fails nothing, and it starts a new level if it cannot be compared.
func (j *job) judgeByHistory(current []*trace.Run) (output.Outcome, error) {
	ctx, s := context.Background(), j.settings
	store, err := history.Open(ctx, s.History)
	if err != nil {
		return output.Outcome{}, err
	}
	query := history.Query{Machine: cmp.Or(s.Machine, machine.Name(current)), Window: s.Window, Threshold: s.Policy.LeastThreshold(), Now: time.Now(), Current: current}
	merged, err := j.mergedCommit(ctx, store)
	if err != nil {
		return output.Outcome{}, err
	}
	query.Without = merged.ID
	res, err := j.compareWithHistory(ctx, store, query)
	switch {
	case merged.ID != "" && err != nil:
		res = skipped(fmt.Sprintf("This commit starts a new level: %s.", diag.AsError(err).Cause), current)
	case errors.Is(err, history.ErrEmpty) && s.OnMissingBaseline == "pass":
		return output.Outcome{Result: skipped(fmt.Sprintf("Nothing was compared with %s: %s.", result.Code(s.History), diag.AsError(err).Cause), current)}, nil
	case errors.Is(err, history.ErrEmpty):
		diag.AsError(err).Cure += ", or let a first run through with --on-missing-baseline pass"
	}
	if merged.ID == "" {
		return output.Outcome{Result: res}, err
	}
	message, err := addRuns(ctx, j.con, store, query.Machine, merged, current)
	if err != nil {
		return output.Outcome{}, err
	}
	if res.Notices, s.FailOn = append(res.Notices, message), "never"; res.Verdict == result.Failed {
		res.Notices = append(res.Notices, "The check passes because this commit is merged already.")
	}
	return output.Outcome{Result: res}, nil
}

// mergedCommit returns the commit that the Action is to add, or the zero Commit if it only judges.
func (j *job) mergedCommit(ctx context.Context, store *history.Store) (history.Commit, error) {
	job := j.github.job
	if !j.github.inAction() || !job.OnDefaultBranch {
		return history.Commit{}, nil
	}
	rev := "HEAD"
	if store.Repo == nil {
		rev = job.Commit
	}
	commit, err := findCommit(ctx, store, rev, job.WebURL())
	if err == nil && commit.ID != cmp.Or(job.Commit, commit.ID) {
		j.con.Logf("nothing is added to the history, because the checkout is not the default branch's commit %s", result.ShortCommit(job.Commit))
		return history.Commit{}, nil
	}
	return commit, err
}

// compareWithHistory judges the query's current runs. After an error, the result is nil or reports it.
func (j *job) compareWithHistory(ctx context.Context, store *history.Store, query history.Query) (res *result.Result, err error) {
	s := j.settings
	if store, query.Base, err = j.base.history(ctx, store); err != nil {
		return nil, err
	}
	baseline, err := store.Baseline(ctx, query)
	if err != nil {
		return nil, err
	}
	fails := func(res *result.Result) bool { return res.Verdict == result.Failed || isRegression(res, s.FailOn) }
	if res, err = baseline.Compare(query.Current, s.Policy, fails); err != nil {
		if errors.Is(err, history.ErrEmpty) {
			return nil, err
		}
		res = errorResult(inHistoryTerms(err))
	}
	res.Warnings = append(res.Warnings, store.Warnings()...)
	return res, err
}

// inHistoryTerms replaces the cure for another model, since a history has no baseline to save.
func inHistoryTerms(err error) error {
	if errors.Is(err, compare.ErrNothingInCommon) {
		diag.AsError(err).Cure = "profile the same models as the history has, in the same way; a model that is replaced or removed on purpose needs `accept-label`, " +
			"and starts a new level once it is added"
	}
	return err
}
