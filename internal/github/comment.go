package github

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

// ErrStale means that the comment was left alone because the pull request has a newer commit.
var ErrStale = errors.New("the pull request has a newer commit than the one that this run measured")

// Comment is a comment to post on the pull request.
type Comment struct {
	Key        string                 // each key has a comment of its own
	Render     func(limit int) string // markdown of at most limit bytes
	UpdateOnly bool                   // update an existing comment, but do not create one
}

type commentJSON struct {
	ID   int64   `json:"id"`
	Body string  `json:"body"`
	URL  string  `json:"html_url"`
	User account `json:"user"`
}

// Post creates or updates the comment, and returns its URL if there is one.
func (c *Client) Post(ctx context.Context, comment Comment) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	number, err := c.findPull(ctx)
	if err != nil {
		return "", err
	}
	head, foot := keyMarker(comment.Key)+stamp(c.job), footer(c.job)
	body := head + comment.Render(report.MaxCommentBytes-len(head)-len(foot)) + foot

	var posted commentJSON
	// A POST that seemed to fail may have worked, so each try starts by looking for the comment.
	err = c.retry(ctx, func() error {
		own, err := c.ownComments(ctx, number, comment.Key)
		if err != nil || len(own) == 0 && comment.UpdateOnly {
			return err
		}
		if c.stale(ctx, own) {
			return ErrStale
		}
		posted, err = c.write(ctx, number, own, body)
		return err
	})
	if refused(err, http.StatusForbidden, http.StatusNotFound) {
		err = &diag.Error{
			Cause: err.Error(),
			Cure:  "the job needs `permissions: pull-requests: write`, and a fork's pull request, whose token is read-only, needs a workflow_run workflow",
			Err:   err,
		}
	}
	return posted.URL, err
}

// write updates the oldest of our comments, or creates one. Two concurrent runs can each have
// created one. The duplicates are deleted, because they would show an old verdict for ever.
func (c *Client) write(ctx context.Context, number int, own []commentJSON, body string) (posted commentJSON, err error) {
	payload := map[string]string{"body": body}
	for i, comment := range own {
		_, err = c.send(ctx, http.MethodPatch, c.repo("/issues/comments/%d", comment.ID), payload, &posted)
		if refused(err, http.StatusNotFound) { // it was just deleted
			continue
		}
		if err != nil {
			return posted, err
		}
		for _, duplicate := range own[i+1:] {
			_, _ = c.send(ctx, http.MethodDelete, c.repo("/issues/comments/%d", duplicate.ID), nil, nil) // if this fails, the next run tries again
		}
		return posted, nil
	}
	_, err = c.send(ctx, http.MethodPost, c.repo("/issues/%d/comments", number), payload, &posted)
	return posted, err
}

// stale reports whether this run measured an old commit. It compares the commit with the pull
// request's current head. If that is unknown, it looks for a comment from a later run on another commit.
func (c *Client) stale(ctx context.Context, own []commentJSON) bool {
	measured := c.job.Pull.Head
	if measured != "" {
		if current, err := c.CurrentPull(ctx); err == nil && current.Head != "" {
			return current.Head != measured
		}
	}
	return c.job.RunID != 0 && slices.ContainsFunc(own, func(comment commentJSON) bool {
		commit, run := readStamp(comment.Body)
		return commit != measured && run > c.job.RunID
	})
}
