package github

import (
	"context"
	"errors"
	"net/url"

	"github.com/optrace-gate/optrace-gate/internal/gitref"
)

// GitJob describes the job for gitref.Open. client is nil if the job has no token.
func GitJob(job *Job, client *Client) gitref.Job {
	described := gitref.Job{Pull: job.Pull.forGit(), Commit: job.Commit, Workspace: job.Workspace}
	if client != nil {
		described.API = gitAPI{client}
	}
	return described
}

func (p Pull) forGit() gitref.Pull {
	return gitref.Pull{Number: p.Number, Base: p.Base, Head: p.Head, Ambiguous: p.ambiguous}
}

// gitAPI implements gitref.API.
type gitAPI struct{ client *Client }

func (a gitAPI) Pull(ctx context.Context) (gitref.Pull, error) {
	pull, err := a.client.CurrentPull(ctx)
	switch {
	case errors.Is(err, ErrNoPull):
		return gitref.Pull{}, nil
	case errors.Is(err, ErrSeveralPulls):
		return gitref.Pull{Ambiguous: err}, nil
	case err != nil:
		return gitref.Pull{Number: a.client.job.Pull.Number}, err // findPull may have set it
	}
	return pull.forGit(), nil
}

func (a gitAPI) Tree(ctx context.Context, commit string) ([]gitref.Entry, error) {
	var response struct {
		Tree      []struct{ Path, Mode, SHA string }
		Truncated bool
	}
	if err := a.get(ctx, "/git/trees/%s?recursive=1", commit, &response); err != nil {
		return nil, err
	}
	if response.Truncated || response.Tree == nil {
		return nil, errors.New("GitHub did not list the whole commit")
	}
	entries := make([]gitref.Entry, len(response.Tree))
	for i, entry := range response.Tree {
		entries[i] = gitref.Entry{Path: entry.Path, Mode: entry.Mode, ID: entry.SHA}
	}
	return entries, nil
}

func (a gitAPI) Blob(ctx context.Context, id string) ([]byte, error) {
	var response struct{ Content []byte } // base64 with line breaks, which encoding/json decodes
	err := a.get(ctx, "/git/blobs/%s", id, &response)
	return response.Content, err
}

func (a gitAPI) get(ctx context.Context, format, id string, out any) error {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	_, err := a.client.get(ctx, a.client.repo(format, url.PathEscape(id)), out)
	return err
}
