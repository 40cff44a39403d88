package gate

import (
	"errors"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// completeResult adds what the comparison cannot know: the comment's key, the notes about the files,
// and a notice if the config has switched the gate off.
func (j *job) completeResult(res *result.Result) {
	s := j.settings
	res.Key, res.Warnings = s.CommentKey, append(res.Warnings, j.loader.takeNotes()...)
	if res.Verdict == result.Failed && s.FailOn == "never" && s.FromConfig("fail-on") {
		res.Notices = append(res.Notices, "The check passes only because the config has `fail-on: never`.")
	}
}

// reviewPullRequest adds the notices about the base commit, and applies --accept-label: it marks the
// result as accepted, or says how to get it accepted. err is the error that res reports, if any.
func (j *job) reviewPullRequest(res *result.Result, err error) {
	s := j.settings
	res.Notices = append(res.Notices, j.base.allNotices()...)
	// A label can accept a regression or a different model, but never a broken or empty trace.
	acceptable := res.Verdict == result.Failed || isRegression(res, s.FailOn) || errors.Is(err, compare.ErrNothingInCommon)
	if !acceptable {
		return
	}
	label := result.Code(s.AcceptLabel)
	var labelErr error
	if s.AcceptLabel != "" {
		res.Accepted, labelErr = j.github.hasLabel(s.AcceptLabel)
		j.github.warnIf(labelErr, "the pull request's labels are unknown, so "+s.AcceptLabel+" counts as absent")
	}
	switch {
	case res.Accepted:
		res.Notices = append(res.Notices, "The label "+label+" accepts this change, so the check passes.")
	case labelErr != nil && failsStep(res, s.FailOn):
		res.Notices = append(res.Notices, "The label "+label+" counts as absent, because "+j.github.whyLabelsAreUnknown(labelErr))
	case j.github.job.Pull.Number == 0 || !failsStep(res, s.FailOn):
	case s.AcceptLabel != "":
		res.Advice = append(res.Advice, "If the change is intended, add the label "+label+" to the pull request.")
	case res.History != nil:
		res.Advice = append(res.Advice, "To let an intended change through, set `accept-label` in the workflow and add that label to the pull request. "+
			"Once it is merged, it is the history's new level.")
	case j.base.hasBaseline():
		res.Advice = append(res.Advice, "A new baseline counts only once it is merged. To let an intended change through, "+
			"set `accept-label` in the workflow and add that label to the pull request.")
	}
}

// exitError returns what Execute returns for a result. err is the error that res reports, if any.
func (j *job) exitError(res *result.Result, err error) error {
	switch {
	case res.Accepted:
		if err != nil {
			j.con.Logf("accepted by the pull request's label: %v", err)
		}
		return nil
	case err == nil && isRegression(res, j.settings.FailOn):
		return ErrRegression
	}
	return err
}

// isRegression reports whether --fail-on makes the verdict exit 1. The warning about a missing
// baseline never does, as the user asked to let that pass.
func isRegression(res *result.Result, failOn string) bool {
	switch res.Verdict {
	case result.Failed:
		return failOn != "never"
	case result.Warned:
		return failOn == "warn" && res.Skipped == ""
	default:
		return false
	}
}

// failsStep reports whether the exit status is not 0, for a regression or for an error.
func failsStep(res *result.Result, failOn string) bool {
	return !res.Accepted && (res.Verdict == result.Unjudged || isRegression(res, failOn))
}
