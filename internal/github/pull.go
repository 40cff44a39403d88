package github

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
)

// ErrNoPull means that the job is about no open pull request, as on a push to the default branch.
var ErrNoPull = errors.New("this run is not for the latest commit of an open pull request")

// MayHavePull reports whether the job could have a pull request, without asking the API.
func (j *Job) MayHavePull() bool {
	return j.Pull.Number != 0 || j.Pull.Head != ""
}

// findPull returns the number of the job's pull request, asking the API where the event has none.
// If several fit, the error is ErrSeveralPulls.
func (c *Client) findPull(ctx context.Context) (int, error) {
	pull := &c.job.Pull
	if pull.Number == 0 && pull.ambiguous == nil && pull.Head != "" {
		address, filter := c.repo("/commits/%s/pulls", url.PathEscape(pull.Head)), url.Values{}
		if from := pull.origin; from.owner != "" && from.branch != "" { // the look-up by commit finds nothing for a fork
			address, filter = c.repo("/pulls"), url.Values{"state": {"open"}, "head": {from.owner + ":" + from.branch}}
		}
		candidates, err := list[pullJSON](ctx, c, address, filter)
		if err != nil {
			return 0, err
		}
		pull.choose(candidates)
	}
	if pull.Number == 0 {
		return 0, cmp.Or(pull.ambiguous, ErrNoPull)
	}
	return pull.Number, nil
}

// CurrentPull returns the job's pull request as it is now. The event shows it as it was when the
// run first started, even in a re-run.
func (c *Client) CurrentPull(ctx context.Context) (Pull, error) {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	number, err := c.findPull(ctx)
	if err != nil {
		return Pull{}, err
	}
	var current pullJSON
	_, err = c.get(ctx, c.repo("/pulls/%d", number), &current)
	return current.pull(), err
}

// HasLabel reports whether the pull request carries a label. Like GitHub, it ignores letter case.
func (p Pull) HasLabel(name string) bool {
	return slices.ContainsFunc(p.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}
