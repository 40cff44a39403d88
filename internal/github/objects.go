package github

import (
	"context"
	"errors"
	"net/url"
)

// TreeEntry is a file, a directory, a link or a submodule in a commit.
type TreeEntry struct {
	Path string `json:"path"`
	Mode string `json:"mode"` // in octal, as git prints it
	ID   string `json:"sha"`
}

// Tree lists all that a commit holds.
func (c *Client) Tree(ctx context.Context, commit string) ([]TreeEntry, error) {
	var answer struct {
		Tree      []TreeEntry
		Truncated bool
	}
	if _, err := c.get(ctx, c.repo("/git/trees/%s?recursive=1", url.PathEscape(commit)), &answer); err != nil {
		return nil, err
	}
	if answer.Truncated || answer.Tree == nil {
		return nil, errors.New("GitHub did not list the whole commit")
	}
	return answer.Tree, nil
}

// Blob returns the content of a TreeEntry.
func (c *Client) Blob(ctx context.Context, id string) ([]byte, error) {
	var answer struct{ Content []byte } // base64, in lines
	_, err := c.get(ctx, c.repo("/git/blobs/%s", url.PathEscape(id)), &answer)
	return answer.Content, err
}
