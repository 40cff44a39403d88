package main

import (
	"errors"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// publish gives the outcome to the reports, to GitHub and to the exit status, which all agree:
// a report that cannot be written turns the others into that error.
func (j *job) publish(out *outputs, res *result.Result, err error) error {
	if err != nil {
		res = unjudgeable(err)
	}
	j.complete(res)
	j.hub.review(j.settings, res, err)
	if failure := out.write(j.comparisonRenderer(res), err != nil); failure != nil {
		err = errors.Join(err, failure)
		res = unjudgeable(err)
		j.complete(res)
		err = errors.Join(err, out.write(j.comparisonRenderer(res), true))
	}
	j.hub.publish(j.settings, res, out.files)
	switch {
	case res.Accepted:
		if err != nil {
			j.say("accepted by its label: %v", err)
		}
		return nil
	case err == nil && fails(res, j.settings.FailOn):
		j.status = exitRegression
	}
	return err
}

// complete adds what only the command knows.
func (j *job) complete(res *result.Result) {
	s := j.settings
	res.Key, res.Warnings = s.CommentKey, append(res.Warnings, j.takeNotes()...)
	if res.Verdict == result.Failed && s.FailOn == "never" && s.FromConfig("fail-on") {
		res.Notices = append(res.Notices, "The check passes only because the config has `fail-on: never`.")
	}
	j.adviseOnUpdate(res)
}

// unjudgeable is the result that stands for one or more errors.
func unjudgeable(err error) *result.Result {
	errs := split(err)
	res := result.Unjudgeable(errs[0])
	for _, other := range errs[1:] {
		res.Warnings = append(res.Warnings, other.Error())
	}
	if e, ok := errors.AsType[*incomparable](err); ok {
		res.UpdateCommand = e.update
	}
	return res
}

// fails reports whether the verdict exits 1. A missing baseline that was let through does not.
func fails(res *result.Result, failOn string) bool {
	switch res.Verdict {
	case result.Failed:
		return failOn != "never"
	case result.Warned:
		return failOn == "warn" && res.Skipped == ""
	default:
		return false
	}
}
