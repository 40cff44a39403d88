package gitref

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// apiSnapshot reads the commit through the API. It is the fallback for a machine without git, and
// for a checkout that kept no credentials to fetch with. Without git, it assumes that the job's
// workspace holds the job's commit.
func apiSnapshot(ctx context.Context, job Job, commit string, checkout git, prefix string) (*snapshot, error) {
	s := &snapshot{commit: commit, root: checkout.dir, prefix: prefix}
	s.read = func(ctx context.Context, id string, to io.Writer) error {
		data, err := job.API.Blob(ctx, id)
		if err == nil {
			_, err = to.Write(data)
		}
		return err
	}
	var err error
	if s.base.files, err = apiFiles(ctx, job.API, commit); err != nil {
		return nil, err
	}
	if checkout.dir != "" {
		s.head.files, err = checkout.checkedOut(ctx)
		return s, err
	}
	if s.head.files, err = apiFiles(ctx, job.API, cmp.Or(job.Commit, job.Pull.Head)); err != nil {
		return nil, err
	}
	return s, s.useWorkspace(job.Workspace)
}

// useWorkspace makes the workspace the root of the checkout.
func (s *snapshot) useWorkspace(workspace string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	s.root = filepath.Clean(workspace)
	prefix, inside := s.locate(dir)
	if !inside || workspace == "" {
		return errors.New("the working directory is not in GITHUB_WORKSPACE")
	}
	s.prefix = prefix
	return nil
}

func apiFiles(ctx context.Context, api API, commit string) ([]file, error) {
	entries, err := api.Tree(ctx, commit)
	var files []file
	for _, entry := range entries {
		if entry.Mode != modeDirectory {
			files = append(files, file{path: entry.Path, mode: entry.Mode, id: entry.ID})
		}
	}
	return files, err
}
