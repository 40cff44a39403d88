package gate

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// SplitErrors returns the separate errors that errors.Join has put into err.
func SplitErrors(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, SplitErrors(each)...)
	}
	return all
}

// errorResult returns the result that reports an error. Of several, all but the first become warnings.
func errorResult(err error) *result.Result {
	errs := SplitErrors(err)
	res := result.Unjudgeable(errs[0])
	for _, other := range errs[1:] {
		res.Warnings = append(res.Warnings, other.Error())
	}
	return res
}

// catchPanic turns a panic into an error, so that it still replaces an earlier report or comment.
func catchPanic(step func() (output.Outcome, error)) (_ output.Outcome, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &diag.Error{Cause: fmt.Sprintf("internal error: %v", value), Cure: "report this bug in optrace-gate, with the traces"}
		}
	}()
	return step()
}
