package main

import (
	"errors"

	"github.com/optrace-gate/optrace-gate/internal/compare"
)

// publish gives the outcome to the reports, to GitHub and to the exit status, which all agree:
// a report that cannot be written turns the others into that error.
func (j *job) publish(out *outputs, result *compare.Result, err error) error {
	if err != nil {
		result = unjudgeable(err)
	}
	j.complete(result)
	j.hub.review(j.settings, result, err)
	if failure := out.write(j.comparisonRenderer(result), err != nil); failure != nil {
		err = errors.Join(err, failure)
		result = unjudgeable(err)
		j.complete(result)
		err = errors.Join(err, out.write(j.comparisonRenderer(result), true))
	}
	j.hub.publish(j.settings, result, out.files)
	switch {
	case result.Accepted:
		if err != nil {
			j.say("accepted by its label: %v", err)
		}
		return nil
	case err == nil && fails(result, j.settings.FailOn):
		j.status = exitRegression
	}
	return err
}

// complete adds what only the command knows.
func (j *job) complete(result *compare.Result) {
	s := j.settings
	result.Key, result.Warnings = s.CommentKey, append(result.Warnings, j.takeNotes()...)
	if result.Verdict == compare.Failed && s.FailOn == "never" && s.FromConfig("fail-on") {
		result.Notices = append(result.Notices, "The check passes only because the config has `fail-on: never`.")
	}
	j.adviseOnUpdate(result)
}

// unjudgeable is the result that stands for one or more errors.
func unjudgeable(err error) *compare.Result {
	errs := split(err)
	result := compare.Unjudgeable(errs[0])
	for _, other := range errs[1:] {
		result.Warnings = append(result.Warnings, other.Error())
	}
	if e, ok := errors.AsType[*incomparable](err); ok {
		result.UpdateCommand = e.update
	}
	return result
}

// fails reports whether the verdict exits 1. A missing baseline that was let through does not.
func fails(result *compare.Result, failOn string) bool {
	switch result.Verdict {
	case compare.Failed:
		return failOn != "never"
	case compare.Warned:
		return failOn == "warn" && result.Skipped == ""
	default:
		return false
	}
}
