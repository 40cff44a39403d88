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

// Tree lists every entry of a commit, at any depth.
func (c *Client) Tree(ctx context.Context, commit string) ([]TreeEntry, error) {
	var response struct {
		Tree      []TreeEntry
		Truncated bool
	}
	if _, err := c.get(ctx, c.repo("/git/trees/%s?recursive=1", url.PathEscape(commit)), &response); err != nil {
		return nil, err
	}
	if response.Truncated || response.Tree == nil {
		return nil, errors.New("GitHub did not list the whole commit")
	}
	return response.Tree, nil
}

// Blob returns the content of a TreeEntry.
func (c *Client) Blob(ctx context.Context, id string) ([]byte, error) {
	var response struct{ Content []byte } // base64 with line breaks, which encoding/json decodes
	_, err := c.get(ctx, c.repo("/git/blobs/%s", url.PathEscape(id)), &response)
	return response.Content, err
}
