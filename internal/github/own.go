package github

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// workflowBot is the author of comments that are posted with a workflow's own token.
const workflowBot = "github-actions[bot]"

// ownComments returns our earlier comments for a key, oldest first. Anyone can paste the key's
// marker, so the author must also be the token's owner.
func (c *Client) ownComments(ctx context.Context, number int, key string) ([]commentJSON, error) {
	comments, err := list[commentJSON](ctx, c, c.repo("/issues/%d/comments", number), nil)
	marked := slices.DeleteFunc(comments, func(comment commentJSON) bool { return !strings.HasPrefix(comment.Body, keyMarker(key)) })
	if len(marked) == 0 {
		return nil, err
	}
	var self account
	_, err = c.get(ctx, c.job.APIURL+"/user", &self)
	if refused(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound) {
		self.Login, err = c.ownBot(ctx, marked), nil
	}
	return slices.DeleteFunc(marked, func(comment commentJSON) bool { return comment.User.Login != self.Login }), err
}

// ownBot returns the login of a workflow's or an app's token, which the REST API does not reveal.
// It asks GraphQL only if an app wrote one of the marked comments, since that may be another app.
func (c *Client) ownBot(ctx context.Context, marked []commentJSON) string {
	app := slices.IndexFunc(marked, func(comment commentJSON) bool {
		return comment.User.Type == "Bot" && comment.User.Login != workflowBot
	})
	if app < 0 {
		return workflowBot
	}
	if login := c.viewer(ctx); login != "" {
		return strings.TrimSuffix(login, "[bot]") + "[bot]"
	}
	if slices.ContainsFunc(marked, func(comment commentJSON) bool { return comment.User.Login == workflowBot }) {
		return workflowBot
	}
	return marked[app].User.Login
}

// viewer returns the token's login by GraphQL, or "" if that fails.
func (c *Client) viewer(ctx context.Context) string {
	var response struct{ Data struct{ Viewer account } }
	address := strings.TrimSuffix(c.job.APIURL, "/v3") + "/graphql" // Enterprise Server has it beside /api/v3
	_, _ = c.send(ctx, http.MethodPost, address, map[string]string{"query": "{ viewer { login } }"}, &response)
	return response.Data.Viewer.Login
}
