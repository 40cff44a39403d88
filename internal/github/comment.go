package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// MaxCommentBytes satisfies both the documented limit, in characters, and the observed one, in bytes.
const MaxCommentBytes = 65_000

// ErrStale means that a newer commit has taken over the comment.
var ErrStale = errors.New("the pull request has a newer commit than the one that this run measured")

// Comment is what to say on the pull request.
type Comment struct {
	Key        string                 // each key has a comment of its own
	Render     func(limit int) string // markdown of at most limit bytes
	UpdateOnly bool                   // start no comment, but do not leave an old one standing
}

type commentJSON struct {
	ID   int64   `json:"id"`
	Body string  `json:"body"`
	URL  string  `json:"html_url"`
	User account `json:"user"`
}

// Post creates or updates the comment, and returns its address if there is one.
func (c *Client) Post(ctx context.Context, comment Comment) (string, error) {
	number, err := c.FindPull(ctx)
	if err != nil {
		return "", err
	}
	head, foot := keyMarker(comment.Key)+stamp(c.job), footer(c.job)
	body := map[string]string{"body": head + comment.Render(MaxCommentBytes-len(head)-len(foot)) + foot}

	var posted commentJSON
	// A POST that seemed to fail may have worked, so each try starts by looking for the comment.
	err = c.retry(ctx, func() error {
		own, err := c.findComment(ctx, number, comment.Key)
		if err != nil || own == nil && comment.UpdateOnly {
			return err
		}
		if c.stale(ctx, own) {
			return ErrStale
		}
		if own != nil {
			_, err = c.send(ctx, http.MethodPatch, c.repo("/issues/comments/%d", own.ID), body, &posted)
			if !refused(err, http.StatusNotFound) {
				return err
			}
		}
		_, err = c.send(ctx, http.MethodPost, c.repo("/issues/%d/comments", number), body, &posted)
		return err
	})
	if refused(err, http.StatusForbidden, http.StatusNotFound) {
		err = fmt.Errorf("%w; the job needs `permissions: pull-requests: write`, and a fork's pull request, whose token is read-only, needs a workflow_run workflow", err)
	}
	return posted.URL, err
}

// findComment returns the oldest comment that has both the key's marker, which anyone can paste,
// and the token's owner as its author. It returns nil if there is none.
func (c *Client) findComment(ctx context.Context, number int, key string) (*commentJSON, error) {
	comments, err := list[commentJSON](ctx, c, c.repo("/issues/%d/comments", number), nil)
	if err != nil {
		return nil, err
	}
	comments = slices.DeleteFunc(comments, func(comment commentJSON) bool {
		return !strings.HasPrefix(comment.Body, keyMarker(key))
	})
	if len(comments) == 0 {
		return nil, nil
	}
	authors, err := c.ownAuthors(ctx)
	for _, isOwn := range authors {
		for _, comment := range comments {
			if isOwn(comment.User) {
				return &comment, nil
			}
		}
	}
	return nil, err
}

// ownAuthors returns tests for the token's owner, the surest first.
func (c *Client) ownAuthors(ctx context.Context) ([]func(account) bool, error) {
	named := func(login string) func(account) bool {
		return func(author account) bool { return author.Login == login }
	}
	var self account
	_, err := c.get(ctx, "/user", &self)
	switch {
	case err == nil:
		return []func(account) bool{named(self.Login)}, nil
	case refused(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound):
		// The tokens of workflows and of apps may not ask who they are. Both write as bots.
		isBot := func(author account) bool { return author.Type == "Bot" }
		return []func(account) bool{named("github-actions[bot]"), isBot}, nil
	}
	return nil, err
}

// stale reports whether this run measured an old commit. The pull request's present head settles
// that; failing it, the order of the runs does.
func (c *Client) stale(ctx context.Context, own *commentJSON) bool {
	measured := c.job.Pull.Head
	if measured != "" {
		if current, err := c.CurrentPull(ctx); err == nil && current.Head != "" {
			return current.Head != measured
		}
	}
	if own == nil {
		return false
	}
	commit, run := readStamp(own.Body)
	return commit != measured && c.job.RunID != 0 && run > c.job.RunID
}
